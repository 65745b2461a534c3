import WebSocket from "ws";
import type { Homebox } from "./homebox.ts";

/** Homebox pings every 10 seconds. After a longer silence, such as a laptop's sleep, events may have been lost. */
const MAX_SILENCE_MS = 12_000;
const MAX_PAUSE_MS = 60_000;

/** Events say what kind of thing changed, never which. Before the socket was `opened` or `reopened`, some may have been missed. */
export type Signal = "entity" | "tag" | "opened" | "reopened";

/** Keeps Homebox's event socket open. */
export class Events {
  readonly #homebox: Homebox;
  readonly #onSignal: (signal: Signal) => void;
  #socket: WebSocket | undefined;
  #timer: NodeJS.Timeout | undefined;
  #lastActivityAt = 0;
  #failures = 0;
  #hasOpened = false;
  #closed = false;

  constructor(homebox: Homebox, onSignal: (signal: Signal) => void) {
    this.#homebox = homebox;
    this.#onSignal = onSignal;
    void this.#connect();
  }

  /** Whether events seem to be arriving. A socket can be half open, so this proves nothing. */
  get listening(): boolean {
    return Date.now() - this.#lastActivityAt < MAX_SILENCE_MS;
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
    const onActivity = (): void => {
      const wasListening = this.listening;
      this.#lastActivityAt = Date.now();
      this.#schedule(2 * MAX_SILENCE_MS, () => socket.terminate());
      if (!wasListening) this.#onSignal(this.#hasOpened ? "reopened" : "opened");
      this.#hasOpened = true;
    };
    socket.on("open", onActivity);
    socket.on("message", (data) => {
      this.#failures = 0;
      onActivity();
      const event = /"(entity|import|tag)\.mutation"/.exec(String(data))?.[1];
      if (event) this.#onSignal(event === "tag" ? "tag" : "entity");
    });
    socket.on("error", () => {});
    socket.on("close", () => this.#reconnect());
  }

  #reconnect(): void {
    this.#lastActivityAt = 0;
    this.#schedule(Math.min(MAX_PAUSE_MS, 500 * 2 ** this.#failures++), () => void this.#connect());
  }

  #schedule(delayMs: number, action: () => void): void {
    clearTimeout(this.#timer);
    if (!this.#closed) this.#timer = setTimeout(action, delayMs).unref();
  }
}

export function openEventSocket(homebox: Homebox, headers: Record<string, string>): WebSocket {
  const url = `${homebox.url.replace(/^http/, "ws")}/api/v1/ws/events`;
  return new WebSocket(url, { headers, handshakeTimeout: 5000, perMessageDeflate: false });
}
