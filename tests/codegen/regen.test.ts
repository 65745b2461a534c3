import { execFile } from "node:child_process";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { write } from "../../codegen/project.ts";
import { copyProject } from "../../codegen/trial.ts";
import { attach, callsOf } from "../support/client.ts";
import { startHomebox } from "../support/homebox.ts";
import { startProxy } from "../support/proxy.ts";
import { changeIn, tokenIn } from "../support/records.ts";
import { spawnCli } from "../support/server.ts";
import { committed, nextRelease, storingNewFields } from "./upstream.ts";

/** Each of these compiles the whole project. */
const SLOW = { timeout: 300_000 };

let project: string;
let homebox: Awaited<ReturnType<typeof startHomebox>>;
let proxy: Awaited<ReturnType<typeof startProxy>>;

function run(args: string[], env = {}) {
  const options = { cwd: project, env: { PATH: process.env.PATH, ...env } };
  return new Promise<{ ok: boolean; output: string }>((resolve) =>
    execFile(process.execPath, ["--import", "tsx", ...args], options, (error, stdout, stderr) =>
      resolve({ ok: !error, output: stdout + stderr }),
    ),
  );
}

function regenerate(description) {
  write({ "next.json": JSON.stringify(description) }, project);
  return run(["codegen/main.ts"], { SPEC: "next.json" });
}

function generatedFiles() {
  const paths = ["spec", "generated"].flatMap((folder) =>
    readdirSync(join(project, folder)).map((name) => join(folder, name)),
  );
  return Object.fromEntries(
    [...paths, "docs/tools.md"].map((path) => [path, readFileSync(join(project, path), "utf8")]),
  );
}

beforeAll(async () => {
  project = copyProject();
  homebox = await startHomebox({ standIn: true });
  proxy = await startProxy(homebox.url);
});
afterEach(() => proxy.setRule());
afterAll(async () => {
  await proxy.close();
  await homebox.close();
  rmSync(project, { recursive: true });
});

describe("a failed run names the cause and changes no file", () => {
  async function expectFailure(description, ...wanted) {
    const before = generatedFiles();
    const { ok, output } = await regenerate(description);
    expect(ok).toBe(false);
    for (const text of wanted) expect(output).toContain(text);
    expect(generatedFiles()).toEqual(before);
  }

  test("a stale overlay action", async () => {
    const description = committed();
    description.paths["/v1/qrcode"].get.parameters[0].name = "text";
    await expectFailure(description, "spec/overlay.yaml", "The QR code's text is required");
  });

  test("a stale override", async () => {
    const description = committed();
    delete description.paths["/v1/templates"];
    await expectFailure(description, "- GET /v1/templates", "overrides/operations.ts", "getTemplates, postTemplates");
  });

  test("a removed field that hand-written code uses", SLOW, async () => {
    const description = committed();
    delete description.components.schemas["repo.EntityOut"].properties.serialNumber;
    await expectFailure(description, "- repo.EntityOut.serialNumber", "'serialNumber' does not exist");
  });
});

test("new endpoints and fields work with no hand edit", SLOW, async () => {
  const description = await nextRelease();
  proxy.setRule(({ path, headers }) => {
    if (headers["x-proxy"] !== "open-sesame") return { status: 401 };
    return path === "/swagger/doc.json" && { status: 200, body: description };
  });
  const source = { HOMEBOX_URL: `${proxy.url}/api/`, HOMEBOX_HEADERS: "X-Proxy: open-sesame" };
  const { ok, output } = await run(["codegen/main.ts"], source);
  expect(ok, output).toBe(true);
  expect(output).toContain("+ GET /v1/entities/{id}/loans: (id: string, overdue_only?: boolean) -> repo.Loan[]");
  expect(output).toContain("+ repo.EntityOut.finish: string");
  expect(output).toContain("GET /entities/{id}/loans is get_entities_by_id_loans (read)");
  expect(generatedFiles()["docs/tools.md"]).toContain("| `get_entities_by_id_loans` | (read; ");
  expect(generatedFiles()["docs/tools.md"]).toMatch(/### tools_search\n.*`ha_scene`/s);
  expect(JSON.parse(generatedFiles()["spec/lock.json"]).version).toMatch(/^v0\.26/);
  expect(await run(["scripts/build.ts"])).toMatchObject({ ok: true });

  const { id } = await homebox.api("POST", "/entities", { name: "Ladder" });
  proxy.setRule(({ path }) => {
    if (path.endsWith("/loans")) return { status: 200, body: [{ borrower: "Next door", shareToken: "s3cret" }] };
    return path.endsWith("/report") && { status: 200, body: "a,b\n1,2\n", headers: { "content-type": "text/csv" } };
  });
  const server = await spawnCli(
    [],
    { ...homebox.env, HOMEBOX_URL: proxy.url },
    { entry: join(project, "dist/index.js") },
  );
  const client = await attach(server.child);
  try {
    const { text, json } = callsOf(client);
    expect(await text("tools_search", { q: "loans" })).toContain("get_entities_by_id_loans");
    const loans = await json("tools_read", {
      name: "get_entities_by_id_loans",
      arguments: { id: "ladder", overdueOnly: "true" },
    });
    expect(loans).toEqual([{ borrower: "Next door", shareToken: "(hidden)" }]);
    const sent = proxy.requests.find(({ path }) => path.endsWith("/loans"));
    expect(`${sent.path}?${sent.query}`).toBe(`/api/v1/entities/${id}/loans?overdue_only=true`);
    expect(await text("get_loans_report")).toBe("a,b\n1,2\n");
  } finally {
    server.child.stdin.end();
    await server.exited;
    await client.close();
    await server.tidy();
  }
});

test("a field that Homebox adds works wherever a key does", SLOW, async () => {
  // The test above has regenerated and built the project.
  const upgraded = await startHomebox();
  const front = await startProxy(upgraded.url);
  const stored = {};
  front.setRule(storingNewFields(upgraded.api, stored));
  const env = { ...upgraded.env, HOMEBOX_URL: front.url, READONLY: "N" };
  const server = await spawnCli([], env, { entry: join(project, "dist/index.js") });
  const client = await attach(server.child);
  onTestFinished(async () => {
    server.child.stdin.end();
    await server.exited;
    await Promise.all([client.close(), server.tidy(), front.close()]);
    await upgraded.close();
  });
  const { text } = callsOf(client);
  const names = async (args) =>
    [...(await text("items_search", args)).matchAll(/^\d{3}-\d{3} (\w+)/gm)].map(([, name]) => name);
  const load = async (csv) => text("items_import", { confirm: tokenIn(await text("items_import", { csv })) });
  const held = async (name) => stored[(await upgraded.api("GET", `/entities?q=${name}`)).items[0].id];

  await text("items_add", { items: [{ name: "Table", finish: "Oiled oak", weight: 30 }, { name: "Vase" }] });
  await text("items_edit", { ids: ["Vase"], set: { weight: 1.5, fragile: true, inspectedDate: "2024/3/9" } });
  await load("Name,Finish,Weight,Fragile,Inspected date\nStool,Painted,4,no,23/10/2022");
  expect(await held("Vase")).toEqual({ finish: "", weight: 1.5, fragile: true, inspectedDate: "2024-03-09" });
  expect(await held("Stool")).toEqual({ finish: "Painted", weight: 4, fragile: false, inspectedDate: "2022-10-23" });

  expect(await names({ where: "finish:oak" })).toEqual(["Table"]);
  expect(await names({ where: "weight:<10 has:finish" })).toEqual(["Stool"]);
  expect(await names({ where: "is:fragile inspectedDate:2024" })).toEqual(["Vase"]);
  expect(await names({ q: "painted" })).toEqual(["Stool"]);
  expect(await names({ sort: "-weight" })).toEqual(["Table", "Stool", "Vase"]);
  expect(await text("items_search", { q: "table", show: ["finish", "fragile"] })).toContain(
    "finish: Oiled oak | fragile: no",
  );
  expect(await text("items_get", { id: "Table" })).toContain("finish: Oiled oak");
  expect(generatedFiles()["docs/tools.md"]).toContain("| `inspectedDate` |  | day | `inspectedDate` |");

  const cleared = await text("items_edit", { ids: ["Table"], clear: ["finish"] });
  expect(await held("Table")).toMatchObject({ finish: "", weight: 30 });
  await text("changes_undo", { change: changeIn(cleared) });
  expect(await held("Table")).toMatchObject({ finish: "Oiled oak", weight: 30 });

  const csv = readFileSync(/\/.*\.csv/.exec(await text("reporting_export", { format: "csv" }))[0], "utf8");
  expect(csv).toContain("HB.finish,HB.fragile,HB.inspected_date,HB.weight");
  expect(await text("items_import", { csv })).toMatch(/^Nothing to import/);
  await load(csv.replace("Oiled oak", "Waxed oak"));
  expect(await held("Table")).toMatchObject({ finish: "Waxed oak", weight: 30 });
});

test("--check passes on what was generated, names what is stale, and pulls nothing", SLOW, async () => {
  const check = () => run(["codegen/main.ts", "--check"], { SPEC: "absent.json" });
  expect(await check()).toEqual({ ok: true, output: "The generated files are up to date.\n" });
  const files = generatedFiles();
  write({ "generated/types.ts": `${files["generated/types.ts"]}\n`, "docs/tools.md": "" }, project);
  expect(await check()).toMatchObject({
    ok: false,
    output: expect.stringContaining("Stale: generated/types.ts, docs/tools.md."),
  });
});
