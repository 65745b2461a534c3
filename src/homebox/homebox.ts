import { type ApiRequest, type Client, createClient } from "../../generated/client.ts";
import { type Operation, operations } from "../../generated/operations.ts";
import type { Connection } from "./connection.ts";
import { EarlyDates } from "./early-dates.ts";
import { HomeboxError } from "./errors.ts";
import { baseUrl, Http } from "./http.ts";
import { checkVersion, type Identity, identify } from "./identity.ts";
import type { Liveness } from "./liveness.ts";
import { Login } from "./login.ts";
import { Thumbnails } from "./thumbnails.ts";

/** From Homebox's answer to a key or token that it does not know. */
const BAD_TOKEN_MESSAGE = "valid authorization token";
const PROXY_ADVICE =
  "The request was refused (401) before Homebox saw the API key or login. A proxy in front of it probably drops the Authorization " +
  "header, or wants a login of its own: let it pass that header on, and put its login in HOMEBOX_HEADERS. With no proxy, make a new key.";

export interface Allowed {
  write: boolean;
  admin: boolean;
}

/** A signed-in connection to one collection. Every request to Homebox passes through here. */
export class Homebox {
  readonly api: Client = createClient((request) => this.send(request));
  readonly thumbnails = new Thumbnails(this.api, () => this.now());
  readonly earlyDates = new EarlyDates(createClient((request) => this.#sendSignedIn(request, {})));
  readonly url: string;
  /** The base of links that people open. */
  readonly webUrl: string;
  readonly #connection: Connection;
  readonly #allow: Allowed;
  readonly #http: Http;
  readonly #anonymous: Client;
  readonly #login: Login;
  #identity: Identity | undefined;
  #identifying: Promise<Identity> | undefined;
  #confirmed = false;
  /** Homebox refused our credentials, and has given no list since. */
  isRefused = false;

  constructor(connection: Connection, allow: Allowed) {
    this.#connection = connection;
    this.#allow = allow;
    this.#http = new Http(connection);
    this.#anonymous = createClient((request) => this.#http.send(request, {}, request.method === "GET"));
    this.#login = new Login(connection.credentials, this.#anonymous, this.#http.url);
    this.url = this.#http.url;
    this.webUrl = connection.webUrl ? baseUrl(connection.webUrl, "HOMEBOX_WEB_URL") : this.url;
  }

  /** Known once `signIn` has succeeded, which it has for the connection of any open workspace. */
  get identity(): Identity {
    if (!this.#identity) throw new Error("Not signed in yet");
    return this.#identity;
  }

  /** Takes a remembered identity, so that the cache can answer while Homebox is down. */
  assume(identity: Identity): void {
    this.#identity = identity;
  }

  /** Checks the version and the credentials, and reads the collections afresh. The collection, once chosen, stays. */
  signIn(): Promise<Identity> {
    this.#identifying ??= this.#identify().finally(() => {
      this.#identifying = undefined;
    });
    return this.#identifying;
  }

  async send(request: ApiRequest): Promise<unknown> {
    // The last line of defence: whatever a tool or plug-in asks, nothing forbidden is sent.
    const risk = this.operationOf(request)?.risk ?? "admin";
    if (risk !== "read" && !this.#allow.write) {
      throw new HomeboxError("refused", "Writing is off. It needs READONLY=N, and a sign-in that allows writing.");
    }
    if (risk === "admin" && !this.#allow.admin) throw new HomeboxError("refused", "This needs ALLOW_ADMIN=Y.");
    if (!this.#confirmed) await this.signIn();
    return this.#sendCorrected(request, { "x-tenant": this.identity.collection.id });
  }

  /** The generated operations, and those found in this Homebox's own description. */
  get operations(): Operation[] {
    return [...operations, ...(this.#connection.addedOperations?.() ?? [])];
  }

  operationOf(request: Pick<ApiRequest, "operation">): Operation | undefined {
    return this.operations.find(({ id }) => id === request.operation);
  }

  get liveness(): Liveness {
    return this.#http.liveness;
  }

  /** Lets the requests under way finish. */
  drain(): Promise<void> {
    return this.#http.traffic.drain();
  }

  /** What the event socket needs. */
  async headers(): Promise<Record<string, string>> {
    const authorization = await this.#login.header();
    return { ...this.#connection.headers, authorization, "x-tenant": this.identity.collection.id };
  }

  /** The time by Homebox's clock, which stamps `updatedAt`. */
  now(): number {
    return Date.now() + this.#http.clockSkewMs;
  }

  /** The page of an item or place in Homebox's web app. */
  pageOf(thing: { id: string; isPlace: boolean }): string {
    return `${this.webUrl}/${thing.isPlace ? "location" : "item"}/${thing.id}`;
  }

  async #identify(): Promise<Identity> {
    const version = await checkVersion(this.#anonymous, this.url);
    this.#connection.onVersion?.(version);
    const signedIn = createClient((request) => this.#sendCorrected(request, {}));
    this.#identity = await identify(signedIn, version, this.#identity?.collection.id ?? this.#connection.collection);
    this.#confirmed = true;
    return this.#identity;
  }

  async #sendCorrected(request: ApiRequest, headers: Record<string, string>): Promise<unknown> {
    const reply = await this.#sendSignedIn(request, headers);
    await this.earlyDates.correct(request, reply);
    return reply;
  }

  async #sendSignedIn(request: ApiRequest, headers: Record<string, string>, isRetry = false): Promise<unknown> {
    const authorization = await this.#login.header();
    const isRead = request.method === "GET" && this.operationOf(request)?.risk === "read";
    // An export that Homebox cut off after ten seconds of work would be cut off again.
    const repeatable = isRead && request.operation !== "getEntitiesExport";
    try {
      const reply = await this.#http.send(request, { ...headers, authorization }, repeatable);
      if (request.operation === "getEntities") this.isRefused = false;
      return reply;
    } catch (error) {
      if (!(error instanceof HomeboxError) || error.status !== 401) throw error;
      // A 401 comes before the handler runs, so even a write is safe to send again.
      if (!isRetry && (await this.#login.renew(authorization))) return this.#sendSignedIn(request, headers, true);
      this.isRefused = true;
      const advice = this.#login.usesKey
        ? "Homebox refused the API key (401). It may be revoked, expired or mistyped: make a new one under Profile and set HOMEBOX_API_KEY."
        : "Homebox refused the login (401). Check HOMEBOX_USERNAME and HOMEBOX_PASSWORD.";
      // Any other 401 comes from a proxy, or through one that dropped the header, and says nothing of the key.
      const sawCredentials = error.message.includes(BAD_TOKEN_MESSAGE);
      const message = sawCredentials ? (this.#connection.onKeyRefused?.() ?? advice) : PROXY_ADVICE;
      throw new HomeboxError("refused", message, 401);
    }
  }
}
