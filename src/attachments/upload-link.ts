import type { File } from "node:buffer";
import pLimit from "p-limit";
import qrcode from "qrcode";
import { isLoopback } from "../base/addresses.ts";
import { checkSize, MAX_FILE_BYTES, readAtMost } from "../base/bytes.ts";
import { Failure } from "../base/failure.ts";
import { quote } from "../base/text.ts";
import type { Links } from "../mcp/tool.ts";
import type { NamedFile } from "../media/source.ts";
import { uploadPage } from "./upload-page.ts";

export const UPLOAD_MINUTES = 15;
const MAX_FILES = 50;
/** The file, and the form around it. */
const MAX_REQUEST_BYTES = MAX_FILE_BYTES + 4096;

export interface UploadLink {
  url: string;
  /** A PNG. There is none for an address that only this machine can open. */
  qr?: Buffer;
}

/** Takes a file, and says what became of it. */
type Receive = (file: NamedFile) => Promise<string>;

/** Opens a page for sending files. The link ends with the first POST that succeeds and does not ask for `?more`. */
export async function openUploadLink(links: Links, heading: string, receive: Receive): Promise<UploadLink> {
  // One file is in memory at a time, and requests sent together cannot all use the link.
  const inTurn = pLimit(1);
  let room = MAX_FILES;
  let qrSvg: string | undefined;

  const take = async (request: Request, close: () => void): Promise<Response> => {
    if (room === 0) throw new Failure("This link was already used. Ask for a new one.");
    const files = await filesIn(request);
    if (files.length > room) throw new Failure(`One link takes at most ${MAX_FILES} files.`);
    const outcomes: string[] = [];
    const roomAtFirst = room;
    for (const file of files) {
      const label = files.length > 1 ? `${quote(file.name)}: ` : "";
      try {
        checkSize(quote(file.name), file.size);
        outcomes.push(label + (await receive({ name: file.name, bytes: Buffer.from(await file.arrayBuffer()) })));
        room--;
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        outcomes.push(label + error.message);
      }
    }
    if (roomAtFirst - room < files.length) throw new Failure(outcomes.flatMap((outcome) => outcome.split("\n")));
    if (!new URL(request.url).searchParams.has("more")) room = 0;
    if (room === 0) close();
    return new Response(outcomes.join("\n"));
  };

  const url = await links.open(async (request, close) => {
    if (request.method === "POST") return inTurn(take, request, close);
    if (request.method === "GET" || request.method === "HEAD") return uploadPage(heading, qrSvg);
    return new Response(null, { status: 405, headers: { allow: "GET, POST" } });
  }, UPLOAD_MINUTES * 60_000);

  if (isLoopback(new URL(url).hostname)) return { url };
  qrSvg = await qrcode.toString(url, { type: "svg" });
  return { url, qr: await qrcode.toBuffer(url, { scale: 8 }) };
}

async function filesIn({ headers, body }: Request): Promise<File[]> {
  const what = "The upload";
  checkSize(what, Number(headers.get("content-length")), MAX_REQUEST_BYTES);
  const bytes = body && (await readAtMost(what, body, MAX_REQUEST_BYTES));
  const form = await new Response(bytes, { headers }).formData().catch(() => new FormData());
  const files = [...form.values()].flatMap((part) => (typeof part === "string" || part.name === "" ? [] : [part]));
  if (files.length === 0) throw new Failure("No file came. Send a multipart form, as `curl -F file=@photo.jpg` does.");
  return files;
}
