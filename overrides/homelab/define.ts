import type { z } from "zod";
import type { Task } from "../../src/base/task.ts";
import type { Integration } from "../../src/homelab/integration.ts";
import type { Lab } from "../../src/homelab/lab.ts";
import { type ToolDefinition, toolDefiner } from "../../src/mcp/definition.ts";
import type { Caller } from "../context.ts";
import { cappedJson } from "../shared/capped-json.ts";

export interface HomelabCaller extends Caller {
  lab: Lab;
  /** Those that are configured. */
  integrations: Integration[];
}

/** For a tool that spans every integration. */
export const defineHomelabTool = toolDefiner<HomelabCaller>();

interface IntegrationTool<Input extends z.ZodObject> extends Omit<ToolDefinition<HomelabCaller, Input>, "run"> {
  run(args: z.output<Input>, context: HomelabCaller & Task): Promise<object>;
}

/** For a tool of one integration, which its group names. It replies in JSON. */
export function defineIntegrationTool<Input extends z.ZodObject>(
  tool: IntegrationTool<Input>,
): ToolDefinition<HomelabCaller, Input> {
  return { ...tool, openWorld: true, run: async (args, context) => cappedJson(await tool.run(args, context)) };
}
