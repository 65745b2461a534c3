import { type Env, envText } from "../base/env.ts";
import type { FileStatus } from "../plugins/plugin-file.ts";
import { createApp } from "./app.ts";

/**
 * Loads each plug-in once, and reports it together with what a running server last saw of it.
 * It starts the whole application, without reaching Homebox, since only that knows which names are taken.
 */
export async function checkPlugins(env: Env): Promise<FileStatus[]> {
  if (!envText(env, "HOMEBOX_MCP_TOOLS_DIR")) return [];
  const app = await createApp(env, "once");
  const files = app.plugins?.files() ?? [];
  await app.close();
  return files;
}
