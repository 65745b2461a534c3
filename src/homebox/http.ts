import ky, { HTTPError, type Options, TimeoutError } from "ky";
import { type ApiRequest, createClient } from "../../generated/client.ts";
import { codeOf, Failure } from "../base/failure.ts";
import { clip, oneLine } from "../base/text.ts";
import { checkBody } from "./bodies.ts";
import type { Connection } from "./connection.ts";
import { HomeboxError, Timeout } from "./errors.ts";
import { parseJson, toJson } from "./json.ts";
import { Liveness } from "./liveness.ts";
import { type RequestMode, Traffic } from "./traffic.ts";

/** Homebox answers most bad input with 500, so that status is no reason to try again. */
const RETRY_READS = {
  limit: 2,
  methods: ["get"],
  statusCodes: [429, 502, 503, 504],
  afterStatusCodes: [429, 503],
  maxRetryAfter: 2000,
  delay: (attempt: number): number => 50 * attempt ** 2,
};

/** A file takes longer to send or receive than a record does. */
const TRANSFER_TIMEOUT_FACTOR = 4;
/** The most that a timer, and so ky, can wait. */
const MAX_TIMEOUT_MS = 2 ** 31 - 1;

/** The address of Homebox's web app, from whatever form of it the owner typed. A path before `/api` is kept. */
export function baseUrl(typed: string, setting = "HOMEBOX_URL"): string {
  const address = /^[a-z][a-z\d+.-]*:\/\//i.test(typed) ? typed : `http://${typed}`;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new Failure(`${setting} is not a web address. It should look like http://localhost:7745.`);
  }
  if (url.username || url.password) {
    throw new Failure(`${setting} must not hold a user name or password. A proxy's login goes in HOMEBOX_HEADERS.`);
  }
  return url.origin + url.pathname.replace(/\/+$/, "").replace(/\/(api(\/v1)?|home)$/i, "");
}

/** Sends requests to Homebox, and puts whatever goes wrong in plain words. */
export class Http {
  readonly url: string;
  /** Homebox's clock minus ours, when they differ by more than the `Date` header can blur. */
  clockSkewMs = 0;
  readonly traffic = new Traffic();
  readonly liveness = new Liveness(
    () => createClient((request) => this.#exchange(request, {}, false)).getStatus(),
    () => new Timeout("unreachable", this.#cannotReach("it has stopped answering")),
  );
  readonly #connection: Connection;

  constructor(connection: Connection) {
    this.#connection = connection;
    this.url = baseUrl(connection.url);
  }

  async send(request: ApiRequest, headers: Record<string, string>, repeatable: boolean): Promise<unknown> {
    await checkBody(request);
    return this.traffic.send(modeOf(request), request.signal, () => this.#exchange(request, headers, repeatable));
  }

  async #exchange(request: ApiRequest, headers: Record<string, string>, repeatable: boolean): Promise<unknown> {
    const isTransfer = request.form !== undefined || request.reply === "binary";
    const timeoutMs = this.#connection.timeoutMs * (isTransfer ? TRANSFER_TIMEOUT_FACTOR : 1);
    const options: Options = {
      method: request.method,
      headers: { ...this.#connection.headers, ...headers },
      searchParams: queryPairs(request.query),
      json: request.json,
      stringifyJson: toJson,
      body: request.form,
      timeout: Math.min(timeoutMs, MAX_TIMEOUT_MS),
      retry: repeatable ? RETRY_READS : 0,
      // A redirect may lead to another host, which must not get our credentials.
      redirect: "manual",
      // Homebox answers the download of a link attachment with a redirect, which the caller reads.
      throwHttpErrors: (status) => status >= 400 || request.reply !== "binary",
      fetch: (input, init) => this.#fetchWhole(input, init),
    };
    let response: Response;
    try {
      response = await ky(`${this.url}/api/v1/${request.path}`, options);
    } catch (error) {
      if (error instanceof HTTPError) throw this.#explain(request, error.response, await error.response.text());
      if (error instanceof TimeoutError) {
        throw new Timeout("unreachable", this.#cannotReach(`no answer within ${timeoutMs / 1000} s`));
      }
      throw new HomeboxError("unreachable", this.#cannotReach(causeOf(error)));
    }
    return this.#read(request, response);
  }

  /** ky's timeout and retries cover only its `fetch`, and a reply can stall or break after its headers. */
  async #fetchWhole(input: string | URL | Request, init?: RequestInit): Promise<Response> {
    const startedAt = performance.now();
    const response = await fetch(input, init);
    this.liveness.noteAnswer(performance.now() - startedAt);
    this.#noteClock(response);
    const { status, headers } = response;
    return new Response(response.body && (await response.blob()), { status, headers });
  }

  #noteClock(response: Response): void {
    const skew = Date.parse(response.headers.get("date") ?? "") + 500 - Date.now();
    this.clockSkewMs = Math.abs(skew) > 1500 ? skew : 0;
  }

  async #read(request: ApiRequest, response: Response): Promise<unknown> {
    const { status, headers } = response;
    const isFile = request.reply === "binary" && headers.has("content-disposition");
    const isPage = headers.get("content-type")?.startsWith("text/html") && status < 300 && !isFile;
    if (isPage) throw this.#notHomebox("a web page");
    if (request.reply === "binary") return status === 200 ? response : new Response(null, { status, headers });
    const text = await response.text();
    if (request.reply === "text") return text;
    if (request.reply === "none" || status === 204) return undefined;
    try {
      return parseJson(text);
    } catch {
      throw this.#notHomebox("incomplete or unreadable data");
    }
  }

  #cannotReach(cause: string): string {
    return `Cannot reach Homebox at ${this.url} (${cause}). Check that it is running and that HOMEBOX_URL is right.`;
  }

  #notHomebox(what: string): HomeboxError {
    return new HomeboxError(
      "unreachable",
      `${this.url} answered with ${what} instead of Homebox's API. HOMEBOX_URL should be the address at which ` +
        "Homebox opens in a browser, with no sign-in page or other proxy in the way.",
    );
  }

  #explain(request: ApiRequest, { status, headers }: Response, text: string): HomeboxError {
    if (status < 400) {
      const target = headers.get("location")?.split("?")[0] ?? "another address";
      const advice = "Set HOMEBOX_URL to Homebox's final address, or let /api past the proxy's sign-in page.";
      return new HomeboxError("incompatible", `${this.url} redirects to ${clip(target, 200)}. ${advice}`, status);
    }
    const said = homeboxMessage(text);
    const what = `Homebox API error ${status} on /v1/${request.path}${said ? `: ${said}` : ""}`;
    if (status === 401 || status === 403) return new HomeboxError("refused", what, status);
    if (status === 429) {
      const wait = headers.get("retry-after");
      return new HomeboxError(
        "rejected",
        `${what}. Too many requests: try again ${wait ? `in ${wait} s` : "later"}.`,
        429,
      );
    }
    if (said) return new HomeboxError(status === 404 ? "missing" : "rejected", what, status);
    // Without Homebox's own error body, a 404 is about the route: it must never pass for "this item is gone".
    if (status === 404) {
      return new HomeboxError(
        "incompatible",
        `${what}: no such route. Check HOMEBOX_URL, and that Homebox is v0.26 or later.`,
        404,
      );
    }
    if (status < 500) return new HomeboxError("rejected", what, status);
    return new HomeboxError("unreachable", `${what}. Homebox, or a proxy before it, is not working.`, status);
  }
}

function modeOf({ method, form }: ApiRequest): RequestMode {
  if (method === "PUT" || form) return "alone";
  return method === "GET" ? "read" : "write";
}

/** A list is sent by repeating its key: Homebox ignores comma lists. */
function queryPairs(query: ApiRequest["query"]): string[][] {
  return Object.entries(query ?? {}).flatMap(([key, value]) => [value ?? []].flat().map((one) => [key, String(one)]));
}

/** Only Homebox's own JSON errors are quoted: a proxy's page may echo our headers. */
function homeboxMessage(text: string): string | undefined {
  try {
    const body = JSON.parse(text) as { error?: string; fields?: object } | object[];
    if (Array.isArray(body)) return clip(text, 500);
    if (typeof body.error !== "string") return undefined;
    return clip(oneLine(body.fields ? `${body.error} ${JSON.stringify(body.fields)}` : body.error), 500);
  } catch {
    return undefined;
  }
}

/** A code only, since the message of a bad header quotes its value. */
function causeOf(error: unknown): string {
  return codeOf((error as Error).cause) ?? codeOf(error) ?? "the request failed";
}
