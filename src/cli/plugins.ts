import { envText } from "../base/env.ts";
import type { PluginFolder } from "../plugins/folder.ts";
import type { PluginHost, Plugins } from "./plugin-host.ts";

export async function loadPlugins(host: PluginHost): Promise<Plugins> {
  const folder = await openFolder(host);
  return {
    files: () => folder?.status() ?? [],
    health: () => ({ plugins: folder?.status() }),
    routes: [],
    close: async () => folder?.close(),
  };
}

async function openFolder({ env, settings, catalogue, mode }: PluginHost): Promise<PluginFolder | undefined> {
  if (!envText(env, "HOMEBOX_MCP_TOOLS_DIR")) return undefined;
  const folder = (await import("../../overrides/plugins/index.ts")).pluginFolder(catalogue, env, settings.dataDir);
  await folder.start(mode !== "once");
  return folder;
}
