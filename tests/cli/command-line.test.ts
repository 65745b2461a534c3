import { cp, mkdtemp, readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { parsePairs } from "../../src/cli/pairs.ts";
import { progressBar } from "../../src/cli/progress-bar.ts";
import { callOf, INITIALIZE } from "../mcp/fixture.ts";
import { builtEntry, root } from "../support/build.ts";
import { attach, callsOf, connect } from "../support/client.ts";
import { startHomebox } from "../support/homebox.ts";
import { startProxy } from "../support/proxy.ts";
import { runCli, startBuilt } from "../support/server.ts";

/** Below node_modules, so that a copy of the build finds its dependencies. */
async function scratchFolder() {
  const folder = await mkdtemp(join(root, "node_modules/.cache/scratch-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  return folder;
}

test("--version, --help, and a mistyped command", async () => {
  expect(await runCli(["--version"])).toEqual({ code: 0, stdout: `${manifest.version}\n`, stderr: "" });
  expect(await runCli(["--help"])).toMatchObject({ code: 0, stdout: expect.stringContaining("call <tool>") });
  expect(await runCli(["docter"])).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining('"doctor"?') });
});

test("a bad setting stops the start with one plain line", async () => {
  const stderr = 'Error: READONLY must be Y or N, not "maybe".\n';
  expect(await runCli([], { READONLY: "maybe" })).toEqual({ code: 1, stdout: "", stderr });
});

test("the build names the licences of what it bundles", async () => {
  const notices = await readFile(join(dirname(await builtEntry()), "THIRD-PARTY-NOTICES.txt"), "utf8");
  expect(notices).toMatch(/^@modelcontextprotocol\/server \d.*\n\n.+/m);
  expect(notices).not.toMatch(/^vitest /m);
});

test("what loads after start-up is a dependency that npm audit sees, and is not bundled", async () => {
  const notices = await readFile(join(dirname(await builtEntry()), "THIRD-PARTY-NOTICES.txt"), "utf8");
  const bundled = [...notices.matchAll(/^-{80}\n\n(\S+) \d\S* \(/gm)].map(([, name]) => name);
  const fonts = ["@fontsource/unifont", "dejavu-fonts-ttf"];
  const sdk = ["@modelcontextprotocol/core", "@modelcontextprotocol/server", "@opentelemetry/api", "zod"];
  const others = ["env-paths", "fastest-levenshtein", "is-safe-filename"];
  // These run in the browser, inside the views' pages.
  const inViews = ["@modelcontextprotocol/client", "@modelcontextprotocol/ext-apps", "p-limit", "yocto-queue"];
  expect(bundled.sort()).toEqual([...fonts, ...sdk, ...others, ...inViews].sort());
});

test(".env is read from the package's folder, never the working one, and yields to the environment", async () => {
  const copy = await scratchFolder();
  const cwd = await scratchFolder();
  await cp(dirname(dirname(await builtEntry())), copy, { recursive: true });
  await writeFile(join(copy, ".env"), '\uFEFFREADONLY = "from package"\r\n\r\n# a comment\r\n');
  await writeFile(join(cwd, ".env"), "READONLY=from-cwd");
  const entry = join(copy, "dist/index.js");
  expect((await runCli([], {}, { cwd })).code).toBe(0);
  expect((await runCli([], {}, { cwd, entry })).stderr).toContain('not "from package"');
  expect((await runCli([], { READONLY: "N" }, { cwd, entry })).stderr).toContain("read and write");
  await cp(join(root, ".env.example"), join(copy, ".env"));
  expect(await runCli([], {}, { cwd, entry })).toMatchObject({ code: 0, stderr: expect.stringContaining("read-only") });
});

describe("call", () => {
  test("prints the reply alone", async () => {
    const result = await runCli(["call", "items_search", "where=in:Garage", "limit=2", "--demo"]);
    expect(result).toMatchObject({ code: 0, stderr: "" });
    expect(result.stdout.match(/^\d{3}-\d{3} /gm)).toHaveLength(2);
  });

  test.each([
    [[], "Name a tool"],
    [["items_serch"], 'Did you mean "items_search"'],
    [["items_search", "q=garden", "hose"], "Argument 2 is not key=value"],
    [["items_search", "limit=many"], "limit must be"],
    [["items_add", "items.name=Saw"], "READONLY=N"],
  ])("%j fails on stderr", async (words, message) => {
    expect(await runCli(["call", ...words])).toMatchObject({
      code: 1,
      stdout: "",
      stderr: expect.stringContaining(message),
    });
  });

  test("reads repeated and dotted keys", () => {
    expect(parsePairs(["ids=1", "ids=2", "ids=3", "set.name=a=b", "--q=", "__proto__.x=1"])).toEqual({
      ids: ["1", "2", "3"],
      set: { name: "a=b" },
      q: "",
      ["__proto__"]: { x: "1" },
    });
    expect(() => parsePairs(["set={}", "set.name=x"])).toThrow("both whole and in parts");
  });

  test("draws a progress bar only on a terminal, and only for long work", () => {
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    const drawn = (isTTY, ms) => {
      const write = vi.fn();
      const bar = progressBar({ isTTY, columns: 80, write });
      vi.advanceTimersByTime(ms);
      bar.progress(5, 10, "Reading");
      bar.clear();
      return write.mock.calls.join("");
    };
    expect(drawn(true, 1000)).toBe(`\r\x1b[K[${"#".repeat(12).padEnd(24)}] 5/10 Reading\r\x1b[K`);
    expect(drawn(true, 10) + drawn(false, 1000)).toBe("");
  });
});

describe("--demo", () => {
  test("allows writes unless READONLY is set, ignores the real Homebox, and leaves nothing behind", async () => {
    const folder = await scratchFolder();
    const env = {
      TMPDIR: folder,
      HOMEBOX_MCP_DATA_DIR: folder,
      HOMEBOX_COLLECTION: "Elsewhere",
      NODE_DISABLE_COMPILE_CACHE: "1",
    };
    const add = ["--demo", "call", "items_add", "items.name=Zither"];
    expect(await runCli(add, env)).toMatchObject({ code: 0, stdout: expect.stringContaining("Zither") });
    expect((await runCli(add, { ...env, READONLY: "Y" })).code).toBe(1);
    expect(await readdir(folder)).toEqual([]);
  });

  test("does not turn writing on for a real Home Assistant", async () => {
    const home = await startProxy("http://127.0.0.1:1");
    home.setRule(() => ({ status: 200, body: [] }));
    const args = ["--demo", "call", "ha_call_service", "domain=light", "service=turn_on", "entity_id=light.hall"];
    const { stderr } = await runCli(args, { HA_URL: home.url, HA_TOKEN: "token" });
    await home.close();
    expect([stderr, home.requests]).toEqual([expect.stringContaining("READONLY"), []]);
  });
});

test("a picture is saved to a file, which outlives a demo", async () => {
  const { stdout } = await runCli(["call", "qrcode_generate", "data=hello", "--demo"], {
    TMPDIR: await scratchFolder(),
  });
  expect((await stat(/^Saved to (.+\.(png|jpeg))$/m.exec(stdout)[1])).size).toBeGreaterThan(0);
});

test("a wrong password in the settings is tried once, however many calls come", async () => {
  const homebox = await startHomebox({ standIn: true });
  const proxy = await startProxy(homebox.url);
  const { call, close } = await connect({
    HOMEBOX_URL: proxy.url,
    HOMEBOX_USERNAME: homebox.username,
    HOMEBOX_PASSWORD: "mistyped",
  });
  for (let turn = 0; turn < 8; turn++) expect((await call("inventory_overview")).text).toContain("HOMEBOX_PASSWORD");
  expect(proxy.requests.filter(({ path }) => path.endsWith("/login"))).toHaveLength(1);
  await Promise.all([close(), proxy.close(), homebox.close()]);
});

describe("with a Homebox", () => {
  let homebox: Awaited<ReturnType<typeof startHomebox>>;
  let env = {};
  beforeAll(async () => {
    homebox = await startHomebox();
    env = { HOMEBOX_URL: homebox.url, HOMEBOX_API_KEY: homebox.apiKey };
  });
  afterAll(() => homebox.close());

  test("requests piped in are answered before the server leaves", async () => {
    const input = [INITIALIZE, callOf("inventory_overview")].map((message) => `${JSON.stringify(message)}\n`).join("");
    const { code, stdout } = await runCli([], env, { input: `not json\n${input}` });
    expect(code).toBe(0);
    expect(
      stdout
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line).id),
    ).toEqual([0, 1]);
  });

  test.each(["stdio", "http"])(
    "SIGTERM stops the %s server cleanly, with its cache saved for the owner only",
    async (transport) => {
      const dataDir = join(await scratchFolder(), "data");
      const server = await startBuilt({ ...env, MCP_TRANSPORT: transport, HOMEBOX_MCP_DATA_DIR: dataDir });
      const client = await attach(server);
      await callsOf(client).text("inventory_overview");
      server.child.kill("SIGTERM");
      expect(await server.exited).toBe(0);
      await client.close();
      expect((await stat(dataDir)).mode & 0o777).toBe(0o700);
      expect((await readdir(dataDir, { recursive: true, withFileTypes: true })).some((entry) => entry.isFile())).toBe(
        true,
      );
    },
  );

  test("a failure to open the workspace is not kept", async () => {
    const blocked = join(await scratchFolder(), "blocked");
    await writeFile(blocked, "");
    const { call, close } = await connect({ ...env, HOMEBOX_MCP_DATA_DIR: join(blocked, "data") });
    expect((await call("inventory_overview")).text).toContain("HOMEBOX_MCP_DATA_DIR");
    await rm(blocked);
    expect((await call("inventory_overview")).isError).toBe(false);
    await close();
  });
});
