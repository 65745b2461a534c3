import pLimit from "p-limit";
import qrcode from "qrcode";
import { isLoopback } from "../base/addresses.ts";
import { checkSize, MAX_FILE_BYTES, readAtMost } from "../base/bytes.ts";
import { Failure } from "../base/failure.ts";
import { quote } from "../base/text.ts";
import type { Links } from "../mcp/tool.ts";
import type { NamedFile } from "../media/source.ts";
import { uploadPage } from "./upload-page.ts";
import { UploadParts } from "./upload-parts.ts";

export const MAX_IDLE_MINUTES = 15;
export const MAX_LINK_HOURS = 2;
export const MAX_LINK_FILES = 500;
/** The file, and the form around it. */
const MAX_REQUEST_BYTES = MAX_FILE_BYTES + 4096;
/** Bounds the memory, yet a request that stalled when the phone lost its signal does not hold up the retry. */
const MAX_REQUESTS_AT_ONCE = 3;
const MAX_KEY_LENGTH = 64;

interface Outcome {
  message: string;
}

export interface UploadLinkOptions {
  /** The names of the things that get the files. */
  destination: string;
  phone?: boolean;
  /** Takes a file, and says what became of it. */
  receive(file: NamedFile): Promise<Outcome>;
}

export interface UploadLink {
  url: string;
  /** A PNG, as base64. There is none for an address that only this machine can open. */
  qr?: string;
}

/** Opens a page for sending files. The page ends the link with a DELETE; a script ends it with one POST that succeeds. */
export async function openUploadLink(
  links: Links,
  { destination, phone, receive }: UploadLinkOptions,
): Promise<UploadLink> {
  const idleMs = MAX_IDLE_MINUTES * 60_000;
  const lifetimeMs = MAX_LINK_HOURS * 3_600_000;
  const endsAt = Date.now() + lifetimeMs;
  const intake = new Intake(receive);
  let qr: string | undefined;

  async function serve(request: Request, close: () => void): Promise<Response> {
    const key = new URL(request.url).searchParams.get("key")?.slice(0, MAX_KEY_LENGTH);
    switch (request.method) {
      case "GET":
        return uploadPage({
          destination,
          arrived: intake.arrived,
          maxFiles: MAX_LINK_FILES,
          remainingMs: endsAt - Date.now(),
          idleMs,
          qr: qr && `data:image/png;base64,${qr}`,
        });
      case "POST":
        return key ? intake.fromPage(request, key) : intake.fromScript(request, close);
      // The page keeps its link from going idle with this.
      case "HEAD":
        return new Response();
      case "DELETE":
        close();
        return new Response();
      default:
        return new Response(null, { status: 405, headers: { allow: "GET, HEAD, POST, DELETE" } });
    }
  }

  const url = await links.open(serve, lifetimeMs, { idleMs, phone });
  if (!isLoopback(new URL(url).hostname)) qr = (await qrcode.toBuffer(url, { scale: 8 })).toString("base64");
  return { url, qr };
}

/** The files that come through one link. */
class Intake {
  arrived = 0;
  readonly #receive: UploadLinkOptions["receive"];
  readonly #requests = pLimit(MAX_REQUESTS_AT_ONCE);
  readonly #inTurn = pLimit(1);
  readonly #byKey = new UploadParts<Outcome>();
  #isUsedUp = false;

  constructor(receive: UploadLinkOptions["receive"]) {
    this.#receive = receive;
  }

  /** One file, which may come again under its key. The reply is JSON, so that the page can tell it from a proxy's. */
  async fromPage(request: Request, key: string): Promise<Response> {
    try {
      return await this.#withFiles(request, async ([{ name, bytes }]) => {
        const whole = { name, bytes, size: bytes.length, offset: 0 };
        const { outcome } = await this.#byKey.add(key, whole, (file) => this.#take(file));
        return Response.json({ message: outcome?.message });
      });
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      return Response.json({ message: error.message }, { status: 400 });
    }
  }

  /** Any number of files, of which a bad one stops no other. */
  fromScript(request: Request, close: () => void): Promise<Response> {
    return this.#withFiles(request, async (files) => {
      if (this.#isUsedUp) throw new Failure("This link was already used. Ask for a new one.");
      const lines: string[] = [];
      let hasFailed = false;
      for (const file of files) {
        const { message } = await this.#take(file).catch((error: unknown) => {
          if (!(error instanceof Failure)) throw error;
          hasFailed = true;
          return error;
        });
        const label = files.length > 1 ? `${quote(file.name)}: ` : "";
        lines.push(...(label + message).split("\n"));
      }
      if (hasFailed) throw new Failure(lines);
      this.#isUsedUp = true;
      close();
      return new Response(lines.join("\n"));
    });
  }

  #withFiles(request: Request, use: (files: [NamedFile, ...NamedFile[]]) => Promise<Response>): Promise<Response> {
    return this.#requests(async () => this.#inTurn(use, await filesIn(request)));
  }

  async #take(file: NamedFile): Promise<Outcome> {
    if (this.arrived >= MAX_LINK_FILES) {
      throw new Failure(`This link has taken its ${MAX_LINK_FILES} files, so ask for a new one.`);
    }
    checkSize(quote(file.name), file.bytes.length);
    const outcome = await this.#receive(file);
    this.arrived++;
    return outcome;
  }
}

async function filesIn({ headers, body }: Request): Promise<[NamedFile, ...NamedFile[]]> {
  const what = "The upload";
  checkSize(what, Number(headers.get("content-length")), MAX_REQUEST_BYTES);
  const bytes = body && (await readAtMost(what, body, MAX_REQUEST_BYTES));
  const form = await new Response(bytes, { headers }).formData().catch(() => new FormData());
  const files = [...form.values()].flatMap((part) => (typeof part === "string" || part.name === "" ? [] : [part]));
  const [first, ...others] = await Promise.all(
    files.map(async (file) => ({ name: file.name, bytes: Buffer.from(await file.arrayBuffer()) })),
  );
  if (!first) throw new Failure("No file came. Send a multipart form, as `curl -F file=@photo.jpg` does.");
  return [first, ...others];
}
