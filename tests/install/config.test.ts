import { execFileSync } from "node:child_process";
import { cp, mkdtemp, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import fc from "fast-check";
import { parse as parseToml } from "smol-toml";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import type { Env } from "../../src/base/env.ts";
import { clients } from "../../src/cli/config/clients.ts";
import type { Local } from "../../src/cli/config/server.ts";
import { builtEntry, root } from "../support/build.ts";
import { callsOf, newClient } from "../support/client.ts";
import { startHomebox, type TestHomebox } from "../support/homebox.ts";
import { runCli } from "../support/server.ts";

const TENT = /^000-\d+ Coleman 6 person tent/m;

let homebox: TestHomebox;
let folder: string;
beforeAll(async () => {
  homebox = await startHomebox({ household: true });
  // Below node_modules, so that a copy of the build finds its dependencies.
  folder = await mkdtemp(join(root, "node_modules/.cache/config it's-"));
});
afterAll(async () => {
  await homebox.close();
  await rm(folder, { recursive: true, force: true });
});

/** The words that a real shell hands to `claude`. */
function shellWords(line: string) {
  const output = execFileSync("sh", ["-c", `claude() { printf '%s\\0' "$@"; }; ${line}`], { encoding: "utf8" });
  return output.split("\0").slice(0, -1);
}

/** Reads a snippet back as its client would. */
const readers: Record<string, (text: string) => Local> = {
  "claude-desktop": (text) => JSON.parse(text).mcpServers.homebox,
  cursor: (text) => JSON.parse(text).mcpServers.homebox,
  vscode: (text) => JSON.parse(text).servers.homebox,
  codex: (text) => (parseToml(text).mcp_servers as never)["homebox" as never],
  "claude-code"(text) {
    const words = shellWords(text);
    const [command = "", ...args] = words.slice(words.indexOf("--") + 1);
    const pairs = words.filter((_, index) => words[index - 1] === "--env").map((pair) => pair.split(/=(.*)/s));
    return { command, args, env: Object.fromEntries(pairs) };
  },
};

async function cursorEntry(env: Env, args: string[] = [], options = {}) {
  return JSON.parse((await runCli(["config", "cursor", ...args], env, options)).stdout).mcpServers.homebox;
}

async function searchWith({ command, args, env }: Local) {
  const client = newClient("old");
  await client.connect(new StdioClientTransport({ command, args, env, cwd: root, stderr: "ignore" }));
  onTestFinished(() => client.close());
  return callsOf(client).text("items_search", { q: "tent" });
}

test.each(Object.keys(clients))("the snippet for %s starts a server that answers", async (name) => {
  const env = { ...homebox.env, HOMEBOX_MCP_DATA_DIR: join(folder, "data") };
  const { code, stdout } = await runCli(["config", name, "--with-secrets"], env);
  expect(code).toBe(0);
  expect(await searchWith(readers[name](stdout))).toMatch(TENT);
});

test("any text survives each client's format", () => {
  const text = fc.string({
    unit: fc.oneof(fc.constantFrom(..."'\"\\$`\n\t #=;*\x7f"), fc.string({ unit: "grapheme" })),
  });
  fc.assert(
    fc.property(text, text, (path, value) => {
      const server = { command: `/${path}`, args: [`C:\\${path}`], env: { HOMEBOX_COLLECTION: value } };
      for (const [name, { snippet }] of Object.entries(clients)) {
        expect(readers[name](snippet(server, []).text)).toMatchObject(server);
      }
    }),
    { seed: 1, numRuns: 60 },
  );
});

test.each([
  { HOMEBOX_API_KEY: "s3cret-1", HOMEBOX_HEADERS: "X-Proxy: s3cret-2", HA_TOKEN: "s3cret-3" },
  { HOMEBOX_USERNAME: "a@example.com", HOMEBOX_PASSWORD: "s3cret", HOMEBOX_URL: "http://box.test/?key=s3cret" },
  { MCP_TRANSPORT: "http", MCP_HTTP_PORT: "8765", MCP_AUTH_TOKEN: "s3cret" },
])("no secret is printed unless asked for: %j", async (env) => {
  const { stdout, stderr } = await runCli(["config", "codex"], env);
  expect(stdout + stderr).not.toContain("s3cret");
  expect(stdout).toContain("YOUR_");
  expect(stderr).toContain("--with-secrets");
});

test("VS Code is told to ask for the key", async () => {
  const { servers, inputs } = JSON.parse((await runCli(["config", "VS", "Code"], homebox.env)).stdout);
  expect(inputs).toMatchObject([{ type: "promptString", password: true }]);
  expect(servers.homebox).toMatchObject({ type: "stdio", env: { HOMEBOX_API_KEY: `\${input:${inputs[0].id}}` } });
});

test("a secret's file is named by its whole path, and never copied", async () => {
  await writeFile(join(folder, "key"), homebox.apiKey);
  const env = { HOMEBOX_URL: homebox.url, HOMEBOX_API_KEY_FILE: "key", HOMEBOX_MCP_DATA_DIR: "data" };
  const server = await cursorEntry(env, ["--with-secrets"], { cwd: folder });
  expect(JSON.stringify(server)).not.toContain(homebox.apiKey);
  expect(await searchWith(server)).toMatch(TENT);
});

test("what the package's .env holds is left to it", async () => {
  const copy = join(folder, "package");
  await cp(dirname(dirname(await builtEntry())), copy, { recursive: true });
  const lines = [`HOMEBOX_API_KEY=${homebox.apiKey}`, `HOMEBOX_URL=${homebox.url}`, "MCP_TRANSPORT=http"];
  await writeFile(join(copy, ".env"), `\uFEFF${lines.join("\r\n")}`);
  const env = { MCP_TRANSPORT: "stdio", HOMEBOX_MCP_DATA_DIR: join(folder, "data") };
  const server = await cursorEntry(env, [], { entry: join(copy, "dist/index.js") });
  expect(server.env).toEqual({ ...env, READONLY: "Y" });
  expect(await searchWith(server)).toMatch(TENT);
});

test("--demo gives a snippet that starts the demo", async () => {
  expect(await searchWith(await cursorEntry({}, ["--demo"]))).toMatch(TENT);
});

test("an HTTP server is given by its address", async () => {
  const env = { MCP_TRANSPORT: "http", MCP_HTTP_HOST: "0.0.0.0", MCP_HTTP_PORT: "8765", MCP_AUTH_TOKEN: "t0ken" };
  const print = async (name: string) => (await runCli(["config", name, "--with-secrets"], env)).stdout;
  const url = "http://127.0.0.1:8765/mcp";
  const headers = { Authorization: "Bearer t0ken" };
  expect(readers.cursor(await print("cursor"))).toEqual({ url, headers });
  expect(readers.vscode(await print("vscode"))).toEqual({ type: "http", url, headers });
  expect(readers.codex(await print("codex"))).toEqual({ url, http_headers: headers });
  expect(shellWords(await print("claude-code")).join("|")).toBe(
    `mcp|add|--header|Authorization: Bearer t0ken|--transport|http|--scope|user|homebox|${url}`,
  );
  expect(await runCli(["config", "claude-desktop"], env)).toMatchObject({ code: 1, stdout: "" });

  const oauth = { ...env, MCP_OAUTH: "Y", MCP_PUBLIC_URL: "https://example.com/box" };
  expect(await cursorEntry(oauth)).toEqual({ url: "https://example.com/box/mcp" });
  expect((await runCli(["config", "claude-desktop"], oauth)).stdout).toBe("https://example.com/box/mcp\n");
});

test.each([
  [[], {}, "claude-desktop|claude-code|cursor|vscode|codex"],
  [["curser"], {}, 'Did you mean "cursor"'],
  [["cursor"], { HOMEBOX_URL: "http://me:s3cret@box.test" }, "must not hold a user name"],
  [["cursor"], { MCP_TRANSPORT: "http", MCP_HTTP_PORT: "auto" }, "Set MCP_HTTP_PORT"],
])("config %j with %j is refused", async (args, env, reason) => {
  const stderr = expect.stringContaining(reason);
  expect(await runCli(["config", ...args], env)).toEqual({ code: 1, stdout: "", stderr });
});
