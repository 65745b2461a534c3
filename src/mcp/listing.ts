import { z } from "zod";
import type { ToolDefinition } from "./definition.ts";
import type { Schema } from "./schema.ts";
import type { ToolListing } from "./tool.ts";

type JsonSchema = z.core.JSONSchema.JSONSchema;

const LIMITS = ["minimum", "maximum", "maxLength", "maxItems"] as const;

/** All of a definition but its handler, as plain data. `make regen` writes these to the manifest. */
export function toListing<Context>(name: string, definition: ToolDefinition<Context>): ToolListing {
  const { group, input, run: _handler, ...about } = definition;
  return {
    name,
    group: group ?? name.replace(/_.*/, ""),
    ...about,
    input: toSchema(z.toJSONSchema(input, { io: "input" }), name),
  };
}

/** Keeps the keywords that every client accepts. Zod still enforces the others when the tool is called. */
function toSchema(json: JsonSchema, path: string): Schema {
  const { anyOf = [], ...outer } = json;
  // This is how zod writes a nullable type that has limits of its own.
  if (anyOf.length === 2 && anyOf[1]?.type === "null") {
    return { ...toSchema({ ...anyOf[0], ...outer }, path), keepNull: true };
  }
  const schema = typeOf(json, path);
  if (json.enum && schema.type === "string") schema.enum = json.enum.map(String);
  for (const keyword of LIMITS) {
    const limit = json[keyword];
    // Zod gives every integer the bounds of a safe one, which would only cost tokens.
    if (limit !== undefined && Math.abs(limit) < Number.MAX_SAFE_INTEGER) schema[keyword] = limit;
  }
  if (json.items) schema.items = toSchema(json.items as JsonSchema, `${path}[]`);
  if (json.properties && !json.additionalProperties) {
    schema.properties = {};
    for (const [key, property] of Object.entries(json.properties)) {
      schema.properties[key] = toSchema(property as JsonSchema, `${path}.${key}`);
    }
  }
  if (json.required) schema.required = json.required;
  if (json.description) schema.description = json.description;
  if (json.unlisted) schema.unlisted = true;
  return schema;
}

/** Model APIs refuse unions, so the two that tools need are published as one type, with a private flag. */
function typeOf(json: JsonSchema, path: string): Schema {
  const types = [json.type ?? []].flat();
  const [type, ...others] = types.filter((name) => name !== "null");
  const isScalar = [type, ...others].join() === "string,number,boolean";
  if (!type || (others.length > 0 && !isScalar)) {
    throw new Error(`${path} needs a single type, as some clients refuse a tool whose schema has a union.`);
  }
  return { type, ...(isScalar && { keepScalar: true }), ...(types.includes("null") && { keepNull: true }) };
}
