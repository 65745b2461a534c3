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
