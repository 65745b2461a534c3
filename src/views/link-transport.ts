import type { UploadPageData } from "../attachments/upload-page.ts";
import type { Arrival } from "./data.ts";
import type { Transport } from "./uploader.ts";

const HEARTBEAT_MS = 60_000;
/** As long as the server waits for one request. */
const MAX_REQUEST_MS = 300_000;

interface Answer {
  /** 0 if none came. */
  status: number;
  /** Only our own server gives one. What a proxy says is not for the owner to read. */
  message?: string;
}

/** Sends files to the upload link that served this page, and keeps that link from going idle. */
export class LinkTransport implements Transport {
  readonly endsAt: number;
  readonly #idleMs: number;
  readonly #onEnd: () => void;
  #heardAt = Date.now();
  #hasEnded = false;

  constructor({ remainingMs, idleMs }: UploadPageData, onEnd: () => void) {
    this.endsAt = Date.now() + remainingMs;
    this.#idleMs = idleMs;
    this.#onEnd = onEnd;
    const beat = (): void => {
      if (!this.#hasEnded) void this.#request("HEAD");
    };
    setInterval(beat, HEARTBEAT_MS);
    // A phone stops a page's timers while it is out of sight.
    document.addEventListener("visibilitychange", beat);
  }

  async send(file: File, key: string, onProgress: (fraction: number) => void): Promise<Arrival> {
    const form = new FormData();
    form.append("file", file);
    const { status, message } = await this.#request("POST", `?key=${key}`, form, onProgress);
    if (message && status === 200) return { message };
    if (message && status === 400) throw new Error(message);
    if (this.#hasEnded) throw new Error("The link has ended, so ask for a new one.");
    if (status === 413) throw new Error("The file is too large to send this way.");
    if (status === 0) throw new Error("No answer came, so check your connection and retry.");
    throw new Error("The server is not answering properly, so retry in a moment.");
  }

  /** If this request is lost, the link ends by going idle. */
  close(): void {
    this.#hasEnded = true;
    void this.#request("DELETE");
  }

  async #request(...request: Parameters<typeof exchange>): Promise<Answer> {
    const answer = await exchange(...request);
    if (answer.status === 200 || answer.message) this.#heardAt = Date.now();
    // Once its last link has ended, a server on the owner's computer stops listening, so only the time can tell.
    const isOverdue = Date.now() > Math.min(this.endsAt, this.#heardAt + this.#idleMs);
    if (!this.#hasEnded && (answer.status === 404 || (answer.status === 0 && isOverdue))) {
      this.#hasEnded = true;
      this.#onEnd();
    }
    return answer;
  }
}

/** Not with `fetch`, which does not tell how much of a file has gone. */
function exchange(
  method: string,
  query = "",
  body?: FormData,
  onProgress?: (fraction: number) => void,
): Promise<Answer> {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.open(method, location.pathname + query);
    request.responseType = "json";
    request.timeout = MAX_REQUEST_MS;
    request.upload.onprogress = ({ loaded, total }) => onProgress?.(loaded / (total || 1));
    request.onloadend = () => resolve({ status: request.status, message: request.response?.message });
    request.send(body);
  });
}
