import { convertObj } from "swagger2openapi";
import { Failure, messageOf } from "../base/failure.ts";
import {
  type Content,
  type Description,
  documentOf,
  METHODS,
  mapValues,
  type Parameter,
  type PathOperation,
  pick,
  reachable,
  refName,
  rewrite,
  type Shape,
  sortKeys,
} from "./description.ts";

const SHAPE_KEYS = [
  "$ref",
  "type",
  "nullable",
  "x-omitempty",
  "minimum",
  "maximum",
  "minLength",
  "maxLength",
  "maxItems",
  "required",
  "items",
  "additionalProperties",
  "allOf",
  "oneOf",
  "anyOf",
] as const;

/** Reduces a Swagger 2 or OpenAPI 3.0 document to its paths, parameters and shapes. No prose or example is kept. */
export async function distil(upstream: unknown): Promise<Description> {
  const options = { patch: true, refSiblings: "allOf" } as const;
  const { openapi } = await convertObj(JSON.parse(JSON.stringify(upstream ?? {})), options).catch((error: unknown) => {
    throw new Failure(`That is not an API description in Swagger 2 or OpenAPI 3.0: ${messageOf(error)}`);
  });
  const document = openapi as Description;
  const paths = mapValues(sortKeys(document.paths ?? {}), (item) => {
    const shared = (item as Pick<PathOperation, "parameters">).parameters ?? [];
    const operations = pick(item, METHODS) as Record<string, PathOperation>;
    return mapValues(operations, (operation) => distilOperation(operation, shared, document));
  });
  const shapes = mapValues(document.components?.schemas ?? {}, (shape, name) => bare(withoutEdges(shape, name)));
  return documentOf(pick(shapes, [...reachable(paths, shapes)].sort()), paths);
}

/** Homebox's database rows (`ent.*`) link to each other by `edges`, which would draw its whole data model in. */
function withoutEdges(shape: Shape, name: string): Shape {
  const { edges: _, ...properties } = shape.properties ?? {};
  return name.startsWith("ent.") ? { ...shape, properties } : shape;
}

function distilOperation(operation: PathOperation, shared: Parameter[], document: Description): PathOperation {
  const parameters = [...shared, ...(operation.parameters ?? [])]
    .map((parameter) => inline(parameter, "parameters", document))
    .filter((parameter) => parameter.in === "path" || parameter.in === "query")
    .map((parameter) => ({ ...pick(parameter, ["in", "name", "required"]), schema: bare(parameter.schema ?? {}) }));
  const body = operation.requestBody && inline(operation.requestBody, "requestBodies", document);
  const [status = "200", response] = Object.entries(operation.responses ?? {}).find(([code]) => code < "400") ?? [];
  const content = response && inline(response, "responses", document).content;
  return {
    ...(parameters.length > 0 && { parameters }),
    ...(body && { requestBody: { ...pick(body, ["required"]), content: bareContent(body.content) } }),
    responses: { [status]: { description: "", ...(content && { content: bareContent(content) }) } },
  };
}

function inline<Part extends object>(part: Part, section: string, document: Description): Part {
  if (!("$ref" in part)) return part;
  const parts = (document.components as Record<string, Record<string, unknown>>)[section];
  return parts?.[refName(String(part.$ref))] as Part;
}

function bareContent(content: Content): Content {
  return mapValues(content, ({ schema }) => ({ schema: bare(schema ?? {}) }));
}

function bare(shape: Shape): Shape {
  return rewrite(shape, (part) => ({
    ...pick(part, SHAPE_KEYS),
    ...(part.format === "binary" && { format: "binary" }),
    ...(part.enum && { enum: [...new Set(part.enum)] }),
    ...(part.properties && { properties: sortKeys(part.properties) }),
  }));
}
