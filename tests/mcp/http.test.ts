import { EventEmitter, once } from "node:events";
import { request } from "node:http";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { hostGuard } from "../../src/mcp/http/guards.ts";
import { createWeb } from "../../src/mcp/http/listen.ts";
import { eventually } from "../support/waiting.ts";
import { callOf, INITIALIZE, openSession, PING, POST_HEADERS, post, serve, tool } from "./fixture.ts";

const serveHttp = (env = {}, tools = []) => serve(tools, { MCP_TRANSPORT: "http", ...env });
const TOKEN = { MCP_AUTH_TOKEN: "the-token" };
const BEARER = { authorization: "Bearer the-token" };

/** `fetch` would not send a Host of our choosing, nor a body in pieces. */
async function statusOf(url, headers, pieces = [JSON.stringify(INITIALIZE)]) {
  const sending = request(url, { method: "POST", headers: { ...POST_HEADERS, ...headers }, agent: false });
  for (const piece of pieces) sending.write(piece);
  const [response] = await once(sending.end(), "response");
  return response.resume().statusCode;
}

describe("replies", () => {
  test("are plain JSON unless progress is asked for", async () => {
    const { url } = await serveHttp({}, [tool("work")]);
    const session = await openSession(url);
    const plain = await post(url, callOf("work"), session);
    expect(await plain.json()).toMatchObject({ id: 1, result: { content: [{ text: "done" }] } });
    const streamed = await post(url, callOf("work", { _meta: { progressToken: 1 } }), session);
    expect(streamed.headers.get("content-type")).toBe("text/event-stream");
    expect(await streamed.text()).toContain('"text":"done"');
  });

  test("to a batch come as a batch", async () => {
    const { url } = await serveHttp();
    const response = await post(url, [PING, { ...PING, id: 2 }], await openSession(url));
    expect((await response.json()).map(({ id }) => id)).toEqual([1, 2]);
  });

  test("to a malformed request name the fault", async () => {
    const { url } = await serveHttp();
    expect(await statusOf(url, {}, ["{"])).toBe(400);
    expect(await statusOf(url, {}, ["null"])).toBe(400);
    expect(await statusOf(url, { "content-type": "text/plain" })).toBe(415);
    expect((await fetch(url, { method: "PUT" })).status).toBe(405);
    expect((await fetch(new URL("/other", url))).status).toBe(404);
  });
});

describe("guards", () => {
  test("a token is needed for the endpoint, and not for /health", async () => {
    const { url, stderr } = await serveHttp(TOKEN);
    for (const authorization of ["", "Bearer the-toke", "Bearer the-token2", "Basic the-token", "the-token"]) {
      const response = await post(url, INITIALIZE, { authorization });
      expect([response.status, await response.json()]).toEqual([401, { error: "unauthorized" }]);
    }
    expect((await post(url, INITIALIZE, { authorization: "bearer the-token" })).status).toBe(200);
    expect(await (await fetch(new URL("/health", url))).json()).toMatchObject({ status: "ok" });
    expect(stderr()).not.toContain("the-token");
  });

  test.each([
    { MCP_HTTP_HOST: "0.0.0.0" },
    { MCP_HTTP_HOST: "::" },
    { MCP_PUBLIC_URL: "https://mcp.example.com" },
    { MCP_ALLOWED_HOSTS: "mcp.example.com" },
  ])("%j does not start without a token", (env) => expect(serveHttp(env)).rejects.toThrow("Set MCP_AUTH_TOKEN"));

  test("a foreign Host or Origin is refused", async () => {
    const { url } = await serveHttp({
      ...TOKEN,
      MCP_PUBLIC_URL: "https://mcp.example.com",
      MCP_ALLOWED_HOSTS: "alias.example.com:8443",
    });
    const status = (headers) => statusOf(url, { ...BEARER, ...headers });
    for (const host of ["localhost:1234", "MCP.example.com", "alias.example.com"])
      expect(await status({ host })).toBe(200);
    for (const host of ["other.example", "localhost.other.example", "nas"]) expect(await status({ host })).toBe(403);
    for (const origin of ["http://localhost:6274", "https://mcp.example.com"])
      expect(await status({ origin })).toBe(200);
    for (const origin of ["https://other.example", "null"]) expect(await status({ origin })).toBe(403);
  });

  test("on a network address, its private names are served too", async () => {
    const web = createWeb()
      .use(hostGuard({ host: "0.0.0.0", allowedHosts: [] }))
      .get("/", ({ text }) => text("in"));
    const status = async (host) => (await web.request(`http://${host}/`)).status;
    for (const host of ["192.0.2.7:8765", "[2001:db8::1]", "homebox-mcp", "nas.local"])
      expect(await status(host)).toBe(200);
    expect(await status("other.example")).toBe(403);
  });

  test("only an origin named in the settings gets CORS headers", async () => {
    const { url } = await serveHttp({ ...TOKEN, MCP_ALLOWED_ORIGINS: "https://chat.example.com/" });
    const shared = async (origin) => {
      const response = await fetch(url, {
        method: "OPTIONS",
        headers: { origin, "access-control-request-method": "POST" },
      });
      return response.headers.get("access-control-allow-origin");
    };
    expect(await shared("https://chat.example.com")).toBe("https://chat.example.com");
    expect(await shared("http://localhost:3000")).toBeNull();
    const response = await post(url, INITIALIZE, { ...BEARER, origin: "https://chat.example.com" });
    expect(response.headers.get("access-control-expose-headers")).toContain("mcp-session-id");
  });

  test("a body over the limit is refused, whether or not it declares its length", async () => {
    const { url } = await serveHttp({ MCP_HTTP_BODY_LIMIT_BYTES: "1000" });
    expect((await post(url, { ...INITIALIZE, padding: "x".repeat(1000) })).status).toBe(413);
    expect(await statusOf(url, {}, [" ".repeat(900), JSON.stringify(INITIALIZE)])).toBe(413);
    expect(await statusOf(url, {}, [" ".repeat(100), JSON.stringify(INITIALIZE)])).toBe(200);
  });
});

describe("sessions", () => {
  const ping = async (url, session) => (await post(url, PING, session)).status;

  test("a missing or unknown one gets the usual error", async () => {
    const { url } = await serveHttp();
    const code = async (response) => [response.status, (await response.json()).error.code];
    expect(await code(await post(url, PING))).toEqual([400, -32000]);
    expect(await code(await post(url, PING, { "mcp-session-id": "unknown" }))).toEqual([404, -32001]);
  });

  test("deleting one ends it and its stream", async () => {
    const { url } = await serveHttp();
    const session = await openSession(url);
    const stream = await fetch(url, { headers: { ...session, accept: "text/event-stream" } });
    expect((await fetch(url, { method: "DELETE", headers: session })).status).toBe(200);
    expect(await stream.text()).toBe("");
    expect(await ping(url, session)).toBe(404);
  });

  test("an idle one expires, but not one that is used or is listening", async () => {
    const { url } = await serveHttp({ MCP_SESSION_IDLE_SECONDS: "600" });
    const idle = await openSession(url);
    const used = await openSession(url);
    const listening = await openSession(url);
    await fetch(url, { headers: { ...listening, accept: "text/event-stream" } });
    onTestFinished(() => void vi.useRealTimers());
    vi.setSystemTime(Date.now() + 400_000);
    await ping(url, used);
    vi.setSystemTime(Date.now() + 400_000);
    expect([await ping(url, idle), await ping(url, used), await ping(url, listening)]).toEqual([404, 200, 200]);
  });

  test("past the cap, the least recently used goes", async () => {
    const { url } = await serveHttp({ MCP_MAX_SESSIONS: "2" });
    const first = await openSession(url);
    const second = await openSession(url);
    await ping(url, first);
    const third = await openSession(url);
    expect([await ping(url, first), await ping(url, second), await ping(url, third)]).toEqual([200, 404, 200]);
  });

  test("one cannot cancel another's call", async () => {
    const gate = new EventEmitter();
    const slow = vi.fn((_, { signal }) => once(gate, "open", { signal }).then(() => "finished"));
    const { url } = await serveHttp({}, [tool("slow", slow)]);
    const mine = await openSession(url);
    const other = await openSession(url);
    const call = post(url, callOf("slow"), mine);
    await eventually(() => expect(slow).toHaveBeenCalled());
    await post(url, { jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: 1 } }, other);
    await ping(url, other);
    gate.emit("open");
    expect(await (await call).text()).toContain("finished");
  });
});

describe("addresses", () => {
  test.each(["https://example.com/home/box/", "https://example.com/home/box/rpc"])(
    "%s is served with and without its sub-path",
    async (publicUrl) => {
      const { url } = await serveHttp({ ...TOKEN, MCP_PUBLIC_URL: publicUrl, MCP_HTTP_PATH: "rpc/" });
      for (const path of ["/rpc", "/rpc/", "/home/box/rpc"])
        expect((await post(new URL(path, url), INITIALIZE, BEARER)).status).toBe(200);
      expect((await fetch(new URL("/home/box/health", url))).status).toBe(200);
    },
  );

  test("auto takes a free port from 7000 up, and a taken port is named", async () => {
    const portOf = async () => Number(new URL((await serveHttp({ MCP_HTTP_PORT: "auto" })).url).port);
    const first = await portOf();
    const second = await portOf();
    expect(first).toBeGreaterThanOrEqual(7000);
    expect(second).not.toBe(first);
    expect(second).toBeLessThan(8000);
    await expect(serveHttp({ MCP_HTTP_PORT: String(first) })).rejects.toThrow(`port ${first}: it is in use`);
  });
});
