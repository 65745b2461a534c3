import { execFile } from "node:child_process";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { write } from "../../codegen/project.ts";
import { copyProject } from "../../codegen/trial.ts";
import { attach, callsOf } from "../support/client.ts";
import { startHomebox } from "../support/homebox.ts";
import { startProxy } from "../support/proxy.ts";
import { spawnCli } from "../support/server.ts";
import { committed, nextRelease } from "./upstream.ts";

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
  proxy.setRule(({ path }) => path === "/swagger/doc.json" && { status: 200, body: description });
  const { ok, output } = await run(["codegen/main.ts"], { HOMEBOX_URL: `${proxy.url}/api/` });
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
