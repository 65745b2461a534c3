import { readdir, readFile, rm, symlink } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runCli } from "../support/server.ts";
import { eventually } from "../support/waiting.ts";
import { folderWith, plugin, serve } from "./setup.ts";

const described = (name: string, description: string) => plugin(name, "").replace("A test.", description);
const TWINS = {
  "a.js": described("cellar_count", "Count the bottles in the wine cellar."),
  "b.js": described("wine_stock", "Counts the wine bottles that are in the cellar."),
  "c.js": described("item_photo", "Show the photo of an item."),
  "d.js": described("water_plants", "Which plants need watering today."),
};

async function scouting(files: Record<string, string>) {
  const scripts = await folderWith(files);
  const data = await folderWith();
  const tools = await folderWith();
  const env = { SCOUT_ROOTS: scripts.path, HOMEBOX_MCP_DATA_DIR: data.path, HOMEBOX_MCP_TOOLS_DIR: tools.path };
  const folder = join(data.path, "proposals");
  const pathOf = async (tool: string) =>
    join(
      folder,
      (await readdir(folder)).find((name) => name.startsWith(tool)),
    );
  return {
    scripts,
    tools,
    env,
    pathOf,
    scout: (more = {}) => runCli(["scout"], { ...env, ...more }),
    proposed: async () => (await readdir(folder)).map((name) => name.replace(/-\w{8}\.md$/, "")).sort(),
    proposal: async (tool: string) => readFile(await pathOf(tool), "utf8"),
  };
}

test("the scout proposes scripts, and neither runs nor installs one", async () => {
  const outside = await folderWith({ "elsewhere.sh": "echo" });
  const { scripts, tools, scout, proposed, proposal } = await scouting({
    "Back-Up.SH": '#!/bin/sh\r\n# Copies the photos, with token=abc123secret\r\ntouch "$(dirname "$0")/ran"',
    "deep/er/weather.py": '"""\nTells the weather.\n"""\nimport sys\nprint(sys.argv[1])',
    "bin/2fa": "#!/usr/bin/env perl\nprint 1",
    "ready.mjs": `(await import("node:fs")).writeFileSync(new URL("ran", import.meta.url), "");${plugin("ready", "")}`,
    "src/tools/library.js": "// For Homebox.\nexport const one = 1;",
    "ready.test.js": "process.argv",
    "node_modules/package/cli.js": "#!/usr/bin/env node",
    ".git/hooks/push.sh": "echo",
    README: "Homebox",
  });
  await symlink(outside.path, join(scripts.path, "linked"));
  expect(await scout()).toMatchObject({ code: 0, stdout: expect.stringMatching(/^4 scripts could be tools: 4 newly/) });
  expect(await proposed()).toEqual(["back_up", "ready", "script_2fa", "weather"]);
  expect(await proposal("back_up")).toContain('says: "Copies the photos, with token=[hidden]"');
  expect(await proposal("weather")).toContain('description: "Tells the weather."');
  expect(await proposal("ready")).toContain("copy it to HOMEBOX_MCP_TOOLS_DIR");
  expect(await readdir(scripts.path)).not.toContain("ran");
  expect(await readdir(tools.path)).toEqual([]);
});

test("a proposal's draft works as a plug-in, whatever the script's name and comment hold", async () => {
  const { tools, env, scout, proposal } = await scouting({
    "it's $hello.cjs": '// "Greets" `you` \\\nconsole.log("hi")',
  });
  await scout();
  const text = await proposal("it_s_hello");
  await tools.write("hello.mjs", text.slice(text.indexOf("    import")));
  expect((await runCli(["call", "it_s_hello"], { ...env, READONLY: "N" })).stdout).toBe("hi\n\n");
});

test("a declined proposal comes back only when its script changes", async () => {
  const { scripts, scout, proposed, pathOf } = await scouting({ "tidy.sh": "echo one" });
  await scout();
  await rm(await pathOf("tidy"));
  await scout();
  expect(await proposed()).toEqual([]);
  await scripts.write("tidy.sh", "echo two");
  await scout();
  expect(await proposed()).toEqual(["tidy"]);
});

test("the scout names a missing setting or folder, and holds back what is past its limit", async () => {
  const many = Object.fromEntries(Array.from({ length: 203 }, (_, at) => [`s${at}.sh`, "echo"]));
  const { scripts, scout, proposed } = await scouting(many);
  expect(await scout({ SCOUT_ROOTS: "" })).toMatchObject({ code: 1, stderr: expect.stringContaining("SCOUT_ROOTS") });
  const { code, stdout, stderr } = await scout({ SCOUT_ROOTS: `${scripts.path}/gone, ${scripts.path}` });
  expect([code, stderr]).toEqual([1, `${scripts.path}/gone cannot be read (ENOENT).\n`]);
  expect(stdout).toContain("3 more will follow");
  expect(await proposed()).toHaveLength(200);
});

test("overlap pairs plug-ins with each other and with built-in tools", async () => {
  const env = { HOMEBOX_MCP_TOOLS_DIR: (await folderWith({ ...TWINS, "bad.js": "(" })).path };
  const { stdout } = await runCli(["overlap"], env);
  expect(stdout.match(/^\w+ and \w+(?=: \d+% alike)/gm)).toEqual([
    "cellar_count and wine_stock",
    "item_photo and items_photo_get",
  ]);
  expect(stdout).toContain("Not compared: bad.js");
  expect((await runCli(["overlap"])).stdout).toMatch(/^No overlap found/);
  expect((await runCli(["overlap", "--all"])).stdout).toMatch(/^labels_print_\w+ and labels_print_\w+/m);
});

test("the HTTP server runs both on a timer", async () => {
  const { scripts, env, proposed } = await scouting({ "first.sh": "echo" });
  const { HOMEBOX_MCP_TOOLS_DIR, ...others } = env;
  const { health, dataDir } = await serve(TWINS, { ...others, HOMEBOX_MCP_REVIEW_SECONDS: "1" });
  await eventually(async () => expect((await health()).review.overlaps[0]).toEqual(["cellar_count", "wine_stock"]));
  expect(await readFile(join(dataDir, "overlap.txt"), "utf8")).toContain("cellar_count and wine_stock");
  await scripts.write("second.sh", "echo");
  await eventually(async () => expect(await proposed()).toEqual(["first", "second"]));
});
