/** The part of JSON Schema that every MCP client accepts: one type per property, no references, unions or formats. */
export interface Schema {
  type: "string" | "number" | "integer" | "boolean" | "array" | "object";
  description?: string;
  enum?: readonly string[];
  minimum?: number;
  maximum?: number;
  maxLength?: number;
  maxItems?: number;
  items?: Schema;
  /** An object without `properties` takes any keys. */
  properties?: Record<string, Schema>;
  required?: readonly string[];
  /** Ours, and never published: `null` is passed on instead of meaning "not given". */
  keepNull?: boolean;
  /** Ours, and never published: a number or boolean sent for this string is passed on as it came. */
  keepScalar?: boolean;
  /** Ours, and never published: the property is accepted, but left out of `tools/list` to save tokens. */
  unlisted?: boolean;
}

/** A schema that carries the TypeScript type of its values. */
export type Typed<Value> = Schema & { readonly value?: Value };
export type Shape = Record<string, Typed<unknown>>;
export type ValueOf<S> = S extends { readonly value?: infer Value } ? Value : never;
export type Values<S extends Shape, Required extends keyof S> = { [K in Required]: ValueOf<S[K]> } & {
  [K in Exclude<keyof S, Required>]?: ValueOf<S[K]>;
};

type Limits = Pick<Schema, "minimum" | "maximum" | "maxLength" | "maxItems">;

function described<Value>(schema: Schema, description?: string): Typed<Value> {
  return description ? { ...schema, description } : schema;
}

/** Builds a tool's input schema as plain data, which costs nothing at start-up. */
export const arg = {
  string: (description?: string, limits?: Limits): Typed<string> =>
    described({ type: "string", ...limits }, description),
  number: (description?: string, limits?: Limits): Typed<number> =>
    described({ type: "number", ...limits }, description),
  integer: (description?: string, limits?: Limits): Typed<number> =>
    described({ type: "integer", ...limits }, description),
  boolean: (description?: string): Typed<boolean> => described({ type: "boolean" }, description),
  scalar: (description?: string): Typed<string | number | boolean> =>
    described({ type: "string", keepScalar: true }, description),
  oneOf: <const Choice extends string>(choices: readonly Choice[], description?: string): Typed<Choice> =>
    described({ type: "string", enum: choices }, description),
  list: <Item>(items: Typed<Item>, description?: string, limits?: Limits): Typed<Item[]> =>
    described({ type: "array", items, ...limits }, description),
  object: <S extends Shape, Required extends keyof S & string = never>(
    properties: S,
    required: readonly Required[] = [],
    description?: string,
  ): Typed<Values<S, Required>> =>
    described({ type: "object", properties, ...(required.length > 0 && { required }) }, description),
  anyObject: (description?: string): Typed<Record<string, unknown>> => described({ type: "object" }, description),
  nullable: <Value>(schema: Typed<Value>): Typed<Value | null> => ({ ...schema, keepNull: true }),
  unlisted: <Value>(schema: Typed<Value>): Typed<Value> => ({ ...schema, unlisted: true }),
};
