import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkPlugins } from "../../src/cli/check-plugins.ts";
import { spawnCli } from "../support/server.ts";
import { eventually } from "../support/waiting.ts";
import { folderWith, isRunning, plugin, serve, TOKEN } from "./setup.ts";

const good = (name: string) => plugin(name, 'return "good"');

test("a bad edit is reported by its cause, and the last good version goes on", async () => {
  const edits: Record<string, [string | Uint8Array, RegExp]> = {
    "syntax.js": ["\n\nexport default { name: ;", /^SyntaxError: Unexpected token.* \(syntax\.js:3\)$/],
    "typed.ts": ["const a: number = 1;\nconst b: = 2;", /^SyntaxError: .* \(typed\.ts:2\)$/],
    "throws.ts": ["type A = 1;\nnull.x;", /^TypeError: Cannot read .* \(throws\.ts:2\)$/],
    "loops.js": ["while (true);", /timed out after 5 s/],
    "exits.js": ["process.exit(3);", /ended its own process \(exit code 3\)/],
    "empty.js": ["", /needs `export default/],
    "package.js": ['import "left-pad";', /Cannot find package 'left-pad'/],
    "name.js": [good("my tool"), /^name must start with a letter/],
    "slip.js": [plugin("slip", "", "readonly: true"), /Did you mean "readOnly"/],
    "schema.js": [plugin("schema", "", 'inputSchema: { q: "text" }'), /^inputSchema must be a zod shape/],
    "wide.js": [Buffer.from(`\ufeff${good("wide")}`, "utf16le"), /is not UTF-8/],
  };
  const files = Object.keys(edits);
  const toolOf = (file: string) => file.split(".")[0];
  const server = await serve(Object.fromEntries(files.map((file) => [file, good(toolOf(file))])));
  await eventually(async () => expect((await server.health()).plugins.filter(({ tool }) => !tool)).toEqual([]));
  for (const [file, [content]] of Object.entries(edits)) await server.folder.write(file, content);
  for (const [file, [, cause]] of Object.entries(edits)) {
    await eventually(async () => expect((await server.status(file)).problem).toMatch(cause));
    expect(await server.text(toolOf(file))).toBe("good");
  }
  await server.folder.write("syntax.js", plugin("syntax", 'return "mended"'));
  await eventually(async () => expect(await server.status("syntax.js")).toEqual({ file: "syntax.js", tool: "syntax" }));
  expect(await server.text("syntax")).toBe("mended");
});

const MOODY = `import { execSync } from "node:child_process";
import { writeSync } from "node:fs";
const acts = {
  fine: () => "fine",
  throw() { throw new RangeError("too far"); },
  text() { throw "just text"; },
  loop() { while (true) console.log("again"); },
  hang: () => new Promise(() => {}),
  block: () => execSync(JSON.stringify(process.execPath) + ' -e "setInterval(() => {}, 1000)"'),
  exit: () => process.exit(0),
  reject: () => new Promise(() => { Promise.reject(new Error("forgotten")); }),
  nothing() {},
  odd: () => [{ type: "image", data: "not base64!", mimeType: "image/png" }],
  huge: () => "x".repeat(30e6),
  later() { setTimeout(() => { throw new Error("afterwards"); }, 50); return "fine"; },
  print() { console.log("one"); process.stdout.write("two\\n"); writeSync(1, "three\\n"); return "fine"; },
};
export default {
  name: "moody", description: "A test.", readOnly: true, handler: ({ act }) => acts[act](),
  inputSchema: { type: "object", properties: { act: { type: "string" } } },
};`;

test("whatever a handler does, the call fails alone and the stdio stream stays clean", async () => {
  const env = { HOMEBOX_MCP_TOOL_SECONDS: "1" };
  const { call, text, client, stderr } = await serve({ "moody.js": MOODY }, env, { transport: "stdio" });
  const garbled: Error[] = [];
  client.onerror = (error) => garbled.push(error);
  expect(await text("moody", { act: "print" })).toBe("fine");
  await eventually(() => expect(stderr()).toMatch(/moody\.js printed: one\n.*printed: two\n.*printed: three\n/));
  const causes = {
    throw: "RangeError: too far (moody.js:5)",
    text: "It threw 'just text'",
    loop: "timed out after 1 s",
    hang: "timed out after 1 s",
    block: "timed out after 1 s",
    exit: "ended its own process",
    reject: "forgotten (moody.js:11)",
    nothing: "must return a string",
    odd: "must return a string",
    huge: "over 20 MB",
  };
  for (const [act, cause] of Object.entries(causes)) {
    expect(await call("moody", { act })).toMatchObject({ isError: true, text: expect.stringContaining(cause) });
    expect(await text("moody", { act: "fine" })).toBe("fine");
  }
  expect(garbled).toEqual([]);
  expect(stderr().length).toBeLessThan(50_000);
});

test("a loop holds up no other call, even of the same plug-in", async () => {
  const { call, text } = await serve({ "moody.js": MOODY }, { HOMEBOX_MCP_TOOL_SECONDS: "600" });
  void call("moody", { act: "loop" }).catch(() => {});
  expect(await text("moody", { act: "fine" })).toBe("fine");
  expect(await text("tools_search", { q: "moody" })).toMatch(/^moody/);
});

test("a plug-in that fills its memory is stopped", async () => {
  const body = "const kept = []; while (true) kept.push(new Array(1e6).fill(1.5));";
  const { call, status } = await serve({ "greedy.js": plugin("greedy", body) }, { HOMEBOX_MCP_TOOL_SECONDS: "50" });
  expect((await call("greedy")).text).toContain("want of memory");
  expect((await status("greedy.js")).problem).toContain("want of memory");
});

test("health and the check for doctor tell of failed calls and of printing", async () => {
  const { call, status, folder, dataDir, url } = await serve({ "moody.js": MOODY, "bad.js": "(" });
  await call("moody", { act: "print" });
  await call("moody", { act: "throw" });
  const failed = {
    file: "moody.js",
    tool: "moody",
    problem: "Its last call failed: RangeError: too far (moody.js:5)",
    note: expect.stringContaining("console.log"),
  };
  await eventually(async () => expect(await status("moody.js")).toEqual(failed));
  expect(await checkPlugins({ HOMEBOX_MCP_TOOLS_DIR: folder.path, HOMEBOX_MCP_DATA_DIR: dataDir })).toEqual([
    { file: "bad.js", problem: expect.stringContaining("SyntaxError") },
    failed,
  ]);
  expect(await (await fetch(new URL("/health", url))).text()).not.toContain("moody");
  await call("moody", { act: "fine" });
  expect(await status("moody.js")).not.toHaveProperty("problem");
  await call("moody", { act: "later" });
  await eventually(async () => expect((await status("moody.js")).problem).toContain("afterwards"));
  expect(await checkPlugins({})).toEqual([]);
});

test("the server's secrets are not passed on, and others stay out of errors and the log", async () => {
  const body = "const all = Object.values(process.env).join(' '); console.log(all); throw new Error(all);";
  const secrets = { HOMEBOX_API_KEY: "hb_the_homebox_key", WEATHER_API_KEY: "the-weather-key" };
  const names = plugin("names", "return Object.keys(process.env).join()");
  const { call, text, stderr, health } = await serve({ "leaky.js": plugin("leaky", body), "names.js": names }, secrets);
  expect((await text("names")).match(/\w*(KEY|TOKEN)/g)).toEqual(["WEATHER_API_KEY"]);
  const reply = (await call("leaky")).text;
  await eventually(() => expect(stderr()).toContain("[hidden]"));
  const said = reply + stderr() + JSON.stringify(await health());
  for (const secret of [...Object.values(secrets), TOKEN]) expect(said).not.toContain(secret);
});

test.each(["SIGTERM", "SIGKILL"] as const)(
  "a looping plug-in does not outlive a server ended by %s",
  async (signal) => {
    const loop = '(await import("node:fs")).writeFileSync("pid.txt", String(process.pid)); while (true);';
    const folder = await folderWith({ "loop.js": plugin("loop", loop) });
    const { child, tidy } = await spawnCli([], { HOMEBOX_MCP_TOOLS_DIR: folder.path, HOMEBOX_MCP_TOOL_SECONDS: "600" });
    const opening = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "test", version: "1" } };
    child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params: opening })}\n`);
    child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: 2, method: "tools/call", params: { name: "loop" } })}\n`);
    const readPid = async () => Number(await readFile(join(folder.path, "pid.txt"), "utf8"));
    await eventually(async () => expect(await readPid()).toBeGreaterThan(0));
    const pid = await readPid();
    child.kill(signal);
    // In a container without an init process, nobody collects an orphan that has ended.
    const state = () => readFile(`/proc/${pid}/stat`, "utf8").catch(() => "");
    await eventually(async () => expect(isRunning(pid) && !(await state()).includes(") Z ")).toBe(false));
    await tidy();
  },
);
