import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { copyFile, mkdir, mkdtemp, readdir, rename, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { lock } from "proper-lockfile";

export const root = fileURLToPath(new URL("../..", import.meta.url));
const builds = join(root, "node_modules/.cache/test-builds");
const KEEP_MS = 60 * 60_000;
const WAIT_FOR_BUILD = { retries: 1200, factor: 1, minTimeout: 100 };

let entry: Promise<string> | undefined;

/** The path of a built `dist/index.js`. Test files share one build for as long as the sources stay the same. */
export function builtEntry(): Promise<string> {
  entry ??= findOrBuild();
  return entry;
}

async function findOrBuild(): Promise<string> {
  await mkdir(builds, { recursive: true });
  await removeOldBuilds();
  const folder = join(builds, `${process.ppid}-${await lastChange()}`);
  // One worker builds while the others wait.
  const release = await lock(folder, { realpath: false, stale: KEEP_MS, retries: WAIT_FOR_BUILD });
  try {
    if (!existsSync(folder)) await buildInto(folder);
  } finally {
    await release();
  }
  return join(folder, "dist/index.js");
}

async function buildInto(folder: string): Promise<void> {
  const draft = await mkdtemp(join(builds, "draft-"));
  await copyFile(join(root, "package.json"), join(draft, "package.json"));
  const args = ["--import", "tsx", "scripts/build.ts", join(draft, "dist")];
  await promisify(execFile)(process.execPath, args, { cwd: root });
  await rename(draft, folder);
}

async function lastChange(): Promise<number> {
  const folders = ["src", "overrides", "generated", "scripts"].map((name) => join(root, name)).filter(existsSync);
  const files = await Promise.all(
    folders.map(async (folder) => (await readdir(folder, { recursive: true })).map((file) => join(folder, file))),
  );
  return Math.max(...(await Promise.all([join(root, "package.json"), ...folders, ...files.flat()].map(changedAt))));
}

async function changedAt(path: string): Promise<number> {
  return Math.round((await stat(path).catch(() => undefined))?.mtimeMs ?? 0);
}

async function removeOldBuilds(): Promise<void> {
  for (const name of await readdir(builds)) {
    const folder = join(builds, name);
    if (Date.now() - (await changedAt(folder)) > KEEP_MS) await rm(folder, { recursive: true, force: true });
  }
}
