import type { LocalLinkSettings } from "./http/link-routes.ts";
import type { Listener } from "./http/listen.ts";
import { LinkTable } from "./links.ts";
import type { Links } from "./tool.ts";

type Opening = Parameters<Links["open"]>;

/** Links for a caller on stdio or the command line, on listeners that exist only while a link is open. */
export class LocalLinks implements Links {
  readonly remote = false;
  readonly #settings: LocalLinkSettings;
  /** By address. Each knows only its own links, so one for a phone puts no other on the network. */
  readonly #listeners = new Map<string, LinkListener>();

  constructor(settings: LocalLinkSettings) {
    this.#settings = settings;
  }

  async open(...[serve, lifetimeMs, options]: Opening): Promise<string> {
    const host = await this.#hostFor(options?.phone);
    const listener = this.#listeners.get(host) ?? new LinkListener({ ...this.#settings, host });
    this.#listeners.set(host, listener);
    return listener.open(serve, lifetimeMs, options);
  }

  get isOpen(): boolean {
    return [...this.#listeners.values()].some((listener) => listener.isOpen);
  }

  /** Resolves once every link has been used or has expired, and the last answer has been sent. */
  async finished(): Promise<void> {
    await Promise.all([...this.#listeners.values()].map((listener) => listener.finished()));
  }

  close(): void {
    for (const listener of this.#listeners.values()) listener.close();
  }

  async #hostFor(phone = false): Promise<string> {
    const { host, publicUrl } = this.#settings;
    if (host) return host;
    // With a public address, the phone comes through the owner's proxy.
    if (!phone || publicUrl) return "127.0.0.1";
    const { privateAddress } = await import("./http/private-address.ts");
    return privateAddress();
  }
}

/** Listens on one address from its first link until its last has ended. */
class LinkListener {
  readonly #settings: LocalLinkSettings & { host: string };
  readonly #table = new LinkTable(() => this.#stopListening());
  #listener?: Promise<Listener>;
  #stopped: Promise<void> = Promise.resolve();

  constructor(settings: LocalLinkSettings & { host: string }) {
    this.#settings = settings;
  }

  async open(...[serve, lifetimeMs, options]: Opening): Promise<string> {
    const path = this.#table.add("local", serve, lifetimeMs, options);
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
