import { generateKeyPair, randomBytes } from "node:crypto";
import { promisify } from "node:util";
import type { Adapter, AdapterPayload, JWK } from "oidc-provider";
import type { Login } from "./homebox-login.ts";
import { epochSeconds, grantNamedBy, isJustSpent, successorOf } from "./refresh.ts";
import { openVault, type Vault } from "./vault.ts";

/** One of the provider's records. */
interface Entry {
  payload: AdapterPayload;
  expiresAt?: number;
}

interface Keys {
  cookies: string;
  signing: JWK;
}

interface Saved {
  keys: Keys;
  /** By model, then id. */
  tables: [string, [string, Entry][]][];
  /** By grant. */
  logins: [string, Login][];
}

const TOKENS = ["AuthorizationCode", "AccessToken", "RefreshToken"];
const SAVED = ["Client", "Grant", ...TOKENS];
/** Anyone can make these, so they are capped. */
const MAX_UNSAVED_ENTRIES = 2000;
const MAX_UNUSED_CLIENTS = 200;
/** Of each kind. */
const MAX_TOKENS_PER_GRANT = 50;
/** The time in which a new grant must get its first token. */
const FIRST_TOKEN_SECONDS = 15 * 60;

/** Clients, grants and tokens, and the Homebox login behind each grant. Read from memory; every change is saved. */
export class Store {
  readonly keys: Keys;
  readonly #vault: Vault<Saved>;
  readonly #tables: Map<string, Map<string, Entry>>;
  readonly #logins: Map<string, Login>;
  readonly #onEnd: (grantId: string, login: Login) => void;
  #writing: Promise<unknown> = Promise.resolve();
  #queued?: Promise<void>;

  /** `onEnd` is called for every grant that ends, for whatever reason. */
  static async open(
    folder: string,
    secret: string | undefined,
    onEnd: (grantId: string, login: Login) => void,
  ): Promise<Store> {
    const vault = await openVault<Saved>(folder, secret);
    const store = new Store(vault, vault.content ?? { keys: await makeKeys(), tables: [], logins: [] }, onEnd);
    if (!vault.content) await store.#save();
    return store;
  }

  private constructor(vault: Vault<Saved>, saved: Saved, onEnd: (grantId: string, login: Login) => void) {
    this.#vault = vault;
    this.keys = saved.keys;
    this.#tables = new Map(saved.tables.map(([model, entries]) => [model, new Map(entries)]));
    this.#logins = new Map(saved.logins);
    this.#onEnd = onEnd;
  }

  loginOf(grantId: string): Login | undefined {
    return this.#logins.get(grantId);
  }

  addLogin(grantId: string, login: Login): Promise<void> {
    this.#logins.set(grantId, login);
    return this.#save();
  }

  endGrant(grantId: string): Promise<void> {
    const login = this.#logins.get(grantId);
    this.#logins.delete(grantId);
    this.#table("Grant").delete(grantId);
    for (const model of TOKENS) this.#trim(model, 0, (payload) => payload.grantId === grantId);
    if (login) this.#onEnd(grantId, login);
    return this.#save();
  }

  /**
   * Spends a refresh token, and gives the one to use next. A repeat within the grace gets the same one, so a grant
   * never has two that a thief and the owner could each go on using.
   */
  async rotate(tokenId: string): Promise<string | undefined> {
    const table = this.#table("RefreshToken");
    const token = table.get(tokenId)?.payload;
    if (!token) return undefined;
    const { grantId } = token;
    if (!token.consumed) {
      const payload = successorOf(token);
      token.consumed = epochSeconds();
      table.set(payload.jti, { payload, expiresAt: payload.exp * 1000 });
      this.#trim("RefreshToken", MAX_TOKENS_PER_GRANT, ({ jti }) => grantNamedBy(jti) === grantId);
    }
    const next = this.#unspentToken(grantId)?.jti;
    await this.#save();
    return next;
  }

  /** Forgets what has expired, and ends the grants that no token can use any more. */
  async sweep(): Promise<void> {
    for (const table of this.#tables.values()) {
      for (const [id, entry] of table) if (hasExpired(entry)) table.delete(id);
    }
    const alive = new Set(TOKENS.flatMap((model) => this.#payloads(model)).map((token) => token.grantId));
    const cutoff = epochSeconds() - FIRST_TOKEN_SECONDS;
    const grants = this.#table("Grant");
    const grantIds = new Set([...grants.keys(), ...this.#logins.keys()]);
    const isPastCutoff = (id: string): boolean => (grants.get(id)?.payload.iat ?? 0) < cutoff;
    const dead = [...grantIds].filter((id) => !alive.has(id) && isPastCutoff(id));
    await Promise.all(dead.map((id) => this.endGrant(id)));
  }

  /** Resolves when the changes so far are on disk. */
  async flushed(): Promise<void> {
    await this.#writing;
  }

  /** The provider's view of one model. */
  adapter(model: string): Adapter {
    const table = this.#table(model);
    const changed = async (): Promise<void> => (SAVED.includes(model) ? this.#save() : undefined);
    return {
      upsert: async (id, payload, expiresIn) => {
        // A browser is never remembered: every grant takes a fresh sign-in, so none can be made unseen.
        if (model === "Session") return;
        table.set(id, { payload, expiresAt: expiresIn ? Date.now() + expiresIn * 1000 : undefined });
        this.#keepWithinLimits(model, payload.grantId);
        await changed();
      },
      find: async (id) => (model === "RefreshToken" ? this.#findRefreshToken(id) : this.#find(model, id)),
      findByUid: async () => undefined,
      findByUserCode: async () => undefined,
      consume: async (id) => {
        const entry = table.get(id);
        if (entry) entry.payload.consumed = epochSeconds();
        await changed();
      },
      destroy: async (id) => {
        if (model === "Grant") await this.endGrant(id);
        else if (table.delete(id)) await changed();
      },
      // The provider revokes every kind of token together, so the grant itself is of no further use.
      revokeByGrantId: (grantId) => this.endGrant(grantId),
    };
  }

  #find(model: string, id: string): AdapterPayload | undefined {
    const entry = this.#table(model).get(id);
    return entry && !hasExpired(entry) ? entry.payload : undefined;
  }

  /** The provider ends the grant of a token that it is told was `consumed`. */
  #findRefreshToken(id: string): AdapterPayload | undefined {
    const token = this.#find("RefreshToken", id);
    if (token) return isJustSpent(token) ? { ...token, consumed: undefined } : token;
    const successor = this.#unspentToken(grantNamedBy(id));
    return successor && { ...successor, jti: id, consumed: true };
  }

  #unspentToken(grantId: string | undefined): AdapterPayload | undefined {
    return this.#payloads("RefreshToken").findLast((token) => token.grantId === grantId && !token.consumed);
  }

  #keepWithinLimits(model: string, grantId: string | undefined): void {
    if (TOKENS.includes(model)) this.#trim(model, MAX_TOKENS_PER_GRANT, (payload) => payload.grantId === grantId);
    if (!SAVED.includes(model)) this.#trim(model, MAX_UNSAVED_ENTRIES, () => true);
    if (model !== "Client") return;
    const used = new Set(this.#payloads("Grant").map((grant) => grant.clientId));
    this.#trim(model, MAX_UNUSED_CLIENTS, (client) => !used.has(client.client_id));
  }

  /** Of the entries that match, keeps only the newest `max`. */
  #trim(model: string, max: number, matches: (payload: AdapterPayload) => boolean): void {
    const table = this.#table(model);
    const matching = [...table].filter(([, { payload }]) => matches(payload));
    for (const [id] of matching.slice(0, Math.max(0, matching.length - max))) table.delete(id);
  }

  #table(model: string): Map<string, Entry> {
    const table = this.#tables.get(model) ?? new Map();
    this.#tables.set(model, table);
    return table;
  }

  #payloads(model: string): AdapterPayload[] {
    return [...this.#table(model).values()].map((entry) => entry.payload);
  }

  /** One write at a time. Changes made during a write share the next. */
  #save(): Promise<void> {
    this.#queued ??= this.#writing.then(() => {
      this.#queued = undefined;
      const tables = SAVED.map((model): Saved["tables"][number] => [model, [...this.#table(model)]]);
      return this.#vault.save({ keys: this.keys, tables, logins: [...this.#logins] });
    });
    this.#writing = this.#queued.catch(() => {});
    return this.#queued;
  }
}

function hasExpired({ expiresAt = Infinity }: Entry): boolean {
  return expiresAt <= Date.now();
}

async function makeKeys(): Promise<Keys> {
  const { privateKey } = await promisify(generateKeyPair)("rsa", { modulusLength: 2048 });
  return { cookies: randomBytes(32).toString("base64url"), signing: privateKey.export({ format: "jwk" }) as JWK };
}
