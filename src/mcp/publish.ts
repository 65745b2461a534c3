import type { Tool as PublishedTool, ToolAnnotations } from "@modelcontextprotocol/server";
import type { Schema } from "./schema.ts";
import type { Tool } from "./tool.ts";

export type { PublishedTool };

/** A tool as `tools/list` shows it. */
export function publishTool<Context>(tool: Tool<Context>): PublishedTool {
  return {
    name: tool.name,
    description: describeTool(tool),
    inputSchema: publishSchema(tool.input, { unlisted: false }) as PublishedTool["inputSchema"],
    annotations: annotate(tool),
  };
}

export function describeTool<Context>(tool: Tool<Context>): string {
  return tool.risk === "read" ? tool.description : `[write] ${tool.description}`;
}

/** Plain JSON Schema, without our private keys. */
export function publishSchema(schema: Schema, show: { unlisted: boolean }): Schema {
  const { keepNull, keepScalar, unlisted, ...published } = schema;
  if (schema.items) published.items = publishSchema(schema.items, show);
  if (schema.properties) {
    published.properties = Object.fromEntries(
      Object.entries(schema.properties)
        .filter(([, property]) => show.unlisted || !property.unlisted)
        .map(([name, property]) => [name, publishSchema(property, show)]),
    );
  }
  return published;
}

/** Each hint costs tokens in every chat, so only those that a client decides by are given. */
function annotate<Context>({ risk, openWorld }: Tool<Context>): ToolAnnotations {
  return {
    readOnlyHint: risk === "read",
    ...(risk !== "read" && { destructiveHint: risk !== "write" }),
    ...(!openWorld && { openWorldHint: false }),
  };
}
