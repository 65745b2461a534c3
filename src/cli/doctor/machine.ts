import { randomUUID } from "node:crypto";
import { opendir, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Env, envText } from "../../base/env.ts";
import { codeOf, messageOf } from "../../base/failure.ts";
import { ensureDataDir } from "../../base/folders.ts";
import { fileRoots } from "../../media/roots.ts";
import { check, type Finding, fail, ok, type Verdict, warn } from "./finding.ts";

export async function* checkMachine(env: Env, dataDir: string): AsyncGenerator<Finding> {
  yield await check("Data folder", () => tryDataDir(dataDir));
  if (envText(env, "HOMEBOX_MCP_FILE_ROOTS")) yield await check("File roots", () => tryRoots(env, dataDir));
  yield await check("Pictures", trySharp);
}

async function tryDataDir(dataDir: string): Promise<Verdict> {
  await ensureDataDir(dataDir);
  const probe = join(dataDir, `${randomUUID()}.tmp`);
  try {
    await writeFile(probe, "probe", { mode: 0o600 });
  } catch (error) {
    return fail(
      `${dataDir} cannot be written to (${codeOf(error)}).\n` +
        "Give it to this user, free some space, or set HOMEBOX_MCP_DATA_DIR to another folder.",
    );
  } finally {
    await rm(probe).catch(() => {});
  }
  const isOpenToOthers = process.platform !== "win32" && ((await stat(dataDir)).mode & 0o077) !== 0;
  return isOpenToOthers ? warn(`${dataDir} is open to other users. Close it with chmod 700.`) : ok(dataDir);
}

async function tryRoots(env: Env, dataDir: string): Promise<Verdict> {
  const roots = await fileRoots(env, dataDir);
  for (const root of roots) {
    try {
      await (await opendir(root)).close();
    } catch (error) {
      return fail(`${root} cannot be read (${codeOf(error)}). Make the folder, or correct HOMEBOX_MCP_FILE_ROOTS.`);
    }
  }
  return ok(roots.join(", "));
}

async function trySharp(): Promise<Verdict> {
  try {
    const { versions } = (await import("sharp")).default;
    return ok(`sharp ${versions.sharp}, ${"emscripten" in versions ? "WebAssembly" : "native"}`);
  } catch (error) {
    return fail(
      `Photos and charts will not work: ${messageOf(error).split("\n")[0]}\n` +
        "Install homebox-mcp again on this machine, without --omit=optional.",
    );
  }
}
