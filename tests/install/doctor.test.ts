import { chmod, mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { upstream } from "../../generated/upstream.ts";
import { openVault } from "../../src/auth/vault.ts";
import type { Env } from "../../src/base/env.ts";
import { startHomebox, type TestHomebox } from "../support/homebox.ts";
import { type Fault, startProxy, type TestProxy } from "../support/proxy.ts";
import { runCli, spawnCli } from "../support/server.ts";

let homebox: TestHomebox;
let proxy: TestProxy;
beforeAll(async () => {
  homebox = await startHomebox({ standIn: true });
  proxy = await startProxy(homebox.url);
});
beforeEach(() => {
  proxy.requests.length = 0;
  proxy.refuseWebSocket(false);
  serveDescription(description());
});
afterAll(() => Promise.all([proxy.close(), homebox.close()]));

/** A swagger file with just the operations and fields that the client was generated from. */
function description() {
  const paths: Record<string, Record<string, object>> = {};
  for (const [verb, path] of upstream.operations.map((operation) => operation.split(" "))) {
    paths[path] = { ...paths[path], [verb.toLowerCase()]: {} };
  }
  const shapes = Object.entries(upstream.fields).map(([shape, keys]) => {
    return [shape, { properties: Object.fromEntries(keys.map((key) => [key, {}])) }];
  });
  return { paths, definitions: Object.fromEntries(shapes) };
}

function serveDescription(body: object) {
  proxy.setRule(({ path }) => path === "/swagger/doc.json" && { status: 200, body });
}

async function scratchFolder() {
  const folder = await mkdtemp(join(tmpdir(), "homebox-mcp-doctor-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  return folder;
}

/** Runs the command, and gives each finding as `level text` by its subject. */
async function doctor(env: Env = {}) {
  const settings = { HOMEBOX_URL: proxy.url, HOMEBOX_API_KEY: homebox.apiKey, ...env };
  const { code, stdout, stderr } = await runCli(["doctor"], settings);
  expect(stdout + stderr).not.toMatch(new RegExp(`${homebox.apiKey}|s3cret`));
  const rows = [...stdout.matchAll(/^(ok|warn|FAIL|skip) +(.+?) {2,}(.*(?:\n +.*)*)/gm)];
  const findings = rows.map(([, level, subject, text]) => [subject, `${level} ${text.replace(/\s+/g, " ")}`]);
  return { code, stdout, ...Object.fromEntries(findings) };
}

test("a sound setup passes every check, and nothing is written", async () => {
  const dataDir = await scratchFolder();
  const { code, stdout, ...findings } = await doctor({ READONLY: "N", HOMEBOX_MCP_DATA_DIR: dataDir });
  expect(Object.keys(findings).join()).toBe(
    "Settings,Address,Version,API,Key,Collection,WebSocket,Data folder,Pictures",
  );
  expect(Object.values(findings).filter((finding) => !`${finding}`.startsWith("ok "))).toEqual([]);
  expect({ code, stdout }).toEqual({ code: 0, stdout: expect.stringMatching(/All is well.\n$/) });
  expect(proxy.requests.filter(({ method }) => method !== "GET")).toEqual([]);
  expect(await readdir(dataDir)).toEqual([]);
});

test.each<[Env, string, RegExp]>([
  [{ READONLY: "maybe" }, "Settings", /READONLY must be Y or N/],
  [{ TOOLSETS: "lables" }, "Settings", /names no group/],
  [{ MCP_TRANSPORT: "http", MCP_HTTP_PORT: "99999" }, "Settings", /MCP_HTTP_PORT/],
  [{ MCP_TRANSPORT: "http", MCP_HTTP_HOST: "0.0.0.0" }, "Settings", /Set MCP_AUTH_TOKEN/],
  [{ MCP_TRANSPORT: "http", MCP_OAUTH: "Y" }, "Settings", /needs MCP_PUBLIC_URL/],
  [{ MCP_TRANSPORT: "http", MCP_OAUTH: "Y", MCP_PUBLIC_URL: "http://mcp.example.com" }, "Settings", /https:/],
  [{ HOMEBOX_URL: "ftp://box.test" }, "Address", /should look like http/],
  [{ HOMEBOX_API_KEY: "" }, "Key", /Set HOMEBOX_API_KEY/],
  [{ HOMEBOX_API_KEY: "hb_s3cret" }, "Key", /make a new one under Profile/],
  [{ HOMEBOX_COLLECTION: "Cabin" }, "Collection", /Set HOMEBOX_COLLECTION.* to one of: "Owner/],
  [{ HOMEBOX_MCP_FILE_ROOTS: "/no/such/folder" }, "File roots", /ENOENT.*Make the folder/],
])("%j fails as %s, with its fix", async (env, subject, fix) => {
  const found = await doctor(env);
  expect(found).toMatchObject({ code: 1, stdout: expect.stringContaining("1 problem to fix") });
  expect(found[subject]).toMatch(/^FAIL /);
  expect(found[subject]).toMatch(fix);
});

test("stored sign-ins that cannot be decrypted are found, and no new key is made beside them", async () => {
  const dataDir = await scratchFolder();
  await (await openVault(join(dataDir, "oauth"), "s3cret")).save({});
  const env = {
    MCP_TRANSPORT: "http",
    MCP_OAUTH: "Y",
    MCP_PUBLIC_URL: "https://mcp.example.com",
    HOMEBOX_MCP_DATA_DIR: dataDir,
  };
  expect((await doctor(env)).Settings).toMatch(/^FAIL .*Set MCP_OAUTH_SECRET/);
  expect(await readdir(join(dataDir, "oauth"))).toEqual(["grants.json"]);
  expect((await doctor({ ...env, MCP_OAUTH_SECRET: "s3cret" })).Settings).toMatch(/^ok http/);
});

test.each<[Fault, RegExp]>([
  [{ html: true }, /a web page instead of Homebox's API/],
  [{ status: 302, headers: { location: "/login" } }, /redirects to \/login/],
  [{ status: 401, html: true }, /HOMEBOX_HEADERS/],
  [{ status: 502, html: true }, /not working.*HOMEBOX_URL/],
  [{ cut: "before" }, /Check that it is running/],
])("an address that answers %j is not sent the key", async (fault, fix) => {
  proxy.setRule(() => fault);
  expect(await doctor()).toMatchObject({
    code: 1,
    Address: expect.stringMatching(fix),
    "Data folder": expect.stringMatching(/^ok/),
  });
  expect(proxy.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
});

test("https to a plain port says to use http", async () => {
  expect((await doctor({ HOMEBOX_URL: proxy.url.replace("http", "https") })).Address).toContain("with http://");
});

test("an old Homebox must be upgraded", async () => {
  const old = await startHomebox({ version: "v0.25.0" });
  onTestFinished(old.close);
  expect(await doctor(old.env)).toMatchObject({ code: 1, Version: expect.stringMatching(/^FAIL .*v0.25.0.*Upgrade/) });
});

test("a wrong password is tried once", async () => {
  const found = await doctor({ HOMEBOX_API_KEY: "", HOMEBOX_USERNAME: homebox.username, HOMEBOX_PASSWORD: "s3cret" });
  expect(found.Password).toMatch(/^FAIL .*HOMEBOX_PASSWORD/);
  expect(proxy.requests.filter(({ path }) => path.endsWith("/login"))).toHaveLength(1);
});

test("a server that people sign in to needs no key of its own", async () => {
  const env = { HOMEBOX_API_KEY: "", MCP_TRANSPORT: "http", MCP_OAUTH: "Y", MCP_PUBLIC_URL: "https://example.com" };
  expect(await doctor(env)).toMatchObject({ code: 0, Key: expect.stringMatching(/^skip/) });
});

test("PostgreSQL west of UTC is named as the cause of early dates", async () => {
  const west = await startHomebox({ database: "postgres", utcOffsetHours: -8 });
  onTestFinished(west.close);
  expect(await doctor(west.env)).toMatchObject({ code: 0, Dates: expect.stringMatching(/^warn .*PostgreSQL.*TZ=UTC/) });
});

test("a proxy that drops WebSockets is a warning", async () => {
  proxy.refuseWebSocket();
  const stdout = expect.stringContaining("Ready, with 1 warning");
  expect(await doctor()).toMatchObject({ code: 0, stdout, WebSocket: expect.stringMatching(/^warn .*Upgrade/) });
});

test("a changed API is named by operation and field", async () => {
  const changed = description();
  changed.paths["/v1/loans"] = { get: {} };
  delete changed.definitions["repo.EntityOut"].properties.notes;
  serveDescription(changed);
  const { API } = await doctor({ HOMEBOX_HEADERS: "X-Proxy: s3cret" });
  expect(API).toMatch(
    /^warn .*Missing: 1 field \("repo.EntityOut.notes"\) New: 1 operation \("GET \/v1\/loans"\).*regen/,
  );
  expect(proxy.requests.filter(({ headers }) => headers["x-proxy"] !== "s3cret")).toEqual([]);
});

test("a hidden swagger file is no fault", async () => {
  proxy.setRule(({ path }) => path.startsWith("/swagger") && { html: true });
  expect(await doctor()).toMatchObject({ code: 0, API: expect.stringMatching(/^skip/) });
});

test("a data folder that is open to others, or cannot be made", async () => {
  const folder = await scratchFolder();
  await chmod(folder, 0o755);
  expect((await doctor({ HOMEBOX_MCP_DATA_DIR: folder }))["Data folder"]).toMatch(/^warn .*chmod 700/);
  await writeFile(join(folder, "file"), "");
  const found = await doctor({ HOMEBOX_MCP_DATA_DIR: join(folder, "file") });
  expect(found).toMatchObject({ code: 1, "Data folder": expect.stringMatching(/^FAIL .*HOMEBOX_MCP_DATA_DIR/) });
});

test("Ctrl-C stops a wait for Homebox", async () => {
  proxy.setRule(() => new Promise(() => {}));
  const { child, exited, tidy, stderr } = await spawnCli(["doctor"], { HOMEBOX_URL: proxy.url });
  onTestFinished(tidy);
  child.stdout.resume();
  await vi.waitUntil(() => proxy.requests.length > 0, 30_000);
  child.kill("SIGINT");
  expect({ code: await exited, stderr: stderr() }).toEqual({ code: 1, stderr: expect.stringContaining("Stopped") });
});

test("each plug-in is loaded, and a broken one is named", async () => {
  const folder = await scratchFolder();
  const env = { HOMEBOX_MCP_TOOLS_DIR: folder };
  const tool = 'export default { name: "greet", description: "Greet.", readOnly: true, handler: () => "hello" };';
  await writeFile(join(folder, "greet.mjs"), tool);
  expect(await doctor(env)).toMatchObject({ code: 0, "Plug-in": "ok greet.mjs provides greet" });
  await writeFile(join(folder, "typo.mjs"), "export default {");
  expect(await doctor(env)).toMatchObject({ code: 1, "Plug-in": expect.stringMatching(/^FAIL typo.mjs: .*Correct/) });
});

test.each(["tools", "/no/such/folder"])("a plug-in folder of %s fails", async (folder) => {
  const finding = expect.stringMatching(/^FAIL .*HOMEBOX_MCP_TOOLS_DIR/);
  expect(await doctor({ HOMEBOX_MCP_TOOLS_DIR: folder })).toMatchObject({ code: 1, "Plug-in": finding });
});
