import { expect, onTestFinished, test } from "vitest";
import { connect } from "../support/client.ts";
import { startHomebox } from "../support/homebox.ts";
import { named, session } from "../support/session.ts";

async function standIn(options = {}) {
  const homebox = await startHomebox({ standIn: true, ...options });
  onTestFinished(homebox.close);
  return homebox;
}

async function overview(env: Record<string, string>) {
  const server = await connect(env);
  onTestFinished(server.close);
  return server.call("inventory_overview");
}

const failure = (cause: string) => ({ isError: true, text: expect.stringContaining(cause) });

test.each(["/", "/api", "/api/v1/", "/home"])("an address ending in %s works", async (ending) => {
  const { env, url } = await standIn();
  expect((await overview({ ...env, HOMEBOX_URL: url + ending })).text).toMatch(/^0 items/);
});

test("a wrong path, a dead port and a bad address are each explained", async () => {
  const { env, url } = await standIn();
  expect(await overview({ ...env, HOMEBOX_URL: `${url}/wrong` })).toMatchObject(failure("a web page"));
  expect(await overview({ ...env, HOMEBOX_URL: "ftp://127.0.0.1" })).toMatchObject(failure("not a web address"));
  const { proxy, settings } = await session();
  await proxy.down();
  expect(await overview(settings)).toMatchObject(failure("ECONNREFUSED"));
});

test("a Homebox before v0.26 is named as the cause, and a nightly is let through", async () => {
  expect(await overview((await standIn({ version: "v0.25.0" })).env)).toMatchObject(failure("needs v0.26 or later"));
  expect((await overview((await standIn({ version: "nightly" })).env)).isError).toBe(false);
});

test("a refused or missing key is explained without being shown", async () => {
  const { url } = await standIn();
  const refused = await overview({ HOMEBOX_URL: url, HOMEBOX_API_KEY: "hb_wrong-secret" });
  expect(refused).toMatchObject(failure("refused the API key"));
  expect(refused.text).not.toContain("wrong-secret");
  expect(await overview({ HOMEBOX_URL: url })).toMatchObject(failure("Set HOMEBOX_API_KEY"));
});

test.each([
  ["drops the header", { body: { error: "authorization header or query is required" } }],
  ["wants its own login", { html: true }],
])("a proxy that %s is named as the cause of a 401", async (_, reply) => {
  const { call, proxy } = await session();
  proxy.setRule(({ path }) => path.endsWith("/notifiers") && { status: 401, ...reply });
  expect((await call("notifiers_list")).text).toMatch(/proxy.*Authorization/);
});

test("a password logs in once, and again after a 401", async () => {
  const { homebox, proxy } = await session();
  const { text, close } = await connect({
    HOMEBOX_URL: proxy.url,
    HOMEBOX_USERNAME: homebox.username,
    HOMEBOX_PASSWORD: homebox.password,
  });
  onTestFinished(close);
  const logins = () => proxy.requests.filter(({ path }) => path.endsWith("/login")).length;
  await Promise.all([text("tags_list"), text("tags_list"), text("inventory_overview")]);
  expect(logins()).toBe(1);
  proxy.failNext(/GET .*notifiers/, { status: 401 });
  expect(await text("notifiers_list")).toBe("[]");
  expect(logins()).toBe(2);
});

test("a wrong password is not tried until Homebox locks the owner out", async () => {
  const { homebox, proxy } = await session({ standIn: true });
  const { call, close } = await connect({
    HOMEBOX_URL: proxy.url,
    HOMEBOX_USERNAME: homebox.username,
    HOMEBOX_PASSWORD: "wrong",
  });
  onTestFinished(close);
  for (let count = 0; count < 8; count++)
    expect(await call("tags_list")).toMatchObject(failure("refused the user name or password"));
  expect(proxy.requests.filter(({ path }) => path.endsWith("/login"))).toHaveLength(1);
});

test("with single sign-on only, a password is explained, and a key is never refreshed or logged out", async () => {
  const { homebox, proxy, text } = await session({ localLogin: false });
  expect(
    await overview({
      HOMEBOX_URL: homebox.url,
      HOMEBOX_USERNAME: homebox.username,
      HOMEBOX_PASSWORD: homebox.password,
    }),
  ).toMatchObject(failure("single sign-on"));
  await text("inventory_overview");
  expect(proxy.requests.filter(({ path }) => /login|logout|refresh/.test(path))).toEqual([]);
});

test("a read is tried again after a 503 but not a 500, and a write never", async () => {
  const { text, call, proxy, writes } = await session();
  await text("inventory_overview");
  proxy.failNext(/GET .*notifiers/, { status: 503 });
  expect(await text("notifiers_list")).toBe("[]");
  proxy.failNext(/GET .*notifiers/, { status: 500 });
  expect(await call("notifiers_list")).toMatchObject(failure("Homebox API error 500"));
  proxy.failNext(/POST .*tags/, { status: 503 });
  expect((await call("tags_create", { name: "Once" })).isError).toBe(true);
  expect(writes()).toHaveLength(1);
});

test("a stalled reply times out, and a redirect is not followed", async () => {
  const { text, call, proxy } = await session({}, { HOMEBOX_TIMEOUT_MS: "1500" });
  await text("inventory_overview");
  proxy.failNext(/notifiers/, { delayMs: 20_000 });
  expect(await call("notifiers_list")).toMatchObject(failure("no answer within 1.5 s"));
  proxy.failNext(/notifiers/, { status: 302, headers: { location: `${proxy.url}/sign-in?secret=1` } });
  expect(await call("notifiers_list")).toMatchObject(failure(`redirects to ${proxy.url}/sign-in.`));
  expect(proxy.requests.some(({ path }) => path === "/sign-in")).toBe(false);
});

test("the chosen collection is named on every request, and the others are listed", async () => {
  const { api, proxy, settings } = await session();
  const cabin = await api("POST", "/groups", { name: "Cabin" });
  const { text, close } = await connect({ ...settings, HOMEBOX_COLLECTION: "cabin" });
  onTestFinished(close);
  expect(await text("inventory_overview")).toMatch(/Collection "Cabin" \(others: "Owner's Home"\)/);
  await text("items_add", { items: [{ name: "Paddle", parent: "Dock" }] });
  expect((await api("GET", "/entities", undefined, { "x-tenant": cabin.id })).items).toMatchObject([
    { name: "Paddle", parent: { name: "Dock" } },
  ]);
  expect((await api("GET", "/entities")).total).toBe(0);
  expect(proxy.requests.filter(({ path, headers }) => /entit|tags|ws/.test(path) && !headers["x-tenant"])).toEqual([]);
  expect(await overview({ ...settings, HOMEBOX_COLLECTION: "Cabn" })).toMatchObject(failure('Did you mean "Cabin"'));
});

test.each(["Pacific/Kiritimati", "Pacific/Pago_Pago"])(
  "dates stay on their day in %s, over stdio and HTTP",
  async (TZ) => {
    const { text, homebox } = await session({}, { TZ }, { transport: TZ.endsWith("Pago") ? "http" : "stdio" });
    await text("items_add", { items: [{ name: "Clock", purchaseDate: "2024-01-01", warrantyExpires: "1 year" }] });
    for (const notes of ["a", "b", "c"]) await text("items_edit", { ids: ["Clock"], set: { notes } });
    expect(await named(homebox, "Clock")).toMatchObject({ purchaseDate: "2024-01-01", warrantyExpires: "2025-01-01" });
    expect(await text("items_search", { where: "bought:2024-01-01" })).toContain("bought: 2024-01-01");
  },
);
