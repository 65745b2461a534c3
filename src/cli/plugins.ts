import type { PluginHost, Plugins } from "./plugin-host.ts";

export async function loadPlugins(_host: PluginHost): Promise<Plugins> {
  return { health: () => ({}), routes: [], close: async () => {} };
}
