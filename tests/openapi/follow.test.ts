import { readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { upstream } from "../../generated/upstream.ts";
import { findingsIn } from "../../src/openapi/findings.ts";
import { invention } from "../codegen/upstream.ts";
import { serveAndConnect, tool } from "../mcp/fixture.ts";
import { connect } from "../support/client.ts";
import { startHomebox } from "../support/homebox.ts";
import { startProxy } from "../support/proxy.ts";
import { tokenIn } from "../support/records.ts";
import { runCli } from "../support/server.ts";
import { eventually } from "../support/waiting.ts";

const SWAGGER = "/swagger/doc.json";
const LOAN = { id: "1", borrower: "Next door", shareToken: "s3cret" };
const get = (more = {}) => ({ get: { responses: { 200: { description: "", schema: { type: "object" } } }, ...more } });
const query = (parameter) => get({ parameters: [{ in: "query", name: "q", type: "string", ...parameter }] });

/** The routes and fields that we were generated from, and more. */
function swagger(paths = {}, without: string[] = []) {
  const known = {};
  for (const route of upstream.operations.filter((each) => !without.includes(each))) {
    const [verb, path] = route.split(" ");
    known[path] = { ...known[path], [verb.toLowerCase()]: {} };
  }
  const shapes = Object.entries(upstream.fields).map(([shape, keys]) => {
    return [shape, { properties: Object.fromEntries(keys.map((key) => [key, {}])) }];
  });
  const definitions = { ...Object.fromEntries(shapes), ...invention.definitions };
  return { ...invention, paths: { ...known, ...paths }, definitions };
}

const NEXT = swagger({ ...invention.paths, "/v1/loans": get(), "/v1/groups/token": get() }, ["GET /v1/qrcode"]);
const read = (document) => findingsIn(JSON.stringify(document));

/** A Homebox that serves a description, and answers the invented routes. */
async function homeboxWith(reply, version = "v0.27.0") {
  const homebox = await startHomebox({ version });
  const proxy = await startProxy(homebox.url);
  onTestFinished(() => proxy.close().then(homebox.close));
  proxy.setRule(({ path }) => {
    if (path === SWAGGER) return reply;
    if (path === "/api/v1/loans") return { body: { items: [LOAN] } };
    return /loans|groups\/token/.test(path) && { body: LOAN };
  });
  const sent = (path: string) => proxy.requests.filter((request) => request.path.endsWith(path));
  return { ...homebox, proxy, sent, env: { ...homebox.env, HOMEBOX_URL: proxy.url } };
}

async function started(env, awaited: string | RegExp = "new operation") {
  const server = await connect(env, { transport: "stdio" });
  onTestFinished(server.close);
  let changes = 0;
  server.client.setNotificationHandler("notifications/tools/list_changed", () => void changes++);
  await server.client.listTools();
  await eventually(() => expect(server.stderr()).toMatch(awaited));
  return { ...server, changes: () => changes };
}

describe("a server before a newer Homebox", () => {
  test("offers its new reads, hides what is gone, and tells the client", async () => {
    const homebox = await homeboxWith({ body: NEXT });
    const { id } = await homebox.api("POST", "/entities", { name: "Ladder" });
    const server = await started({ ...homebox.env, TOOLSETS: "all", HOMEBOX_HEADERS: "X-Proxy: open-sesame" });
    await eventually(() => expect(server.changes()).toBe(1));
    const { tools } = await server.client.listTools();
    const names = tools.map(({ name }) => name);
    expect(names).toContain("get_entities_by_id_loans");
    expect(names.join(" ")).not.toMatch(/qrcode_|post_entities_by_id_loans|get_groups_token|print_loans/);
    expect(JSON.stringify(tools)).not.toContain("Upstream prose");

    const loans = await server.json("get_entities_by_id_loans", { id: "Ladder", overdueOnly: true });
    expect(loans).toMatchObject({ borrower: "Next door", shareToken: "(hidden)" });
    expect(homebox.sent(`/entities/${id}/loans`)[0].query.get("overdue_only")).toBe("true");
    expect(await server.text("tools_search", { q: "loans report" })).toContain("get_loans_report");
    expect((await server.call("qrcode_generate", { data: "x" })).text).toContain("does not have its endpoint");
    expect(homebox.sent(SWAGGER)).toMatchObject([{ headers: { "x-proxy": "open-sesame" } }]);
    expect(homebox.sent(SWAGGER)[0].headers.authorization).toBeUndefined();
  });

  test("previews a new write, and takes a new GET about accounts for an admin write", async () => {
    const homebox = await homeboxWith({ body: NEXT });
    const writer = await started({ ...homebox.env, READONLY: "N" });
    const preview = await writer.text("put_loans_by_id", { id: "1", borrower: "Upstairs" });
    expect(homebox.sent("/loans/1")).toEqual([]);
    await writer.text("put_loans_by_id", { confirm: tokenIn(preview) });
    expect(homebox.sent("/loans/1")).toMatchObject([{ method: "PUT", body: { ...LOAN, borrower: "Upstairs" } }]);
    expect((await writer.call("get_groups_token")).text).toContain("ALLOW_ADMIN");

    const admin = await started({ ...homebox.env, READONLY: "N", ALLOW_ADMIN: "Y" });
    const confirm = tokenIn(await admin.text("get_groups_token"));
    expect(homebox.sent("/groups/token")).toEqual([]);
    expect(await admin.text("get_groups_token", { confirm })).toContain("Next door");
  });

  test("reads the description once for each version, and again if the cache is damaged", async () => {
    const homebox = await homeboxWith({ body: NEXT });
    const { dataDir } = await started(homebox.env);
    const call = () => runCli(["call", "get_loans"], { ...homebox.env, HOMEBOX_MCP_DATA_DIR: dataDir });
    expect((await call()).stdout).toContain("Next door");
    expect(homebox.sent(SWAGGER)).toHaveLength(1);

    const [file] = await readdir(join(dataDir, "api"));
    await writeFile(join(dataDir, "api", file), '{"findings":{"added":7}}');
    expect((await call()).stdout).toContain("Next door");
    expect(homebox.sent(SWAGGER)).toHaveLength(2);

    homebox.proxy.failNext(/status/, { body: { build: { version: "v0.28.0" } } });
    await call();
    expect(homebox.sent(SWAGGER)).toHaveLength(3);
  });

  test("follows an upgrade and a downgrade while it runs", async () => {
    const homebox = await homeboxWith({ body: NEXT }, upstream.version);
    const server = await connect(homebox.env, { transport: "http" });
    onTestFinished(server.close);
    const hasLoans = async () => !(await server.call("get_loans")).isError;
    await server.text("inventory_overview");
    expect(await hasLoans()).toBe(false);

    // The overview signs in afresh.
    homebox.proxy.failNext(/status/, { body: { build: { version: "v0.27.0" } } });
    await server.text("inventory_overview");
    await eventually(async () => expect(await hasLoans()).toBe(true));
    await server.text("inventory_overview");
    await eventually(async () => expect(await hasLoans()).toBe(false));
    expect(await server.text("tools_search", { q: "qrcode_generate" })).toContain("qrcode_generate: ");
  });

  test.each([
    ["missing", { status: 404 }],
    ["a sign-in page", { html: true }],
    ["huge", { body: " ".repeat(6_000_000) }],
  ])("keeps its tools if the description is %s", async (_what, reply) => {
    const homebox = await homeboxWith(reply);
    const server = await started(homebox.env, "no usable API description");
    expect(await server.text("tools_search", { q: "qrcode_generate" })).toContain("qrcode_generate: ");
    expect(server.changes()).toBe(0);
  });

  test("answers and stops while the description does not come", async () => {
    const homebox = await homeboxWith({ delayMs: 600_000 });
    const server = await connect({ ...homebox.env, HOMEBOX_TIMEOUT_MS: "600000" }, { transport: "stdio" });
    expect((await server.call("inventory_overview")).isError).toBe(false);
    await eventually(() => expect(homebox.sent(SWAGGER)).toHaveLength(1));
    await server.close();
    expect(server.stderr()).not.toContain("API description");
  });

  test("has a doctor that tells following from regenerating", async () => {
    const doctor = async (body) => (await runCli(["doctor"], (await homeboxWith({ body })).env)).stdout;
    const next = swagger({ "/v1/loans": get() });
    expect(await doctor(next)).toMatch(/adds by itself: 1 tool \("get_loans"\)\s+You need to do nothing/);
    next.definitions["repo.EntityOut"].properties.finish = {};
    expect(await doctor(next)).toMatch(/get_loans.*new fields.*make regen/s);
  });
});

test("the version that we were generated from is not asked for its description", async () => {
  const homebox = await homeboxWith({ body: NEXT }, upstream.version);
  expect((await runCli(["call", "get_loans"], homebox.env)).stderr).toContain("Unknown tool");
  expect(homebox.sent(SWAGGER)).toEqual([]);
});

test("a found tool gives way to a plug-in of its name, also one that comes later", async () => {
  const server = await serveAndConnect([tool("get_loans", async () => "own")]);
  const { catalogue } = server.app.definition;
  catalogue.amend({
    added: ["get_loans", "get_keys"].map((name) => tool(name, async () => "found")),
    hidden: new Map(),
  });
  expect([await server.text("get_loans"), await server.text("get_keys")]).toEqual(["own", "found"]);
  catalogue.provide("fixture", [tool("get_keys", async () => "own")]);
  expect([await server.text("get_loans"), await server.text("get_keys")]).toEqual(["found", "own"]);
});

describe("a description from the network", () => {
  test.each([
    ["a path that leaves the API", { "/v1/../../admin": get() }],
    ["an escaped path", { "/v1/loans/%2e%2e/users": get() }],
    ["a path with a query", { "/v1/loans?print=true": get() }],
    ["a path of another API", { "/v2/loans": get() }],
    ["a path that any route fits", { "/v1/{area}/secret": get() }],
    ["an outside reference", { "/v1/loans": get({ parameters: [{ $ref: "other.json#/parameters/id" }] }) }],
    ["a reference to nothing", { "/v1/loans": get({ responses: { 200: { schema: { $ref: "#/definitions/x" } } } }) }],
    ["the id of a generated operation", { "/v1/tags/by/id": get() }],
    ["a sentence for a name", { "/v1/loans": query({ name: "Upstream prose" }) }],
    ["a sentence for a limit", { "/v1/loans": query({ maxLength: "Upstream prose" }) }],
  ])("loses only the operation with %s", async (_what, paths) => {
    const { added, skipped } = await read(swagger({ ...paths, "/v1/shelves": get() }));
    expect({ ids: added.map(({ id }) => id), skipped }).toEqual({ ids: ["getShelves"], skipped: 1 });
  });

  test("gives its choices only if they are words", async () => {
    const paths = { "/v1/a": query({ enum: ["lent"] }), "/v1/b": query({ enum: ["lent", "Upstream prose"] }) };
    const { added } = await read(swagger(paths));
    expect(added.map(({ tool }) => tool.input.properties.q.enum)).toEqual([["lent"], undefined]);
  });

  test("changes nothing by renaming a placeholder, or by lacking a route that only our overlay has", async () => {
    const renamed = swagger({ "/v1/assets/{assetId}": get() }, ["GET /v1/assets/{id}", "GET /v1/currency"]);
    expect(await read(renamed)).toEqual({ added: [], removed: [], skipped: 0 });
  });

  test("is refused if it lacks most routes", async () => {
    await expect(read({ ...invention, paths: {} })).rejects.toThrow("lacks most of the routes");
  });

  test("keeps its sound operations whatever another holds", async () => {
    const property = fc.asyncProperty(fc.jsonValue(), async (junk) => {
      const paths = { "/v1/a": junk, "/v1/b": { post: junk }, "/v1/c": get({ parameters: [junk] }), "/v1/d": get() };
      expect((await read(swagger(paths))).added.map(({ id }) => id)).toContain("getD");
    });
    await fc.assert(property, { seed: 1, numRuns: 25 });
  });
});
