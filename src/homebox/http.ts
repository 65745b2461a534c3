import ky, { HTTPError } from "ky";
import type { ApiRequest } from "../../generated/client.ts";
import { codeOf, Failure } from "../base/failure.ts";
import { clip, oneLine } from "../base/text.ts";
import type { Connection } from "./connection.ts";
import { HomeboxError, Timeout } from "./errors.ts";
import { parseJson, toJson } from "./json.ts";
import { Traffic } from "./traffic.ts";

/** Homebox answers most bad input with 500, so that status is no reason to try again. */
const RETRY_READS = {
  limit: 2,
  methods: ["get"],
  statusCodes: [429, 502, 503, 504],
  afterStatusCodes: [429, 503],
  maxRetryAfter: 2000,
  delay: (attempt: number): number => 50 * attempt ** 2,
};

const JSON_TYPE = { "content-type": "application/json" };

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
  readonly #connection: Connection;

  constructor(connection: Connection) {
    this.#connection = connection;
    this.url = baseUrl(connection.url);
  }

  send(request: ApiRequest, headers: Record<string, string>, repeatable: boolean): Promise<unknown> {
    const manner = request.method === "PUT" || request.form ? "alone" : request.method === "GET" ? "read" : "write";
    return this.traffic.send(manner, request.signal, () => this.#exchange(request, headers, repeatable));
  }

  async #exchange(request: ApiRequest, headers: Record<string, string>, repeatable: boolean): Promise<unknown> {
    // ky's own timeout ends with the headers, and a reply can stall after them.
    const deadline = new AbortController();
    const isTransfer = request.form !== undefined || request.reply === "binary";
    const timeoutMs = this.#connection.timeoutMs * (isTransfer ? 4 : 1);
    const timer = setTimeout(() => deadline.abort(), timeoutMs);
    const url = `${this.url}/api/v1/${request.path}${queryString(request.query)}`;
    const init: RequestInit = {
      method: request.method,
      headers: { ...this.#connection.headers, ...headers, ...(request.json !== undefined && JSON_TYPE) },
      body: request.form ?? (request.json === undefined ? undefined : toJson(request.json)),
      signal: deadline.signal,
      // A redirect may lead to another host, which must not get our credentials.
      redirect: "manual",
    };
    try {
      const response = await ky(url, {
        method: request.method,
        // Given ky's own Request, Node would copy the body through a stream, which is slow.
        fetch: () => fetch(url, init),
        timeout: false,
        retry: repeatable ? RETRY_READS : 0,
      }).catch((error: unknown) => {
        if (error instanceof HTTPError) return error.response;
        throw error;
      });
      this.#noteClock(response);
      return await this.#read(request, response);
    } catch (error) {
      if (error instanceof HomeboxError) throw error;
      const cause = deadline.signal.aborted ? `no answer within ${timeoutMs / 1000} s` : causeOf(error);
      throw new (deadline.signal.aborted ? Timeout : HomeboxError)(
        "unreachable",
        `Cannot reach Homebox at ${this.url} (${cause}). Check that it is running and that HOMEBOX_URL is right.`,
      );
    } finally {
      clearTimeout(timer);
    }
  }

  #noteClock(response: Response): void {
    const skew = Date.parse(response.headers.get("date") ?? "") + 500 - Date.now();
    this.clockSkewMs = Math.abs(skew) > 1500 ? skew : 0;
  }

  async #read(request: ApiRequest, response: Response): Promise<unknown> {
    const { status, headers } = response;
    const isFile = request.reply === "binary" && headers.has("content-disposition");
    if (headers.get("content-type")?.startsWith("text/html") && status < 300 && !isFile) {
      await response.body?.cancel();
      throw this.#notHomebox("a web page");
    }
    if (request.reply === "binary" && status < 400) {
      // Read here, so that the deadline and the errors above cover the body too.
      return new Response(status === 200 ? await response.blob() : await discard(response), { status, headers });
    }
    const text = await response.text();
    if (!response.ok) throw this.#explain(request, response, text);
    if (request.reply === "text") return text;
    if (request.reply === "none" || status === 204) return undefined;
    try {
      return parseJson(text);
    } catch {
      throw this.#notHomebox("incomplete or unreadable data");
    }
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

async function discard(response: Response): Promise<null> {
  await response.body?.cancel();
  return null;
}

/** A list is sent by repeating its key: Homebox ignores comma lists. */
function queryString(query: ApiRequest["query"]): string {
  const pairs = Object.entries(query ?? {}).flatMap(([key, value]) =>
    value === undefined ? [] : [value].flat().map((one): [string, string] => [key, String(one)]),
  );
  return pairs.length > 0 ? `?${new URLSearchParams(pairs)}` : "";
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
