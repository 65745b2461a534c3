import {
  type Description,
  mapValues,
  reachable,
  referenced,
  renameRefs,
  resolve,
  rewrite,
  type Shape,
  type Shapes,
  sortKeys,
} from "./description.ts";
import { type Endpoint, listEndpoints } from "./endpoints.ts";
import { typeNames } from "./names.ts";

/** The API as the emitters see it: TypeScript's names, and shapes that say what Go really sends. */
export interface Api {
  endpoints: Endpoint[];
  shapes: Shapes;
}

/** Field names by the Go name of their shape. */
export type FieldLists = Record<string, string[]>;

export function fieldLists(description: Description): FieldLists {
  const objects = Object.entries(description.components.schemas).filter(([, shape]) => shape.properties);
  return Object.fromEntries(objects.map(([name, shape]) => [name, Object.keys(shape.properties ?? {})]));
}

export function toApi(description: Description, oldestFields: FieldLists): Api {
  const goShapes = description.components.schemas;
  const names = typeNames(Object.keys(goShapes));
  const rename = (name: string): string => names.get(name) ?? name;
  const merged = (shape: Shape): Shape => renameRefs(mergeParts(shape, goShapes), rename);
  const declared: Shapes = {};
  for (const [goName, shape] of Object.entries(goShapes)) {
    declared[rename(goName)] = merged(markNewFields(shape, oldestFields[goName]));
  }
  const endpoints = listEndpoints(description).map(({ parameters, body, reply, ...endpoint }) => ({
    ...endpoint,
    parameters: renameRefs(parameters, rename),
    ...(body && { body: { ...body, shape: merged(body.shape) } }),
    reply: { ...reply, ...(reply.shape && { shape: asSent(merged(reply.shape)) }) },
  }));
  return splitDirections({ endpoints, shapes: declared });
}

/** Go embeds one struct in another, which the description spells as `allOf`. */
function mergeParts(shape: Shape, shapes: Shapes): Shape {
  return rewrite(shape, (part) => {
    if (!part.allOf || part.allOf.length < 2) return part;
    const parts = part.allOf.map((each) => mergeParts(resolve(each, shapes), shapes));
    const required = parts.flatMap((each) => each.required ?? []);
    const properties = Object.assign({}, ...parts.map((each) => each.properties));
    return { type: "object", properties, ...(required.length > 0 && { required }) };
  });
}

/** The oldest Homebox that we support does not send a field that was added after it. */
function markNewFields(shape: Shape, oldest: string[] | undefined): Shape {
  if (!oldest || !shape.properties) return shape;
  const mark = (field: Shape, key: string): Shape => (oldest.includes(key) ? field : { ...field, "x-omitempty": true });
  return { ...shape, properties: mapValues(shape.properties, mark) };
}

/** Go sends every field that is not `omitempty`, and sends a list that was never filled as `null`. */
function asSent(shape: Shape): Shape {
  return rewrite(shape, (part) => {
    if (!part.properties) return part;
    const properties = mapValues(part.properties, ({ nullable, ...field }): Shape => {
      if (field["x-omitempty"] || !(nullable ?? field.type === "array")) return field;
      return field.$ref ? { allOf: [field], nullable: true } : { ...field, nullable: true };
    });
    return {
      ...part,
      properties,
      required: Object.keys(properties).filter((key) => !properties[key]?.["x-omitempty"]),
    };
  });
}

/**
 * Gives the shapes of replies their sent form. A shape that is also part of a request keeps its looser form there
 * as `…Input`; one that is a whole request body keeps it under its own name.
 */
function splitDirections({ endpoints, shapes }: Api): Api {
  const bodies = endpoints.flatMap(({ body }) => (body ? [body.shape] : []));
  const wholeBodies = new Set(bodies.map(referenced));
  const inRequests = reachable(bodies, shapes);
  const inReplies = reachable(
    endpoints.map(({ reply }) => reply),
    shapes,
  );
  const isSent = (name: string): boolean => inReplies.has(name) && !wholeBodies.has(name) && !!shapes[name]?.properties;
  const asInput = (name: string): string => (isSent(name) ? `${name}Input` : name);
  const split: Shapes = {};
  for (const [name, shape] of Object.entries(shapes)) {
    split[name] = isSent(name) ? asSent(shape) : shape;
    if (inRequests.has(name)) split[asInput(name)] = renameRefs(shape, asInput);
  }
  return {
    endpoints: endpoints.map((endpoint) => ({
      ...endpoint,
      body: endpoint.body && renameRefs(endpoint.body, asInput),
    })),
    shapes: sortKeys(split),
  };
}
