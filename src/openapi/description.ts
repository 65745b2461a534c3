/** The part of OpenAPI 3.0 that the generator keeps, and ways to walk it. */

export interface Shape {
  $ref?: string;
  type?: "string" | "number" | "integer" | "boolean" | "array" | "object";
  format?: string;
  enum?: (string | number)[];
  nullable?: boolean;
  minimum?: number;
  maximum?: number;
  minLength?: number;
  maxLength?: number;
  maxItems?: number;
  required?: string[];
  properties?: Record<string, Shape>;
  additionalProperties?: boolean | Shape;
  items?: Shape;
  allOf?: Shape[];
  oneOf?: Shape[];
  anyOf?: Shape[];
  "x-omitempty"?: boolean;
}

export type Shapes = Record<string, Shape>;
export type Content = Record<string, { schema?: Shape }>;

export interface Parameter {
  name: string;
  in: string;
  required?: boolean;
  schema: Shape;
  "x-decoded-twice"?: boolean;
}

export interface PathOperation {
  parameters?: Parameter[];
  requestBody?: { required?: boolean; content: Content };
  responses: Record<string, { description: string; content?: Content }>;
}

export const METHODS = ["get", "post", "put", "patch", "delete"] as const;

export interface Description {
  openapi: string;
  info: { title: string; version: string };
  paths: Record<string, Partial<Record<(typeof METHODS)[number], PathOperation>>>;
  components: { schemas: Shapes };
}

export function documentOf(schemas: Shapes, paths: Description["paths"] = {}): Description {
  return { openapi: "3.0.0", info: { title: "Homebox", version: "1" }, paths, components: { schemas } };
}

function refTo(name: string): Shape {
  return { $ref: `#/components/schemas/${name}` };
}

export function refName(ref: string): string {
  return decodeURIComponent(ref.slice(ref.lastIndexOf("/") + 1));
}

/** The name of the shape that this one stands for, if it is a reference. */
export function referenced(shape: Shape): string | undefined {
  const ref = shape.$ref ?? (shape.allOf?.length === 1 ? shape.allOf[0]?.$ref : undefined);
  return ref && refName(ref);
}

export function resolve(shape: Shape, shapes: Shapes): Shape {
  const name = referenced(shape);
  return name ? resolve(shapes[name] ?? {}, shapes) : shape;
}

/** The same, for every reference anywhere in a value, pointing at `rename(name)`. */
export function renameRefs<Value>(value: Value, rename: (name: string) => string): Value {
  return JSON.parse(JSON.stringify(value), (key, child) =>
    key === "$ref" ? refTo(rename(refName(child))).$ref : child,
  );
}

/** The names of all shapes that a value refers to, directly or through others. */
export function reachable(value: unknown, shapes: Shapes, found = new Set<string>()): Set<string> {
  renameRefs(value, (name) => {
    if (!found.has(name)) reachable(shapes[name] ?? {}, shapes, found.add(name));
    return name;
  });
  return found;
}

/** Rebuilds a shape from the inside out. References are not followed. */
export function rewrite(shape: Shape, change: (shape: Shape) => Shape): Shape {
  const inner = (child: Shape): Shape => rewrite(child, change);
  const { properties, additionalProperties, items, allOf, oneOf, anyOf } = shape;
  return change({
    ...shape,
    ...(properties && { properties: mapValues(properties, inner) }),
    ...(typeof additionalProperties === "object" && { additionalProperties: inner(additionalProperties) }),
    ...(items && { items: inner(items) }),
    ...(allOf && { allOf: allOf.map(inner) }),
    ...(oneOf && { oneOf: oneOf.map(inner) }),
    ...(anyOf && { anyOf: anyOf.map(inner) }),
  });
}

export function mapValues<From, To>(
  record: Record<string, From>,
  change: (value: From, key: string) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value, key)]));
}

export function pick<Value extends object, Key extends keyof Value>(
  value: Value,
  keys: readonly Key[],
): Pick<Value, Key> {
  const present = keys.filter((key) => value[key] !== undefined);
  return Object.fromEntries(present.map((key) => [key, value[key]])) as Pick<Value, Key>;
}

export function sortKeys<Value>(record: Record<string, Value>): Record<string, Value> {
  return Object.fromEntries(Object.entries(record).sort(([a], [b]) => (a < b ? -1 : 1)));
}
