import type { Operation, RawTool } from "../../generated/operations.ts";
import { isSecretProperty } from "../../src/base/secrets.ts";
import { clip, oneLine, plural } from "../../src/base/text.ts";
import { deliver, type Output } from "../../src/mcp/outputs.ts";
import type { Links, Reply } from "../../src/mcp/tool.ts";
import { FORMULA } from "../../src/spreadsheet/format.ts";
import { cappedJson, MAX_REPLY_BYTES } from "../shared/capped-json.ts";

export { cappedJson };

/** In base64 this stays under Claude Desktop's 1 MB for a result. */
const MAX_IMAGE_BYTES = 700_000;
const INLINE_IMAGE_TYPES = ["image/jpeg", "image/png"];
const PREVIEW_ROWS = 5;

/** Where a file goes that a reply cannot carry. */
export interface Destination {
  folder: string;
  links: Links;
}

/** Turns what the transport gave for an operation into a tool's reply. */
export async function toReply(operation: Operation, result: unknown, destination: Destination): Promise<Reply> {
  const name = operation.tool?.name ?? operation.id;
  if (operation.reply === "binary") return responseReply(operation, result as Response, name, destination);
  if (operation.reply === "text") return textReply(String(result), operation.csv ?? false, name, destination);
  const value = operation.list ? result || [] : result;
  return value === undefined ? "OK" : cappedJson(withoutSecrets(value, operation.tool));
}

/** A copy that is safe to show: no secret, and none of the keys that the tool omits. */
export function withoutSecrets(value: unknown, tool?: RawTool): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((row) => withoutSecrets(row, tool));
  const entries = Object.entries(value).filter(([key]) => !tool?.omit?.includes(key));
  return Object.fromEntries(
    entries.map(([key, child]) => {
      const isSecret = (isSecretProperty(key) || tool?.hide?.includes(key)) && !tool?.reveal?.includes(key);
      return [key, isSecret && child && typeof child !== "boolean" ? "(hidden)" : withoutSecrets(child, tool)];
    }),
  );
}

/** The CSV itself if it fits. Otherwise it is saved whole as `<name>.csv`, and the reply shows its first rows. */
export async function csvReply(csv: string, name: string, destination: Destination): Promise<string> {
  if (Buffer.byteLength(csv) <= MAX_REPLY_BYTES) return csv;
  const { default: papa } = await import("papaparse");
  const { data: rows } = papa.parse<string[]>(csv, { delimiter: ",", skipEmptyLines: true });
  const data = papa.unparse(rows, { escapeFormulae: FORMULA });
  const where = await save({ name: `${name}.csv`, mimeType: "text/csv", data }, destination);
  const head = rows.slice(0, PREVIEW_ROWS + 1).map((row) => row.map(oneLine));
  while (Buffer.byteLength(papa.unparse(head)) > MAX_REPLY_BYTES) head.pop();
  const hasFormulas = rows.some((row) => row.some((cell) => FORMULA.test(cell)));
  return [
    `${plural(rows.length - 1, "row")}, too many for a reply. ${where}`,
    ...(hasFormulas
      ? ["In the file, text that a spreadsheet would run as a formula has an apostrophe before it."]
      : []),
    `The first ${Math.max(0, head.length - 1)}:`,
    papa.unparse(head, { newline: "\n" }),
  ].join("\n");
}

async function textReply(text: string, isCsv: boolean, name: string, destination: Destination): Promise<string> {
  if (isCsv && text) return csvReply(text, name, destination);
  if (Buffer.byteLength(text) <= MAX_REPLY_BYTES) return text || "Homebox's answer is empty.";
  return `Too long for a reply. ${await save({ name: `${name}.txt`, mimeType: "text/plain", data: text }, destination)}`;
}

/** Homebox's description does not say what such an endpoint sends, so the response has to. */
async function responseReply(
  operation: Operation,
  response: Response,
  name: string,
  destination: Destination,
): Promise<Reply> {
  const link = response.headers.get("location");
  if (link) return `This is a link, which was not followed: ${clip(oneLine(link), 2000)}`;
  const data = Buffer.from(await response.arrayBuffer());
  if (data.length === 0) return "OK";
  const { kindOf } = await import("../../src/media/kinds.ts");
  const kind = await kindOf(data);
  const imageType = INLINE_IMAGE_TYPES.find((type) => type === kind.mimeType);
  if (imageType && data.length <= MAX_IMAGE_BYTES)
    return [{ type: "image", mimeType: imageType, data: data.toString("base64") }];

  const mimeType = imageType ?? response.headers.get("content-type")?.split(";")[0] ?? "application/octet-stream";
  const fileName = fileNameOf(response);
  if (mimeType === "application/json" && !fileName) {
    return cappedJson(withoutSecrets(JSON.parse(data.toString()), operation.tool));
  }
  if (mimeType === "text/csv" || mimeType === "text/plain") {
    return textReply(data.toString(), mimeType === "text/csv", name, destination);
  }
  const where = await save({ name: fileName ?? `${name}.${mimeType.split("/")[1]}`, mimeType, data }, destination);
  return `${mimeType}, ${plural(data.length, "byte")}. ${where}`;
}

/** Homebox writes `filename=` plainly, or `filename*=` escaped as a query value. */
function fileNameOf({ headers }: Response): string | undefined {
  const match = /filename(?:\*=UTF-8''([^;]+)|="?([^";]+))/i.exec(headers.get("content-disposition") ?? "");
  return match?.[1] ? (new URLSearchParams(`name=${match[1]}`).get("name") ?? undefined) : match?.[2];
}

function save(output: Output, { folder, links }: Destination): Promise<string> {
  return deliver(output, folder, links);
}
