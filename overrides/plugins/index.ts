import type { Env } from "../../src/base/env.ts";
import type { Catalogue } from "../../src/mcp/catalogue.ts";
import { PluginFolder, type ServedPlugin } from "../../src/plugins/folder.ts";
import { callLimitMs, PLUGIN_GROUP, toolsFolder } from "../../src/plugins/settings.ts";
import type { Caller, HomeboxTool } from "../context.ts";
import { withCollection } from "../with-collection.ts";

/** A folder whose plug-ins, once it is started, are tools in the catalogue. */
export function pluginFolder(catalogue: Catalogue<Caller>, env: Env, dataDir: string): PluginFolder {
  const reserved = new Set(catalogue.all().map(({ name }) => name));
  return new PluginFolder({
    path: toolsFolder(env) as string,
    env,
    dataDir,
    callLimitMs: callLimitMs(env),
    isReserved: (name) => reserved.has(name),
    onChange: (plugins) =>
      catalogue.provide(
        PLUGIN_GROUP,
        plugins.map((plugin) => inAnyCollection(toTool(plugin, catalogue))),
      ),
  });
}

/** A plug-in that names `collection` itself, or takes any arguments, gets it as its own. */
function inAnyCollection(tool: HomeboxTool): HomeboxTool {
  const { properties } = tool.input;
  return properties && !properties.collection ? withCollection(tool, { unlisted: true }) : tool;
}

function toTool({ file, version }: ServedPlugin, catalogue: Catalogue<Caller>): HomeboxTool {
  const { readOnly, ...metadata } = version.metadata;
  return {
    ...metadata,
    group: PLUGIN_GROUP,
    // Nothing is known of what it does, so the hints assume the most.
    risk: readOnly ? "read" : "destructive",
    openWorld: true,
    listed: true,
    async run(args, context) {
      const { CallServices } = await import("./services.ts");
      const services = new CallServices(catalogue, context, readOnly);
      return services.complete(file.call(version, args, services, context.signal));
    },
  };
}
