// Fills release/ with the bundle, the npm package and server.json, and publishes nothing. See docs/releasing.md.
import { createHash } from "node:crypto";
import { cp, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import about from "../package.json" with { type: "json" };
import { npm, root, run } from "./install/npm.ts";
import { BUNDLE_FILE, publishedPackage, registryEntry } from "./install/registry.ts";

const publisher = { repository: process.env.GITHUB_REPOSITORY ?? "", npmScope: process.env.NPM_SCOPE };
const folder = join(root, "release");

function script(name: string, ...args: string[]): Promise<string> {
  return run(process.execPath, ["--import", "tsx", `scripts/${name}.ts`, ...args], root);
}

function writeJson(path: string, value: object): Promise<void> {
  return writeFile(path, `${JSON.stringify(value, null, 2)}\n`);
}

async function pack(manifest: object): Promise<void> {
  const draft = join(folder, "package");
  const copied = [...about.files.filter((file) => file !== "dist"), "README.md", "LICENSE"];
  for (const file of copied) await cp(join(root, file), join(draft, file), { recursive: true });
  await script("build", join(draft, "dist"));
  await writeJson(join(draft, "package.json"), manifest);
  await npm(["pack", "--pack-destination", folder], draft);
  await rm(draft, { recursive: true });
}

const manifest = publishedPackage(publisher);
await rm(folder, { recursive: true, force: true });
await mkdir(folder);
await pack(manifest);
await script("bundle", "--out", join(folder, BUNDLE_FILE));
const bundle = await readFile(join(folder, BUNDLE_FILE));
const sha256 = createHash("sha256").update(bundle).digest("hex");
await writeJson(join(folder, "server.json"), registryEntry(publisher, sha256));
