import assert from "node:assert/strict";
import { copyFile, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { CallToolResult, Client } from "@modelcontextprotocol/client";
import QRCode from "qrcode";
import sharp from "sharp";
import { root } from "./npm.ts";

/** Each word needs another font. */
const WORDS = ["Żółw", "Дрель", "工具箱", "한국어", "ภาษา"];
const NAME = WORDS.join(" ");

/** Imports zod from a folder that has no node_modules, and needs its types stripped. */
export const PLUGIN = `import { z } from "zod";
export default {
  name: "shout",
  description: "Repeat a word in capitals.",
  readOnly: true,
  inputSchema: { word: z.string() },
  handler: ({ word }: { word: string }): string => word.toUpperCase(),
};`;

function textOf({ content }: CallToolResult): string {
  return content.flatMap((block) => (block.type === "text" ? [block.text] : [])).join("\n");
}

async function assertPicture({ content }: CallToolResult): Promise<void> {
  const image = content.find((block) => block.type === "image");
  assert(image, "The reply has no picture");
  const { channels } = await sharp(Buffer.from(image.data, "base64")).stats();
  assert(Math.max(...channels.map(({ stdev }) => stdev)) > 10, "The picture is blank");
}

async function assertViews(client: Client): Promise<void> {
  const { tools } = await client.listTools();
  const uris = tools.flatMap(({ _meta }) => (_meta?.ui as { resourceUri?: string } | undefined)?.resourceUri ?? []);
  assert(uris.length > 0, "No tool has a view");
  for (const uri of new Set(uris)) {
    const [page] = (await client.readResource({ uri })).contents;
    assert(page && "text" in page && page.text.includes("<script"), `${uri} has no script`);
  }
}

/** Reads a file that a reply names by its path or by a link. */
async function delivered(reply: CallToolResult): Promise<Buffer> {
  const [, path, url = ""] = /^Saved to (.+)$|^Download .*: (http\S+)$/m.exec(textOf(reply)) ?? [];
  return path ? readFile(path) : Buffer.from(await (await fetch(url)).arrayBuffer());
}

/**
 * Uses each part that is loaded from outside the bundled code: fonts, views, native code, WebAssembly and worker threads.
 * The server has the sample household, may write, reads files from `inbox`, and has loaded `PLUGIN`.
 */
export async function doMainJob(client: Client, inbox: string): Promise<void> {
  const call = async (name: string, args: Record<string, unknown>): Promise<CallToolResult> => {
    const reply = await client.callTool({ name, arguments: args });
    assert(!reply.isError, `${name} failed: ${textOf(reply)}`);
    return reply;
  };
  assert.match(textOf(await call("items_search", { q: "tent" })), /Coleman 6 person tent \| Basement/);
  await call("items_add", { items: [{ name: NAME, parent: "Garage" }] });

  await copyFile(join(root, "tests/attachments/marked.heic"), join(inbox, "photo.heic"));
  await call("items_attach", { ids: [NAME], source: "photo.heic" });
  await assertPicture(await call("items_photo_get", { id: NAME }));
  await assertPicture(await call("reporting_spend_summary", { groupBy: "room", charts: true }));

  const sheet = await call("labels_generate_qr_sheet", { where: `name:"${NAME}"` });
  await writeFile(join(inbox, "labels.pdf"), await delivered(sheet));
  const printed = textOf(await call("inbox_show", { sources: ["labels.pdf"] }));
  for (const word of WORDS) assert(printed.includes(word), `The label lacks ${word}: ${printed}`);
  await assertPicture(await call("inbox_show", { sources: ["labels.pdf"], page: 1 }));

  await QRCode.toFile(join(inbox, "code.png"), "a code to read");
  assert.match(textOf(await call("inbox_read_codes", { source: "code.png" })), /a code to read/);

  await writeFile(join(inbox, "items.xlsx"), await delivered(await call("reporting_export", { format: "xlsx" })));
  assert.match(textOf(await call("items_import", { source: "items.xlsx" })), /\d+ rows/);

  await assertViews(client);
  assert.equal(textOf(await call("shout", { word: "installed" })), "INSTALLED");
}
