import type { Client } from "../../generated/client.ts";
import { digest } from "../base/store.ts";
import type { Credentials } from "./connection.ts";
import { HomeboxError } from "./errors.ts";

const RENEW_BEFORE_MS = 30_000;
/** Homebox locks an account after five wrong passwords in a minute, and that would lock its owner out too. */
const PAUSE_AFTER_REFUSAL_MS = 65_000;
/** By server, name and password. Kept for the process, since a connection that failed to open is made anew. */
const refusals = new Map<string, HomeboxError>();

interface Session {
  header: string;
  renewAt: number;
}

/** Supplies the `Authorization` header. An API key is used as it is: never refreshed, never logged out. */
export class Login {
  readonly #credentials: Credentials | undefined;
  readonly #anonymous: Client;
  readonly #url: string;
  #session: Promise<Session> | undefined;

  constructor(credentials: Credentials | undefined, anonymous: Client, url: string) {
    this.#url = url;
    this.#credentials = credentials;
    this.#anonymous = anonymous;
  }

  async header(): Promise<string> {
    const credentials = this.#credentials;
    if (!credentials) {
      throw new HomeboxError(
        "refused",
        "No Homebox login is set. Set HOMEBOX_API_KEY (made in Homebox under Profile), or HOMEBOX_USERNAME and HOMEBOX_PASSWORD.",
      );
    }
    if ("apiKey" in credentials) return bearer(credentials.apiKey);
    const current = this.#session;
    if (current && (await current).renewAt < Date.now() && this.#session === current) this.#session = undefined;
    this.#session ??= this.#logIn(credentials).catch((error: unknown) => {
      this.#session = undefined;
      throw error;
    });
    return (await this.#session).header;
  }

  /** Drops a session that Homebox refused. Says whether a new one could do better. */
  async renew(refusedHeader: string): Promise<boolean> {
    const current = this.#session;
    if (current && (await current).header === refusedHeader && this.#session === current) this.#session = undefined;
    return !this.usesKey;
  }

  get usesKey(): boolean {
    return this.#credentials !== undefined && "apiKey" in this.#credentials;
  }

  async #logIn(credentials: { username: string; password: string }): Promise<Session> {
    const key = digest(this.#url, credentials.username, credentials.password);
    const refused = refusals.get(key);
    if (refused) throw refused;
    try {
      const body = { ...credentials, stayLoggedIn: true };
      const { token, expiresAt } = await this.#anonymous.postUsersLogin({ body });
      return { header: bearer(token), renewAt: Date.parse(expiresAt) - RENEW_BEFORE_MS };
    } catch (error) {
      const refusal = loginRefusal(error);
      if (refusal?.status === 401) {
        refusals.set(key, refusal);
        setTimeout(() => refusals.delete(key), PAUSE_AFTER_REFUSAL_MS).unref();
      }
      throw refusal ?? error;
    }
  }
}

/** Login returns its token with the prefix on, and people paste keys either way. */
function bearer(token: string): string {
  return `Bearer ${token.replace(/^Bearer\s+/i, "")}`;
}

function loginRefusal(error: unknown): HomeboxError | undefined {
  if (!(error instanceof HomeboxError)) return undefined;
  const message = {
    401: "Homebox refused the user name or password. Check HOMEBOX_USERNAME and HOMEBOX_PASSWORD.",
    403: "This Homebox allows single sign-on only, not passwords. Make an API key under Profile and set HOMEBOX_API_KEY.",
    429: "Homebox has locked password logins after too many wrong ones. Wait a few minutes, or set HOMEBOX_API_KEY.",
  }[error.status ?? 0];
  return message ? new HomeboxError("refused", message, error.status) : undefined;
}
