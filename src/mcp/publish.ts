import type { Tool as PublishedTool, ToolAnnotations } from "@modelcontextprotocol/server";
import type { Schema } from "./schema.ts";
import type { Tool } from "./tool.ts";
import { viewMeta } from "./views.ts";

export type { PublishedTool };

/** llama.cpp spells a limit out in its grammar, and fails on a larger one. The catalogue enforces it all the same. */
const MAX_PUBLISHED_LIMIT = 1999;

/** A tool as `tools/list` shows it. */
export function publishTool<Context>(tool: Tool<Context>): PublishedTool {
  return {
    name: tool.name,
    description: describeTool(tool),
    inputSchema: publishSchema(tool.input, "list") as PublishedTool["inputSchema"],
    annotations: annotate(tool),
    _meta: viewMeta(tool),
  };
}

export function describeTool<Context>(tool: Tool<Context>): string {
  return tool.risk === "read" ? tool.description : `[write] ${tool.description}`;
}

/**
 * Plain JSON Schema, without our private keys. A model may be held to what the `list` says. What a `search` gives is
 * only read, and shows the unlisted arguments too.
 */
export function publishSchema(schema: Schema, use: "list" | "search"): Schema {
  const { keepNull, keepScalar, unlisted, ...published } = schema;
  const publishPart = (part: Schema): Schema =>
    use === "list" && isOpenObject(part) ? asJsonText(part) : publishSchema(part, use);
  if (schema.items) published.items = publishPart(schema.items);
  if (schema.properties) {
    published.properties = Object.fromEntries(
      Object.entries(schema.properties)
        .filter(([, property]) => use === "search" || !property.unlisted)
        .map(([name, property]) => [name, publishPart(property)]),
    );
  }
  for (const limit of ["maxLength", "maxItems"] as const) {
    if ((schema[limit] ?? 0) > MAX_PUBLISHED_LIMIT) delete published[limit];
  }
  return published;
}

function isOpenObject({ type, properties }: Schema): boolean {
  return type === "object" && !properties;
}

/** Some clients close every object, so that an open one could hold nothing. The catalogue reads both forms. */
function asJsonText({ description }: Schema): Schema {
  return { type: "string", description: description ? `JSON object: ${description}` : "JSON object" };
}

/** Each hint costs tokens in every chat, so only those that a client decides by are given. */
function annotate<Context>({ risk, openWorld }: Tool<Context>): ToolAnnotations {
  return {
    readOnlyHint: risk === "read",
    ...(risk !== "read" && { destructiveHint: risk !== "write" }),
    ...(!openWorld && { openWorldHint: false }),
  };
}
