// Installs the last commit outside the checkout, in each way that docs/setup.md offers, and uses it there.
// Usage: tsx scripts/check-install.ts [tarball] [git] [bundle] [image]. It needs the npm registry.
// `image` needs Docker on Linux, and runs only when it is named.
import assert from "node:assert/strict";
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { getMcpConfigForManifest, unpackExtension, validateManifest } from "@anthropic-ai/mcpb";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport, type StdioServerParameters } from "@modelcontextprotocol/client/stdio";
import { startHomebox } from "../tests/support/homebox.ts";
import { doMainJob, PLUGIN } from "./install/main-job.ts";
import { npm, root, run } from "./install/npm.ts";

type Settings = Record<string, string>;
/** Installs into an empty folder, and says how a client starts the server with these settings. */
type Route = (folder: string, env: Settings) => Promise<StdioServerParameters>;

const scratch = await mkdtemp(join(tmpdir(), "homebox-mcp install-"));
let cloning: Promise<string> | undefined;

function freshClone(): Promise<string> {
  const clone = join(scratch, "clone");
  cloning ??= run("git", ["clone", "--quiet", root, clone], scratch)
    .then(() => npm(["ci", "--ignore-scripts"], clone))
    .then(() => clone);
  return cloning;
}

async function installGlobally(source: string, prefix: string): Promise<string> {
  await npm(["install", "--global", "--prefix", prefix, source], prefix);
  return join(prefix, process.platform === "win32" ? "homebox-mcp.cmd" : "bin/homebox-mcp");
}

const routes: Record<string, Route> = {
  async tarball(folder, env) {
    const packed = await npm(["pack", "--pack-destination", folder], await freshClone());
    const tarball = join(folder, packed.trim().split("\n").at(-1) ?? "");
    return { command: await installGlobally(tarball, folder), env };
  },

  async git(folder, env) {
    return { command: await installGlobally(`git+${pathToFileURL(root)}`, folder), env };
  },

  // The bundle has no native code for Linux, so there this tries the WebAssembly that macOS falls back on.
  async bundle(folder, env) {
    const mcpbPath = join(folder, "bundle.mcpb");
    const extensionPath = join(folder, "unpacked");
    await run(process.execPath, ["--import", "tsx", "scripts/bundle.ts", "--out", mcpbPath], await freshClone());
    assert(await unpackExtension({ mcpbPath, outputDir: extensionPath, silent: true }), "It does not unpack");
    assert(validateManifest(extensionPath), "Its manifest is not valid");
    const launch = await getMcpConfigForManifest({
      manifest: JSON.parse(await readFile(join(extensionPath, "manifest.json"), "utf8")),
      userConfig: Object.fromEntries(Object.entries(env).map(([name, value]) => [name.toLowerCase(), value])),
      extensionPath,
      systemDirs: {},
      pathSeparator: "/",
    });
    assert(launch, "Its form needs more settings");
    return { ...launch, env: { ...env, ...launch.env } };
  },

  async image(folder, env) {
    const image = (await run("docker", ["build", "--quiet", "."], root)).trim();
    const shared = dirname(folder);
    const settings = Object.entries({ ...env, MCP_TRANSPORT: "stdio" }).map((pair) => `--env=${pair.join("=")}`);
    const access = ["--network=host", `--user=${process.getuid?.()}`, `--volume=${shared}:${shared}`];
    return { command: "docker", args: ["run", "--rm", "--interactive", ...access, ...settings, image] };
  },
};

async function check(route: Route, folder: string): Promise<void> {
  const target = join(folder, "target");
  const inbox = join(folder, "inbox");
  const tools = join(folder, "tools");
  for (const path of [target, inbox, tools]) await mkdir(path, { recursive: true });
  await writeFile(join(tools, "shout.ts"), PLUGIN);
  const homebox = await startHomebox({ household: true });
  const client = new Client({ name: "check-install", version: "1" });
  try {
    const launch = await route(target, {
      ...homebox.env,
      HOMEBOX_WEB_URL: "http://homebox.test",
      READONLY: "N",
      HOMEBOX_MCP_DATA_DIR: join(folder, "data"),
      HOMEBOX_MCP_FILE_ROOTS: inbox,
      HOMEBOX_MCP_TOOLS_DIR: tools,
    });
    await client.connect(new StdioClientTransport({ ...launch, cwd: folder }));
    await doMainJob(client, inbox);
  } finally {
    await client.close();
    await homebox.close();
  }
}

try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : ["tarball", "git", "bundle"]) {
    const route = routes[name];
    assert(route, `There is no route "${name}". Choose from: ${Object.keys(routes).join(", ")}`);
    await check(route, join(scratch, name));
    console.log(`${name}: ok`);
  }
} finally {
  await rm(scratch, { recursive: true, force: true, maxRetries: 5 });
}
