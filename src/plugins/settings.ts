import { delimiter, isAbsolute, resolve } from "node:path";
import { type Env, envCount, envList, envText } from "../base/env.ts";
import { Failure } from "../base/failure.ts";
import { withHome } from "../base/folders.ts";
import { quote } from "../base/text.ts";

export const PLUGIN_GROUP = "plugins";

export function toolsFolder(env: Env): string | undefined {
  const folder = withHome(envText(env, "HOMEBOX_MCP_TOOLS_DIR") ?? "");
  if (!folder) return undefined;
  // Its files are run, and a client may start the server in a stranger's repository.
  if (!isAbsolute(folder)) throw new Failure(`HOMEBOX_MCP_TOOLS_DIR must be a whole path, not ${quote(folder)}.`);
  return resolve(folder);
}

export function callLimitMs(env: Env): number {
  const seconds = envCount(env, "HOMEBOX_MCP_TOOL_SECONDS", 10);
  if (seconds === 0) throw new Failure("HOMEBOX_MCP_TOOL_SECONDS must be at least 1.");
  return seconds * 1000;
}

export function scoutRoots(env: Env): string[] {
  return envList(env, "SCOUT_ROOTS")
    .flatMap((part) => part.split(delimiter).filter(Boolean))
    .map((root) => resolve(withHome(root)));
}
