import type { Argument } from "../../generated/operations.ts";
import { Failure } from "../base/failure.ts";
import { isSecretProperty } from "../base/secrets.ts";
import type { Schema } from "../mcp/schema.ts";
import { mapValues, pick, referenced, resolve, type Shape, type Shapes } from "./description.ts";
import type { Endpoint } from "./endpoints.ts";
import { camelCase } from "./names.ts";
import type { ArgumentOverride, Override } from "./override.ts";

export interface ToolInput {
  input: Schema;
  arguments: Record<string, Argument>;
}

/** One value that an endpoint takes, before it has its place among the tool's arguments. */
interface Slot {
  name: string;
  shape: Shape;
  required: boolean;
  argument: Argument;
}

/** Lays an endpoint's path, query and body out as one flat object of arguments. */
export function toolInput(endpoint: Endpoint, override: Override | undefined, shapes: Shapes): ToolInput {
  const slots = [...parameterSlots(endpoint), ...bodySlots(endpoint, shapes)];
  const overrides = override?.args ?? {};
  const stale = Object.keys(overrides).filter((name) => !slots.some((slot) => slot.name === name));
  if (stale.length > 0) {
    throw new Failure(`overrides/operations.ts: ${endpoint.id} has no argument ${stale.join(", ")} any more.`);
  }
  const properties: Record<string, Schema> = {};
  const placed: Record<string, Argument> = {};
  const required: string[] = [];
  for (const slot of slots) {
    const own: ArgumentOverride = overrides[slot.name] ?? {};
    if (own.hidden) continue;
    const twin = placed[own.sameAs ?? slot.name];
    if (twin && (own.sameAs || repeats(slot, twin, endpoint))) {
      twin.copyTo = slot.argument.key;
      continue;
    }
    const name =
      twin || slot.name === "confirm" ? camelCase(`${slot.argument.in} ${slot.name}`) : (own.name ?? slot.name);
    const argument = {
      ...slot.argument,
      ...inferred(slot),
      ...pick(own, ["reference", "default", "pattern", "secret"]),
    };
    const description = own.description ?? describe(argument);
    placed[name] = argument;
    properties[name] = {
      ...toSchema(slot.shape, shapes),
      ...pick(own, ["enum", "keepNull"]),
      ...(description && { description }),
    };
    // The write path fills a reviewed PUT from the stored record, so the caller names only what changes.
    const filled = override && endpoint.method === "PUT" && slot.argument.in === "body";
    if (own.required ?? (slot.required && !filled && own.default === undefined)) required.push(name);
  }
  return { input: { type: "object", properties, ...(required.length > 0 && { required }) }, arguments: placed };
}

function parameterSlots({ parameters, path }: Endpoint): Slot[] {
  return parameters.map(({ name, in: place, required = false, schema }) => {
    const reference = path.startsWith(`entities/{${name}}`) ? "entity" : path.startsWith(`tags/{${name}}`) && "tag";
    const argument: Argument = { in: place as "path" | "query", key: name, ...(reference && { reference }) };
    return { name: camelCase(name), shape: schema, required, argument };
  });
}

function bodySlots({ body }: Endpoint, shapes: Shapes): Slot[] {
  if (!body) return [];
  const { properties, required = [] } = resolve(body.shape, shapes);
  const place = body.kind === "json" ? "body" : "form";
  if (!properties)
    return [{ name: "body", shape: body.shape, required: body.required, argument: { in: place, key: "" } }];
  const files = Object.keys(properties).filter((key) => properties[key]?.format === "binary");
  return Object.entries(properties)
    .sort(([a], [b]) => Number(files.includes(b)) - Number(files.includes(a)))
    .flatMap(([key, shape]): Slot[] => {
      const slot: Slot = {
        name: camelCase(key),
        shape,
        required: required.includes(key),
        argument: { in: place, key },
      };
      if (!files.includes(key)) return [slot];
      const stem = files.length === 1 ? "file" : slot.name;
      return [
        { ...slot, name: `${stem}Base64`, argument: { ...slot.argument, file: "content" } },
        { ...slot, name: `${stem}Name`, argument: { ...slot.argument, file: "name" } },
      ];
    });
}

/** Whether a body field only says again what the caller has given, as the `id` in the body of `PUT /things/{id}`. */
function repeats({ argument }: Slot, twin: Argument, { path }: Endpoint): boolean {
  return argument.in !== "query" && (twin.file === "name" || (twin.in === "path" && path.endsWith(`{${twin.key}}`)));
}

function inferred({ name }: Slot): Partial<Argument> {
  if (/(^t|T)agIds?$/.test(name)) return { reference: "tag" };
  return isSecretProperty(name) ? { secret: true } : {};
}

function describe({ reference, file }: Argument): string | undefined {
  if (file) return file === "content" ? "The file's bytes in base64" : "With its extension";
  if (!reference) return undefined;
  if (reference === "tag") return "Tag, by name or id";
  return `${{ entity: "Item or place", item: "Item", place: "Place" }[reference]}, by name, path, asset ID or id`;
}

/** Converts a shape to the subset of JSON Schema that every client accepts. A recursive reference becomes any object. */
function toSchema(shape: Shape, shapes: Shapes, within: string[] = []): Schema {
  const name = referenced(shape);
  if (name && within.includes(name)) return { type: "object" };
  const inner = (child: Shape): Schema => toSchema(child, shapes, name ? [...within, name] : within);
  const target = resolve(shape, shapes);
  const { type = target.properties ? "object" : undefined, properties, items, required } = target;
  if (!type) return { type: "string", keepScalar: true };
  const choices = target.enum?.filter((choice): choice is string => typeof choice === "string" && choice !== "");
  return {
    type,
    ...(choices?.length && { enum: choices }),
    ...pick(target, ["minimum", "maximum", "maxLength", "maxItems"]),
    ...(type === "array" && { items: inner(items ?? {}) }),
    ...(properties && { properties: mapValues(properties, inner), ...(required?.length && { required }) }),
  };
}
