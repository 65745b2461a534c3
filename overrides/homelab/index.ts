import { handlers } from "../../generated/handlers.ts";
import type { Env } from "../../src/base/env.ts";
import { Lab } from "../../src/homelab/lab.ts";
import { configuredIntegrations } from "../../src/homelab/registry.ts";
import type { Schema } from "../../src/mcp/schema.ts";
import type { HomeboxResource, HomeboxTool } from "../context.ts";
import { lazyTools } from "../lazy-tools.ts";
import { withCollection } from "../with-collection.ts";
import type { HomelabCaller } from "./define.ts";

export interface Homelab {
  tools: HomeboxTool[];
  resources: HomeboxResource[];
  close(): Promise<void>;
}

const SCENE_TOOLS = ["ha_list_scenes", "ha_scene"];

/** The tools and resources of the configured integrations, and no others. Nothing is contacted. */
export async function loadHomelab(env: Env): Promise<Homelab> {
  const lab = new Lab(env);
  const integrations = await configuredIntegrations(lab);
  const groups = ["homelab", ...integrations.map(({ id }) => id)];
  const titles = integrations.map(({ title }) => title).join(", ");

  const tools: HomeboxTool[] = [];
  for (const tool of lazyTools<HomelabCaller>(handlers.homelab)) {
    if (!groups.includes(tool.group)) continue;
    if (SCENE_TOOLS.includes(tool.name) && !lab.scenesPath) continue;
    const configured: HomeboxTool = {
      ...tool,
      description: tool.description.replace("{integrations}", titles),
      input: tool.name === "ha_scene" ? await withSceneChoices(tool.input, lab) : tool.input,
      run: (args, context) => tool.run(args, { ...context, lab, integrations }),
    };
    // Only the tools that span the whole lab look at the inventory.
    tools.push(tool.group === "homelab" ? withCollection(configured) : configured);
  }
  const resources = groups.includes("services") ? [servicesResource(lab)] : [];
  return { tools, resources, close: () => lab.close() };
}

async function withSceneChoices(input: Schema, lab: Lab): Promise<Schema> {
  const { readPresets } = await import("../../src/homelab/home-assistant/presets.ts");
  // A faulty file does not stop the server: the scene tools read it again, and report the fault.
  const presets = await readPresets(lab.scenesPath).catch(() => []);
  if (presets.length === 0) return input;
  return {
    ...input,
    properties: { ...input.properties, scene: { type: "string", enum: presets.map(({ name }) => name) } },
  };
}

function servicesResource(lab: Lab): HomeboxResource {
  return {
    uri: "homelab://services",
    name: "Home-lab services",
    description: "The services whose health can be checked.",
    mimeType: "application/json",
    async read({ signal }) {
      const { listServices } = await import("../../src/homelab/services.ts");
      return JSON.stringify(await listServices({ lab, signal }));
    },
  };
}
