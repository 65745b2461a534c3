import { rename } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { runCli } from "../support/server.ts";
import { eventually } from "../support/waiting.ts";
import { folderWith, isRunning, plugin, serve } from "./setup.ts";

describe.each([
  ["stdio", "old"],
  ["stdio", "current"],
  ["http", "old"],
  ["http", "current"],
] as const)("over %s, %s protocol", (transport, era) => {
  test("adding, editing and deleting a file each change the tool and tell the client", async () => {
    const { client, folder, text, call, listed } = await serve({}, {}, { transport, era });
    let told = 0;
    client.setNotificationHandler("notifications/tools/list_changed", () => void told++);
    if (era === "current") await client.listen({ toolsListChanged: true });
    await client.listTools();
    await folder.write("hello.js", plugin("hello", 'return "one"'));
    await eventually(() => expect(told).toBe(1));
    expect(await listed("hello")).toMatchObject({ description: "A test.", annotations: { readOnlyHint: true } });
    expect(await text("hello")).toBe("one");
    await folder.write("hello.js", plugin("hello", 'return "two"'));
    await eventually(() => expect(told).toBe(2));
    expect(await text("hello")).toBe("two");
    await folder.remove("hello.js");
    await eventually(() => expect(told).toBe(3));
    expect(await listed("hello")).toBeUndefined();
    expect((await call("hello")).text).toContain('Unknown tool "hello"');
  });
});

const TYPED = `\ufeffimport { defineTool, type Item } from "homebox-mcp";\r
import { Context } from "homebox-mcp";\r
import zod, { z } from "zod";\r
import * as all from "zod/v4";\r
import { basename } from "node:path";\r
import { shout } from "./lib/words.js";\r
import list from "./lib/list.json" with { type: "json" };\r
import installed from "installed";\r
enum Mood { Glad = "glad" }\r
const late = await import("./_late");\r
export default defineTool({\r
  name: "typed", description: "Größe.", readOnly: true,\r
  inputSchema: { who: z.string(), times: zod.number().default(2), extra: all.boolean().optional() },\r
  handler: ({ who, times }, _context: Context) =>\r
    [shout(who), times, Mood.Glad, list[0], late.word, installed, basename(import.meta.filename)].join(" "),\r
} satisfies object);`;

test.each(["memory", "stdio"] as const)("TypeScript, zod and imports work with no install (%s)", async (transport) => {
  const { text, folder } = await serve(
    {
      "typed.ts": TYPED,
      "lib/words.ts": "export const shout = (text: string): string => text.toUpperCase();",
      "lib/list.json": '["first"]',
      "_late.js": 'import "./lib/words.ts"; export const word = "late";',
      "node_modules/installed/index.js": 'module.exports = "package";',
    },
    {},
    { transport },
  );
  expect(await eventually(() => text("typed", { who: "zoë" }))).toBe("ZOË 2 glad first late package typed.ts");
  await folder.write("lib/words.ts", "export const shout = (text: string) => text.concat('!');");
  await eventually(async () => expect(await text("typed", { who: "zoë", times: "3" })).toMatch(/^zoë! 3 /));
});

test("other files are left alone, and an import that appears later is noticed", async () => {
  const broken = "throw new Error('must not run')";
  const { health, folder, text } = await serve({
    ".#lock.js": broken,
    "_shared.js": broken,
    "types.d.ts": broken,
    "notes.txt": broken,
    "folder.js/inner.js": broken,
    "needs.mjs": `import { word } from "./lib/word.js";${plugin("needs", "return word")}`,
  });
  expect((await health()).plugins).toEqual([
    { file: "needs.mjs", problem: "needs.mjs imports ./lib/word.js, and there is no such file." },
  ]);
  await folder.write("lib/word.js", 'export const word = "here";');
  expect(await eventually(() => text("needs"))).toBe("here");
});

test("a name stays with its holder, and passes on when that file goes", async () => {
  const { folder, text, status } = await serve({
    "b.js": plugin("shared", 'return "b"'),
    "hidden.js": plugin("items_add", 'return "mine"'),
    "search.js": plugin("my_search", 'return "mine"'),
  });
  expect((await status("hidden.js")).problem).toBe('There is already a tool named "items_add".');
  await folder.write("search.js", plugin("tools_search", 'return "stolen"'));
  await folder.write("a.js", plugin("shared", 'return "a"'));
  for (const file of ["a.js", "search.js"]) {
    await eventually(async () => expect((await status(file)).problem).toContain("already a tool"));
  }
  expect([await text("shared"), await text("my_search")]).toEqual(["b", "mine"]);
  expect(await text("tools_search", { q: "my_search" })).toMatch(/^my_search: A test/);
  await folder.remove("b.js");
  await eventually(async () => expect(await text("shared")).toBe("a"));
  await rename(join(folder.path, "a.js"), join(folder.path, "c.js"));
  await eventually(async () => expect(await status("c.js")).toEqual({ file: "c.js", tool: "shared" }));
});

test("a call under way ends in its own version, whose process then goes", async () => {
  const wait = `const { existsSync, writeFileSync } = await import("node:fs"); writeFileSync("started.txt", "");
    while (!existsSync("go.txt")) await new Promise((next) => setTimeout(next, 10)); return String(process.pid);`;
  const { folder, text } = await serve({ "slow.js": plugin("slow", wait) }, { HOMEBOX_MCP_TOOL_SECONDS: "60" });
  const running = text("slow");
  await eventually(() => folder.remove("started.txt"));
  await folder.write("slow.js", plugin("renamed", 'return "new"'));
  await eventually(() => text("renamed"));
  await folder.write("go.txt", "");
  const pid = Number(await running);
  expect(pid).toBeGreaterThan(0);
  await eventually(() => expect(isRunning(pid)).toBe(false));
});

test("a missing folder is reported, and used once it exists", async () => {
  const parent = await folderWith();
  const { health, text } = await serve({}, { HOMEBOX_MCP_TOOLS_DIR: join(parent.path, "tools") });
  expect((await health()).plugins[0].problem).toContain("HOMEBOX_MCP_TOOLS_DIR names cannot be read (ENOENT)");
  await parent.write("tools/late.js", plugin("late", 'return "found"'));
  expect(await eventually(() => text("late"))).toBe("found");
});

test("a folder that depends on the working directory is refused", async () => {
  const { code, stderr } = await runCli([], { HOMEBOX_MCP_TOOLS_DIR: "tools" });
  expect([code, stderr]).toEqual([1, 'Error: HOMEBOX_MCP_TOOLS_DIR must be a whole path, not "tools".\n']);
});
