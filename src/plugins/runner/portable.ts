import type { Schema } from "../../mcp/schema.ts";

export interface JsonSchema {
  type?: string | string[];
  description?: string;
  enum?: unknown[];
  const?: unknown;
  properties?: Record<string, JsonSchema>;
  required?: string[];
  items?: JsonSchema;
  anyOf?: JsonSchema[];
  oneOf?: JsonSchema[];
  allOf?: JsonSchema[];
  $ref?: string;
  $defs?: Record<string, JsonSchema>;
  definitions?: Record<string, JsonSchema>;
  [keyword: string]: unknown;
}

const LIMITS = ["minimum", "maximum", "maxLength", "maxItems"] as const;
/** Keywords that some clients refuse. A model can still read them in the description. */
const DESCRIBED_KEYWORDS = [
  "default",
  "format",
  "pattern",
  "minLength",
  "minItems",
  "exclusiveMinimum",
  "exclusiveMaximum",
];

/**
 * The part of a plug-in's schema that every client accepts, since one that is refused can take the whole server with it.
 * It never asks for more than the full schema, which still checks each call.
 */
export function portable(json: JsonSchema, root = json, within: readonly string[] = []): Schema {
  const { $ref, anyOf, oneOf, allOf, ...own } = json;
  if ($ref) {
    const target = $ref === "#" ? root : (root.$defs ?? root.definitions)?.[$ref.split("/").at(-1) as string];
    return portable(within.includes($ref) ? own : { ...target, ...own }, root, [...within, $ref]);
  }
  const alternatives = anyOf ?? oneOf ?? (allOf?.length === 1 ? allOf : undefined);
  if (alternatives && !own.properties) {
    const others = alternatives.filter(({ type }) => type !== "null");
    const merged = portable({ ...common(others), ...own }, root, within);
    return others.length < alternatives.length ? { ...merged, keepNull: true } : merged;
  }
  const choices = "const" in own ? [own.const] : own.enum;
  const given = choices?.filter((choice) => choice !== null);
  const declared = [own.type ?? choices?.map((choice) => (choice === null ? "null" : typeof choice)) ?? []].flat();
  const [type, ...otherTypes] = new Set(declared.filter((name) => name !== "null"));
  const schema = (otherTypes.length === 0 && type ? { type } : {}) as Schema;
  if (declared.length === 0 || declared.includes("null")) schema.keepNull = true;
  const isEnum = schema.type === "string" && given?.every((choice) => choice !== "");
  if (isEnum) schema.enum = given as string[];
  const described = DESCRIBED_KEYWORDS.filter((key) => key in own && !(key === "pattern" && own.format));
  const notes = [
    ...(given && !isEnum ? [`one of ${JSON.stringify(given)}`] : []),
    ...described.map((key) => `${key}: ${JSON.stringify(own[key])}`),
  ];
  const description = [own.description, notes.length > 0 && `(${notes.join(", ")})`].filter(Boolean).join(" ");
  if (description) schema.description = description;
  for (const key of LIMITS) {
    const limit = own[key];
    if (typeof limit === "number" && Math.abs(limit) < Number.MAX_SAFE_INTEGER) schema[key] = limit;
  }
  if (schema.type === "array") schema.items = portable(own.prefixItems ? {} : { ...own.items }, root, within);
  if (schema.type === "object" && own.properties) {
    const entries = Object.entries(own.properties);
    schema.properties = Object.fromEntries(entries.map(([key, inner]) => [key, portable({ ...inner }, root, within)]));
    const required = entries.filter(([key, inner]) => own.required?.includes(key) && inner.default === undefined);
    if (required.length > 0) schema.required = required.map(([key]) => key);
  }
  return schema;
}

/** What holds whichever alternative is taken. */
function common(alternatives: JsonSchema[]): JsonSchema {
  if (alternatives.length === 1) return alternatives[0] as JsonSchema;
  if (alternatives.every((one) => "const" in one)) return { enum: alternatives.map((one) => one.const) };
  return alternatives.every(({ type }) => type) ? { type: alternatives.flatMap(({ type }) => type ?? []) } : {};
}
