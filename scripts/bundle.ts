// Usage: tsx scripts/bundle.ts [--out FILE] [platform…], where a platform is one of sharp's, such as win32-arm64.
import { copyFile, mkdtemp, readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { packExtension } from "@anthropic-ai/mcpb";
import { manifest } from "./install/manifest.ts";
import { npm, root, run } from "./install/npm.ts";

const DESKTOPS = ["darwin-arm64", "darwin-x64", "win32-x64"];
/** sharp falls back on this anywhere. On macOS, Claude Desktop's own Node refuses native code that others signed. */
const FALLBACK = "wasm32";
const SHARP_PART = /^@img\/sharp-(?:libvips-)?(.+)$/;

function platformOf(packageName: string): string | undefined {
  return SHARP_PART.exec(packageName)?.[1];
}

/** The packages that hold sharp's compiled code for these platforms, at the lock file's versions. */
async function sharpParts(platforms: string[]): Promise<string[]> {
  const { packages } = JSON.parse(await readFile(join(root, "package-lock.json"), "utf8"));
  const names = Object.keys(packages).map((path) => path.replace("node_modules/", ""));
  const known = [...new Set(names.flatMap((name) => platformOf(name) ?? []))];
  const unknown = platforms.find((platform) => !known.includes(platform));
  if (unknown) throw new Error(`sharp has no platform "${unknown}". It has: ${known.join(", ")}`);
  return names
    .filter((name) => platforms.includes(platformOf(name) ?? ""))
    .map((name) => `${name}@${packages[`node_modules/${name}`].version}`);
}

async function install(folder: string, platforms: string[]): Promise<void> {
  const parts = await sharpParts(platforms);
  for (const file of ["package.json", "package-lock.json", ".npmrc", "LICENSE"]) {
    await copyFile(join(root, file), join(folder, file));
  }
  // Without --force, npm refuses a package that is for another platform.
  await npm(["install", "--omit=dev", "--ignore-scripts", "--force", ...parts], folder);
  await copyFile(join(root, "package.json"), join(folder, "package.json"));
  for (const name of await readdir(join(folder, "node_modules/@img"))) {
    const platform = platformOf(`@img/${name}`);
    if (platform && !platforms.includes(platform))
      await rm(join(folder, "node_modules/@img", name), { recursive: true });
  }
}

const { values, positionals } = parseArgs({ options: { out: { type: "string" } }, allowPositionals: true });
const platforms = [...(positionals.length > 0 ? positionals : DESKTOPS), FALLBACK];
const outputPath = resolve(values.out ?? join(root, `${manifest.name}-${manifest.version}.mcpb`));
const folder = await mkdtemp(join(tmpdir(), "homebox-mcp-bundle-"));
try {
  await install(folder, platforms);
  await run(process.execPath, ["--import", "tsx", "scripts/build.ts", join(folder, "dist")], root);
  await writeFile(join(folder, "manifest.json"), JSON.stringify(manifest, null, 2));
  // Packing validates the manifest, and prints what is wrong with it.
  if (!(await packExtension({ extensionPath: folder, outputPath, silent: true }))) throw new Error("Packing failed");
  console.log(`${outputPath}: ${Math.round((await stat(outputPath)).size / 1e6)} MB, for ${platforms.join(", ")}`);
} finally {
  await rm(folder, { recursive: true });
}
