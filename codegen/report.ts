import { type Description, type PathOperation, referenced, type Shape } from "../src/openapi/description.ts";

/** A line of text for each named part of a description. */
type Outline = Map<string, string>;

/** What changed between two descriptions, a line each: `+` added, `-` removed, `~` changed. */
export function changeReport(before: Description, after: Description): string {
  const sections = Object.entries({ Operations: outlineOperations, Fields: outlineFields }).flatMap(
    ([title, outline]) => {
      const lines = differences(outline(before), outline(after));
      return lines.length > 0 ? [title, ...lines.map((line) => `  ${line}`)] : [];
    },
  );
  return sections.join("\n") || "Homebox's description has not changed.";
}

function differences(before: Outline, after: Outline): string[] {
  return [...new Set([...before.keys(), ...after.keys()])].sort().flatMap((name) => {
    const old = before.get(name);
    const now = after.get(name);
    if (old === now) return [];
    if (old === undefined) return [`+ ${name}: ${now}`];
    return [now === undefined ? `- ${name}` : `~ ${name}: ${old}\n      is now ${now}`];
  });
}

function outlineOperations({ paths }: Description): Outline {
  return new Map(
    Object.entries(paths).flatMap(([path, item]) =>
      Object.entries(item).map(([verb, operation]) => [`${verb.toUpperCase()} ${path}`, signature(operation)] as const),
    ),
  );
}

function outlineFields({ components }: Description): Outline {
  return new Map(
    Object.entries(components.schemas).flatMap(([name, shape]) => {
      if (!shape.properties) return [[name, spell(shape)] as const];
      return Object.entries(shape.properties).map(
        ([key, field]) =>
          [`${name}.${key}`, spell(field) + (shape.required?.includes(key) ? ", required" : "")] as const,
      );
    }),
  );
}

function signature({ parameters = [], requestBody, responses }: PathOperation): string {
  const takes = parameters.map(({ name, required, schema }) => `${name}${required ? "" : "?"}: ${spell(schema)}`);
  const [body] = Object.values(requestBody?.content ?? {});
  const [reply] = Object.values(Object.values(responses)[0]?.content ?? {});
  if (body?.schema) takes.push(`body: ${spell(body.schema)}`);
  return `(${takes.join(", ")}) -> ${reply?.schema ? spell(reply.schema) : "nothing"}`;
}

function spell(shape: Shape): string {
  const { $ref: _, type, items, properties, required, enum: choices, allOf, ...limits } = shape;
  const field = ([key, child]: [string, Shape]): string =>
    `${key}${required?.includes(key) ? "" : "?"}: ${spell(child)}`;
  const core =
    referenced(shape) ??
    allOf?.map(spell).join(" & ") ??
    choices?.join(" | ") ??
    (items && `${spell(items)}[]`) ??
    (properties && `{${Object.entries(properties).map(field).join(", ")}}`) ??
    type ??
    "any";
  const notes = Object.entries(limits).map(([key, value]) =>
    value === true ? key : `${key} ${JSON.stringify(value)}`,
  );
  return notes.length > 0 ? `${core} (${notes.join(", ")})` : core;
}
