import { createHmac, randomBytes } from "node:crypto";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { digest, readDisposable, writeWhole } from "../base/store.ts";
import type { Identity } from "../homebox/identity.ts";
import { matcherOf } from "../mcp/http/bearer.ts";

/** A token is the name of its record, and then its secret. */
const TOKEN = /^([0-9a-f]{20})[\w-]{43}$/;

/** What a calendar address gives sight of, and for as long as what. */
export interface Subscription {
  collectionId: string;
  /** The sign-in that asked for it. Absent for the account in the settings. */
  grantId?: string;
}

interface Saved extends Subscription {
  hash: string;
}

/** The secret addresses that calendars subscribe to: a file for each person and collection, holding only a hash. */
export class CalendarAddresses {
  readonly #folder: string;
  readonly #authToken: string;

  /** `authToken` is `MCP_AUTH_TOKEN`. */
  constructor(dataDir: string, authToken = "") {
    this.#folder = join(dataDir, "calendars");
    this.#authToken = authToken;
  }

  /** Gives a new token, which takes the place of the last. */
  async issue(identity: Identity, grantId?: string): Promise<string> {
    const name = nameOf(identity);
    const token = name + randomBytes(32).toString("base64url");
    const saved: Saved = { collectionId: identity.collection.id, grantId, hash: this.#hash(token, grantId) };
    await writeWhole(this.#pathOf(name), JSON.stringify(saved), { flush: true });
    return token;
  }

  async has(identity: Identity): Promise<boolean> {
    return (await readDisposable(this.#pathOf(nameOf(identity)))) !== undefined;
  }

  revoke(identity: Identity): Promise<void> {
    return rm(this.#pathOf(nameOf(identity)), { force: true });
  }

  async find(token: string): Promise<Subscription | undefined> {
    const name = TOKEN.exec(token)?.[1];
    const saved = name ? await readDisposable<Saved>(this.#pathOf(name)) : undefined;
    return saved && matcherOf(this.#hash(token, saved.grantId))(saved.hash) ? saved : undefined;
  }

  /** Keyed by what let its maker in, so that an address stops matching when `MCP_AUTH_TOKEN` changes. */
  #hash(token: string, grantId: string | undefined): string {
    return createHmac("sha256", grantId ?? this.#authToken)
      .update(token)
      .digest("hex");
  }

  #pathOf(name: string): string {
    return join(this.#folder, `${name}.json`);
  }
}

function nameOf({ userId, collection }: Identity): string {
  return digest(userId, collection.id);
}
