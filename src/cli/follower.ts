import type { Operation } from "../../generated/operations.ts";
import type { Caller } from "../../overrides/context.ts";
import { amendmentsFor } from "../../overrides/index.ts";
import { messageOf } from "../base/failure.ts";
import { log } from "../base/log.ts";
import { clip, plural, quote } from "../base/text.ts";
import type { Catalogue } from "../mcp/catalogue.ts";
import type { Settings } from "./settings.ts";

/** Doubles with each failure. */
const FIRST_RETRY_MS = 10 * 60_000;
const MAX_VERSION_WAIT_MS = 2000;

/** Keeps the catalogue in step with a Homebox of another version than the tools were generated from. */
export class Follower {
  added: readonly Operation[] = [];
  readonly #catalogue: Catalogue<Caller>;
  readonly #settings: Settings;
  readonly #stop = new AbortController();
  #version?: string;
  #retryAt = Number.POSITIVE_INFINITY;
  #failures = 0;
  #isAmended = false;
  #following = Promise.resolve();

  constructor(catalogue: Catalogue<Caller>, settings: Settings) {
    this.#catalogue = catalogue;
    this.#settings = settings;
  }

  /** Returns at once: the work goes on in the background. */
  onVersion(version: string): void {
    if (version === this.#version && Date.now() < this.#retryAt) return;
    this.#version = version;
    this.#retryAt = Number.POSITIVE_INFINITY;
    this.#following = this.#following.then(() => this.#follow(version));
  }

  /** For a command, which cannot wait for a sign-in to tell the version. */
  async catchUp(): Promise<void> {
    const { versionAt } = await import("../homebox/identity.ts");
    this.onVersion(await versionAt({ ...this.#settings.connection, timeoutMs: MAX_VERSION_WAIT_MS }));
    await this.#following;
  }

  close(): void {
    this.#stop.abort();
  }

  async #follow(version: string): Promise<void> {
    const { connection, dataDir } = this.#settings;
    const homebox = `Homebox ${quote(clip(version, 40))}`;
    try {
      const { findingsFor } = await import("../openapi/live.ts");
      const { added, removed } = await findingsFor(version, connection, dataDir, this.#stop.signal);
      this.#amend(added, removed);
      if (this.#isAmended) log(`${homebox} has ${plural(added.length, "new operation")}, and lacks ${removed.length}`);
    } catch (error) {
      if (this.#stop.signal.aborted) return;
      this.#amend([], []);
      this.#retryAt = Date.now() + FIRST_RETRY_MS * 2 ** this.#failures;
      this.#failures += 1;
      log(`${homebox} gives no usable API description, so the tools are as generated. ${messageOf(error)}`);
    }
  }

  #amend(added: Operation[], removed: string[]): void {
    const wasAmended = this.#isAmended;
    this.#isAmended = added.length + removed.length > 0;
    this.added = added;
    if (this.#isAmended || wasAmended) this.#catalogue.amend(amendmentsFor(added, removed));
  }
}
