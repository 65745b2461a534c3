import { readDisposable, writeWhole } from "../base/store.ts";

const SAVE_AFTER_MS = 2000;

/** Which thing each asset ID stood for when we last showed it. Homebox gives a deleted thing's ID to the next. */
export class ShownIds {
  readonly #path: string;
  readonly #holders: Map<string, string>;
  #unsaved: Record<string, string> = {};
  #timer: NodeJS.Timeout | undefined;

  private constructor(path: string, saved: Record<string, string>) {
    this.#path = path;
    this.#holders = new Map(Object.entries(saved));
  }

  static async open(path: string): Promise<ShownIds> {
    return new ShownIds(path, (await readDisposable<Record<string, string>>(path)) ?? {});
  }

  holder(assetId: string): string | undefined {
    return this.#holders.get(assetId);
  }

  assetIds(): Iterable<string> {
    return this.#holders.keys();
  }

  note(assetId: string, id: string): void {
    if (this.#holders.get(assetId) === id) return;
    this.#holders.set(assetId, id);
    this.#unsaved[assetId] = id;
    this.#timer ??= setTimeout(() => void this.save(), SAVE_AFTER_MS).unref();
  }

  /** Adds to the file rather than replacing it, since other processes show things too. */
  async save(): Promise<void> {
    if (!this.#timer) return;
    clearTimeout(this.#timer);
    const unsaved = this.#unsaved;
    this.#timer = undefined;
    this.#unsaved = {};
    const saved = await readDisposable<object>(this.#path);
    // On a full disk the check still holds for this process.
    await writeWhole(this.#path, JSON.stringify({ ...saved, ...unsaved })).catch(() => {});
  }
}
