/** A description from the network may hold anything, and a model reads what is made of it. Only plain names pass. */

import type { Operation } from "../../generated/operations.ts";
import { Failure } from "../base/failure.ts";
import type { Schema } from "../mcp/schema.ts";
import { mapValues } from "./description.ts";

const MAX_PATH_CHARACTERS = 120;
const MAX_INPUT_CHARACTERS = 10_000;
const NAME = /^[\w.:/+[\]-]{0,48}$/;
/** The first segment decides the risk, so it is never a placeholder. No segment is empty or begins with a dot. */
const PATH = /^\/v1\/[a-z][a-z\d-]*(\/(\w[\w.-]*|\{\w[\w-]*\}))*$/;
const TYPES = ["string", "number", "integer", "boolean", "array", "object"];

export function isPlainPath(path: string): boolean {
  return path.length <= MAX_PATH_CHARACTERS && PATH.test(path);
}

/** Drops a list of choices that holds sentences, and fails on any other text where a name or a number belongs. */
export function withoutProse(row: Operation): Operation {
  const { tool } = row;
  if (!tool) return row;
  const hasPlainKeys = Object.values(tool.arguments).every(({ key }) => isName(key));
  if (!hasPlainKeys || JSON.stringify(tool.input).length > MAX_INPUT_CHARACTERS) throw notPlain();
  return { ...row, tool: { ...tool, input: plainSchema(tool.input) } };
}

function plainSchema({ enum: choices, ...schema }: Schema): Schema {
  const { type, properties, items, required = [], minimum, maximum, maxLength, maxItems } = schema;
  const isPlain =
    TYPES.includes(type) &&
    Array.isArray(required) &&
    [...Object.keys(properties ?? {}), ...required].every(isName) &&
    [minimum, maximum, maxLength, maxItems].every((limit) => limit === undefined || typeof limit === "number");
  if (!isPlain) throw notPlain();
  return {
    ...schema,
    ...(choices?.every(isName) && { enum: choices }),
    ...(items && { items: plainSchema(items) }),
    ...(properties && { properties: mapValues(properties, plainSchema) }),
  };
}

function isName(text: unknown): boolean {
  return typeof text === "string" && NAME.test(text);
}

function notPlain(): Failure {
  return new Failure("The operation's arguments are not plain names and types.");
}
