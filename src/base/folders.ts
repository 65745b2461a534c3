import { mkdir } from "node:fs/promises";
import { homedir } from "node:os";
import { resolve } from "node:path";
import envPaths from "env-paths";
import { type Env, envText } from "./env.ts";
import { codeOf, Failure } from "./failure.ts";

/** A client's JSON settings, and a tool's arguments, pass through no shell that would expand `~`. */
export function withHome(path: string): string {
  return path.replace(/^~(?=$|[/\\])/, () => homedir());
}

export function dataDirOf(env: Env): string {
  const chosen = envText(env, "HOMEBOX_MCP_DATA_DIR");
  return chosen ? resolve(withHome(chosen)) : envPaths("homebox-mcp", { suffix: "" }).data;
}

export async function ensureDataDir(dataDir: string): Promise<void> {
  try {
    await mkdir(dataDir, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new Failure(`The data folder cannot be made (${codeOf(error)}). Set HOMEBOX_MCP_DATA_DIR to a writable one.`);
  }
}
