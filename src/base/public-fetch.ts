import { get as getHttp, type IncomingHttpHeaders, type IncomingMessage } from "node:http";
import { get as getHttps } from "node:https";
import { isIP, type LookupFunction } from "node:net";
import { pipeline } from "node:stream";
import { createUnzip } from "node:zlib";
import ipaddr from "ipaddr.js";
import { RequestFilteringHttpAgent, RequestFilteringHttpsAgent } from "request-filtering-agent";
import { parseWebUrl } from "./addresses.ts";
import { checkSize, readAtMost } from "./bytes.ts";
import { codeOf, Failure } from "./failure.ts";

/** How names become addresses, and which of those may be reached. */
export interface Network {
  /** Default: the system's. */
  lookup?: LookupFunction;
  allows(address: string): boolean;
}

export interface FetchOptions {
  maxBytes: number;
  /** For everything: redirects, and the body too. */
  timeoutMs: number;
  /** Default: 5. */
  maxRedirects?: number;
  accept?: string;
  signal?: AbortSignal;
  network?: Network;
}

export interface Fetched {
  /** After any redirects. */
  url: URL;
  headers: IncomingHttpHeaders;
  bytes: Buffer;
}

const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");
const NAT64 = ipaddr.parseCIDR("64:ff9b::/96");
const REDIRECTS = [301, 302, 303, 307, 308];

const internet: Network = { allows: isPublicAddress };

export function isPublicAddress(text: string): boolean {
  if (!isIP(text) || !ipaddr.isValid(text)) return false;
  const address = ipaddr.process(text);
  if (address.kind() === "ipv4") return address.range() === "unicast";
  // An IPv6-only network reaches IPv4 hosts through this prefix.
  if (address.match(NAT64)) return isPublicAddress(address.toByteArray().slice(12).join("."));
  return address.match(GLOBAL_IPV6) && address.range() === "unicast";
}

/** GETs a URL that a stranger chose. Failures name its host only, since the rest may hold a token. */
export async function fetchPublic(address: string, options: FetchOptions): Promise<Fetched> {
  const { maxRedirects = 5, timeoutMs } = options;
  const deadline = AbortSignal.timeout(timeoutMs);
  const signal = options.signal ? AbortSignal.any([options.signal, deadline]) : deadline;
  let url = webAddress(address);
  try {
    for (let redirects = 0; ; redirects++) {
      const response = await request(url, options, signal);
      const { statusCode = 0, headers } = response;
      try {
        if (statusCode === 200) return { url, headers, bytes: await bodyOf(response, url, options.maxBytes) };
      } finally {
        response.destroy();
      }
      if (!REDIRECTS.includes(statusCode) || !headers.location) {
        throw new Failure(`${url.host} answered with status ${statusCode}. The address must work without signing in.`);
      }
      if (redirects === maxRedirects) throw new Failure(`${url.host} redirects more than ${maxRedirects} times.`);
      url = webAddress(headers.location, url);
    }
  } catch (error) {
    if (error instanceof Failure) throw error;
    options.signal?.throwIfAborted();
    const cause = deadline.aborted ? `not done within ${timeoutMs / 1000} s` : (codeOf(error) ?? "the request failed");
    throw new Failure(`Cannot fetch from ${url.host} (${cause}).`);
  }
}

function webAddress(text: string, base?: URL): URL {
  const url = parseWebUrl(text, base);
  const what = base ? `The address to which ${base.host} redirects` : "The URL";
  if (!url) throw new Failure(`${what} is not a valid http or https address.`);
  if (url.username || url.password) throw new Failure(`${what} must not hold a user name or password.`);
  return url;
}

function request(url: URL, options: FetchOptions, signal: AbortSignal): Promise<IncomingMessage> {
  const { network = internet, accept = "*/*" } = options;
  const filter = (address: string): boolean => {
    if (network.allows(address)) return true;
    throw new Failure(`${url.hostname} is a private address, and only public addresses are fetched.`);
  };
  // The agent asks `filter` about each address as it connects, so a name cannot change its address after the check.
  // Its own rules are off because they refuse NAT64, through which an IPv6-only network reaches most hosts.
  const rules = { filter, allowPrivateIPAddress: true, allowMetaIPAddress: true };
  const isSecure = url.protocol === "https:";
  const agent = isSecure ? new RequestFilteringHttpsAgent(rules) : new RequestFilteringHttpAgent(rules);
  const get = isSecure ? getHttps : getHttp;
  const headers = { accept, "accept-encoding": "gzip", "user-agent": "homebox-mcp" };
  return new Promise((resolve, reject) => {
    get(url, { headers, signal, agent, lookup: network.lookup }, resolve).on("error", reject);
  });
}

function bodyOf(response: IncomingMessage, url: URL, maxBytes: number): Promise<Buffer> {
  const what = `The file at ${url.host}`;
  checkSize(what, Number(response.headers["content-length"] ?? 0), maxBytes);
  const isZipped = response.headers["content-encoding"] === "gzip";
  return readAtMost(what, isZipped ? pipeline(response, createUnzip(), () => {}) : response, maxBytes);
}
