import WebSocket from "ws";
import type { Homebox } from "./homebox.ts";

/** Homebox pings every 10 seconds. After a longer silence, such as a laptop's sleep, events may have been lost. */
const MAX_SILENCE_MS = 12_000;
const MAX_PAUSE_MS = 60_000;

/** Events say what kind of thing changed, never which. `opened` means that some may have been missed. */
export type Signal = "entity" | "tag" | "opened";

/** Keeps Homebox's event socket open. */
export class Events {
  readonly #homebox: Homebox;
  readonly #onSignal: (signal: Signal) => void;
  #socket: WebSocket | undefined;
  #timer: NodeJS.Timeout | undefined;
  #heardAt = 0;
  #failures = 0;
  #closed = false;

  constructor(homebox: Homebox, onSignal: (signal: Signal) => void) {
    this.#homebox = homebox;
    this.#onSignal = onSignal;
    void this.#connect();
  }

  /** While true, no event means no change. */
  get listening(): boolean {
    return Date.now() - this.#heardAt < MAX_SILENCE_MS;
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#timer);
    this.#socket?.terminate();
  }

  async #connect(): Promise<void> {
    try {
      const headers = await this.#homebox.headers();
      if (!this.#closed) this.#listen(openEventSocket(this.#homebox, headers));
    } catch {
      // Reads report the cause; until the socket opens they ask Homebox themselves.
      this.#reconnect();
    }
  }

  #listen(socket: WebSocket): void {
    this.#socket = socket;
    const heard = (): void => {
      const wasListening = this.listening;
      this.#heardAt = Date.now();
      this.#after(2 * MAX_SILENCE_MS, () => socket.terminate());
      if (!wasListening) this.#onSignal("opened");
    };
    socket.on("open", heard);
    socket.on("message", (data) => {
      this.#failures = 0;
      heard();
      const event = /"(entity|import|tag)\.mutation"/.exec(String(data))?.[1];
      if (event) this.#onSignal(event === "tag" ? "tag" : "entity");
    });
    socket.on("error", () => {});
    socket.on("close", () => this.#reconnect());
  }

  #reconnect(): void {
    this.#heardAt = 0;
    this.#after(Math.min(MAX_PAUSE_MS, 500 * 2 ** this.#failures++), () => void this.#connect());
  }

  #after(delayMs: number, action: () => void): void {
    clearTimeout(this.#timer);
    if (!this.#closed) this.#timer = setTimeout(action, delayMs).unref();
  }
}

export function openEventSocket(homebox: Homebox, headers: Record<string, string>): WebSocket {
  const url = `${homebox.url.replace(/^http/, "ws")}/api/v1/ws/events`;
  return new WebSocket(url, { headers, handshakeTimeout: 5000, perMessageDeflate: false });
}
