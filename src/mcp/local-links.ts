import type { LocalLinkSettings } from "./http/link-routes.ts";
import type { Listener } from "./http/listen.ts";
import { LinkTable } from "./links.ts";
import type { Links } from "./tool.ts";

/** Links for a caller on stdio or the command line, on a listener that exists only while one is open. */
export class LocalLinks implements Links {
  readonly remote = false;
  readonly #settings: LocalLinkSettings;
  readonly #table = new LinkTable(() => this.#stopListening());
  #listener?: Promise<Listener>;
  #stopped: Promise<void> = Promise.resolve();

  constructor(settings: LocalLinkSettings) {
    this.#settings = settings;
  }

  async open(...[serve, lifetimeMs]: Parameters<Links["open"]>): Promise<string> {
    const path = this.#table.add("local", serve, lifetimeMs);
    this.#listener ??= this.#listen();
    try {
      const { url } = await this.#listener;
      return (this.#settings.publicUrl ?? url) + path;
    } catch (error) {
      this.#table.clear();
      throw error;
    }
  }

  get isOpen(): boolean {
    return this.#listener !== undefined;
  }

  /** Resolves once every link has been used or has expired, and the last answer has been sent. */
  async finished(): Promise<void> {
    const listener = await this.#listener;
    await listener?.closed;
    await this.#stopped;
  }

  close(): void {
    this.#table.clear();
  }

  async #listen(): Promise<Listener> {
    const { listenForLinks } = await import("./http/link-routes.ts");
    return listenForLinks(this.#table, this.#settings);
  }

  #stopListening(): void {
    this.#stopped = Promise.resolve(this.#listener).then(
      (listener) => listener?.close(),
      () => {},
    );
    this.#listener = undefined;
  }
}
