// No test here listens on the machine's own network: the route is made up, and loopback stands in for the home address.
import { EventEmitter } from "node:events";
import { beforeEach, expect, test, vi } from "vitest";
import { listenForLinks } from "../../src/mcp/http/link-routes.ts";
import { privateAddress } from "../../src/mcp/http/private-address.ts";
import { serveAndConnect } from "../mcp/fixture.ts";
import { session } from "../support/session.ts";
import { eventually } from "../support/waiting.ts";

const route = vi.hoisted(() => ({ address: undefined as string | undefined }));

vi.mock("node:dgram", () => ({
  createSocket() {
    const socket = new EventEmitter();
    const answer = () => (route.address ? socket.emit("connect") : socket.emit("error", new Error("ENETUNREACH")));
    return Object.assign(socket, { connect: () => setImmediate(answer), address: () => route, close() {} });
  },
}));

vi.mock("../../src/mcp/http/link-routes.ts", async (original) => {
  const real = await original<typeof import("../../src/mcp/http/link-routes.ts")>();
  const onLoopback = (table, settings) => real.listenForLinks(table, { ...settings, host: "127.0.0.1" });
  return { ...real, listenForLinks: vi.fn(onLoopback) };
});

beforeEach(() => {
  route.address = "192.168.1.20";
  vi.mocked(listenForLinks).mockClear();
});

const hostsAskedFor = () => vi.mocked(listenForLinks).mock.calls.map(([, { host }]) => host);
const urlIn = (reply: string) => new URL(/^http\S+$/m.exec(reply)?.[0] ?? "");

test("phone=true listens on the private address, for that link alone, and only while it is open", async () => {
  const { text } = await session();
  const local = urlIn(await text("items_attach"));
  const phone = urlIn(await text("items_attach", { phone: true }));
  expect(hostsAskedFor()).toEqual(["127.0.0.1", "192.168.1.20"]);
  expect((await fetch(phone, { method: "HEAD" })).status).toBe(200);
  for (const path of [local.pathname, "/", "/mcp", "/health"]) {
    expect((await fetch(new URL(path, phone))).status).toBe(404);
  }
  await fetch(phone, { method: "DELETE" });
  await eventually(() => expect(fetch(phone)).rejects.toMatchObject({ cause: { code: "ECONNREFUSED" } }));
  expect((await fetch(local, { method: "HEAD" })).status).toBe(200);
});

test.each(["10.0.0.7", "172.16.4.2"])("%s is a private address", async (address) => {
  route.address = address;
  expect(await privateAddress()).toBe(address);
});

test("phone=true is refused with no route, or a public, shared or self-assigned address", async () => {
  const { call } = await session();
  for (const address of [undefined, "198.51.100.7", "172.32.0.1", "100.64.0.9", "169.254.3.3"]) {
    route.address = address;
    const { isError, text } = await call("items_attach", { phone: true });
    expect(isError).toBe(true);
    expect(text).toContain(address ? `${address}, is not a private one` : "no route");
  }
  expect(hostsAskedFor()).toEqual([]);
});

test.each([
  [{ MCP_LINKS_HOST: "127.0.0.1" }, "change or unset MCP_LINKS_HOST"],
  [{ MCP_LINKS_URL: "https://home.example/box" }, "https://home.example/box/links/"],
])("the setting %o wins over phone=true", async (env, said) => {
  const { text } = await session({}, env);
  expect(await text("items_attach", { phone: true })).toContain(said);
  expect(hostsAskedFor()).toEqual(["127.0.0.1"]);
});

test("over HTTP, phone=true opens no listener", async () => {
  const { settings } = await session();
  const { text, url } = await serveAndConnect([], settings, { transport: "http" });
  const reply = await text("items_attach", { phone: true });
  expect(urlIn(reply).origin).toBe(new URL(url).origin);
  expect(reply).toContain("set MCP_PUBLIC_URL");
  expect(hostsAskedFor()).toEqual([]);
});
