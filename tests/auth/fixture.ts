import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer, request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { onTestFinished } from "vitest";
import { INITIALIZE, POST_HEADERS } from "../mcp/fixture.ts";
import { callsOf, newClient } from "../support/client.ts";
import { startHomebox } from "../support/homebox.ts";
import { startInProcess } from "../support/server.ts";

export const REDIRECT = "https://assistant.example/callback";
const VERIFIER = "v".repeat(43);

/** A reverse proxy that sends the headers that Cloudflare Tunnel does. `strip` is a sub-path that it removes. */
async function startTunnel(publicUrl, strip, target) {
  const proxy = createServer((incoming, outgoing) => {
    const { "x-test-visitor": visitor = "192.0.2.1", "x-forwarded-for": claimed, ...headers } = incoming.headers;
    const { host, protocol, pathname } = new URL(publicUrl());
    // Only the sub-path is ours: the rest of the site belongs to someone else.
    if (!incoming.url.startsWith(pathname)) return void outgoing.writeHead(404).end();
    const forwarded = {
      "x-forwarded-for": [claimed, visitor].filter(Boolean).join(", "),
      "x-forwarded-proto": protocol.slice(0, -1),
      "cf-connecting-ip": visitor,
    };
    const options = { method: incoming.method, headers: { ...headers, ...forwarded, host }, agent: false };
    const onward = request(new URL(incoming.url.slice(strip.length), target()), options, (response) => {
      outgoing.writeHead(response.statusCode, response.headers).flushHeaders();
      response.pipe(outgoing);
    });
    incoming.pipe(onward.on("error", () => outgoing.destroy()));
    outgoing.on("close", () => onward.destroy());
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close().closeAllConnections());
  return `http://127.0.0.1:${proxy.address().port}`;
}

/**
 * A Homebox, the server with OAuth on, and a proxy in front, until the test ends. `remote.fetch` takes the public
 * address to the proxy. With `site: null` the proxy's own address is the public one, so that a browser can open it.
 */
export async function startRemote(
  env = {},
  { site = "https://mcp.example.com", path = "", strip = "", homebox: options } = {},
) {
  const homebox = await startHomebox(options);
  const dataDir = await mkdtemp(join(tmpdir(), "homebox-mcp-oauth-"));
  const proxy = await startTunnel(
    () => remote.base,
    strip,
    () => remote.server.url,
  );
  const remote = {
    homebox,
    dataDir,
    base: (site ?? proxy) + path,
    server: undefined,
    get endpoint() {
      return `${remote.base}/mcp`;
    },
    fetch(address, init) {
      const { origin, pathname, search } = new URL(address);
      if (origin !== new URL(remote.base).origin) throw new Error(`${address} is not behind the proxy`);
      return fetch(proxy + pathname + search, { redirect: "manual", ...init });
    },
    async restart(changes = {}) {
      await remote.server?.close();
      const basics = { MCP_TRANSPORT: "http", MCP_OAUTH: "Y", READONLY: "N", HOMEBOX_URL: homebox.url };
      const places = { MCP_PUBLIC_URL: remote.base, HOMEBOX_MCP_DATA_DIR: dataDir };
      remote.server = await startInProcess({ ...basics, ...places, ...env, ...changes });
    },
  };
  onTestFinished(async () => {
    await remote.server?.close();
    await homebox.close();
    await rm(dataDir, { recursive: true, force: true });
  });
  await remote.restart();
  return remote;
}

/** Follows redirects with cookies, as a browser would, until a page is shown or the client is called back. */
export function browserOf(remote, headers = {}) {
  const cookies = new Map();
  const go = async (address, init = {}) => {
    const cookie = [...cookies].map((pair) => pair.join("=")).join("; ");
    const response = await remote.fetch(address, { ...init, headers: { ...headers, cookie, ...init.headers } });
    for (const line of response.headers.getSetCookie()) cookies.set(...line.split(";")[0].split("="));
    const location = response.headers.get("location");
    const text = await response.text();
    if (location?.startsWith(`${remote.base}/oauth/`)) return go(location);
    const submit = (fields, more) =>
      go(address, { method: "POST", body: new URLSearchParams({ answer: "allow", ...fields }), ...more });
    return {
      address,
      status: response.status,
      headers: response.headers,
      text,
      submit,
      back: location && new URL(location),
    };
  };
  return go;
}

export async function register(remote, metadata = {}) {
  const body = JSON.stringify({
    client_name: "Assistant",
    redirect_uris: [REDIRECT],
    token_endpoint_auth_method: "none",
    ...metadata,
  });
  const response = await remote.fetch(`${remote.base}/oauth/register`, { method: "POST", headers: POST_HEADERS, body });
  return response.json();
}

function given(params) {
  return new URLSearchParams(Object.entries(params).filter(([, value]) => value !== undefined));
}

/** Opens the consent page. */
export function authorize(remote, clientId, params = {}, headers = {}) {
  const query = given({
    response_type: "code",
    client_id: clientId,
    redirect_uri: REDIRECT,
    code_challenge: createHash("sha256").update(VERIFIER).digest("base64url"),
    code_challenge_method: "S256",
    resource: remote.endpoint,
    ...params,
  });
  return browserOf(remote, headers)(`${remote.base}/oauth/authorize?${query}`);
}

export async function postForm(remote, route, params, headers = {}) {
  const response = await remote.fetch(`${remote.base}/oauth/${route}`, {
    method: "POST",
    body: given(params),
    headers,
  });
  return response.json().catch(() => ({}));
}

export function redeem(remote, clientId, back, params = {}, headers = {}) {
  const code = { code: back.searchParams.get("code"), code_verifier: VERIFIER, redirect_uri: REDIRECT };
  return postForm(
    remote,
    "token",
    { grant_type: "authorization_code", client_id: clientId, ...code, ...params },
    headers,
  );
}

export function refresh(remote, { clientId, refresh_token }) {
  return postForm(remote, "token", { grant_type: "refresh_token", client_id: clientId, refresh_token });
}

export function passwordOf({ username, password }) {
  return { email: username, password };
}

/** The whole flow, up to the tokens. */
export async function signIn(remote, fields = passwordOf(remote.homebox)) {
  const { client_id: clientId } = await register(remote);
  const { back, text } = await (await authorize(remote, clientId)).submit(fields);
  if (!back) throw new Error(/role="alert">([^<]*)/.exec(text)?.[1]);
  return { clientId, ...(await redeem(remote, clientId, back)) };
}

export function bearer({ access_token }) {
  return { authorization: `Bearer ${access_token}` };
}

export async function statusWith(remote, tokens, message = INITIALIZE, headers = {}) {
  const init = {
    method: "POST",
    headers: { ...POST_HEADERS, ...bearer(tokens), ...headers },
    body: JSON.stringify(message),
  };
  return (await remote.fetch(remote.endpoint, init)).status;
}

export async function connectWith(remote, tokens, { era = "old", suffix = "" } = {}) {
  const client = newClient(era);
  const options = { fetch: remote.fetch, requestInit: { headers: bearer(tokens) } };
  const transport = new StreamableHTTPClientTransport(new URL(remote.endpoint + suffix), options);
  await client.connect(transport);
  onTestFinished(() => client.close());
  return { client, sessionId: transport.sessionId, ...callsOf(client) };
}

/** What an app gives the SDK so that it can sign in. It keeps everything in `saved`. */
export function appFor(redirectUrl, more = {}) {
  const saved = {};
  const slot = (name, save) => ({
    [name]: () => saved[name],
    [save]: (value) => {
      saved[name] = value;
    },
  });
  return {
    saved,
    redirectUrl,
    clientMetadata: { client_name: "Assistant", redirect_uris: [redirectUrl], token_endpoint_auth_method: "none" },
    state: () => "some-state",
    ...slot("clientInformation", "saveClientInformation"),
    ...slot("tokens", "saveTokens"),
    ...slot("codeVerifier", "saveCodeVerifier"),
    ...slot("discoveryState", "saveDiscoveryState"),
    ...slot("authorizationUrl", "redirectToAuthorization"),
    ...more,
  };
}

export async function keyNames({ api }) {
  return (await api("GET", "/users/self/api-keys")).map(({ name }) => name).filter((name) => name.includes(":"));
}
