import type { Method, ReplyKind } from "../../generated/operations.ts";
import { Failure } from "../base/failure.ts";
import {
  type Content,
  type Description,
  METHODS,
  type Parameter,
  type PathOperation,
  resolve,
  type Shape,
  type Shapes,
} from "./description.ts";
import { operationId } from "./names.ts";

const BASE_PATH = "/v1/";

export interface Endpoint {
  id: string;
  method: Method;
  /** Below `/api/v1/`. */
  path: string;
  parameters: Parameter[];
  fixedQuery?: Record<string, boolean>;
  body?: { kind: "json" | "form"; required: boolean; shape: Shape };
  reply: { kind: ReplyKind; shape?: Shape; csv?: boolean };
}

export function listEndpoints({ paths, components }: Description): Endpoint[] {
  const endpoints = Object.entries(paths)
    .filter(([path]) => path.startsWith(BASE_PATH))
    .flatMap(([path, item]) =>
      METHODS.flatMap((verb) => {
        const operation = item[verb];
        return operation
          ? splitPrinting(toEndpoint(verb, path.slice(BASE_PATH.length), operation, components.schemas))
          : [];
      }),
    );
  for (const endpoint of endpoints) {
    const first = endpoints.find((other) => other.id === endpoint.id);
    if (first !== endpoint) throw new Failure(`/${first?.path} and /${endpoint.path} would both be ${endpoint.id}.`);
  }
  return endpoints.sort(byPath);
}

/** By code unit, so that the order is the same in every locale. */
function byPath(a: Endpoint, b: Endpoint): number {
  if (a.path === b.path) return 0;
  return a.path < b.path ? -1 : 1;
}

function toEndpoint(verb: string, path: string, operation: PathOperation, shapes: Shapes): Endpoint {
  const declared = operation.parameters ?? [];
  // The path says which parameters it has; Homebox's annotations sometimes forget one.
  const inPath = [...path.matchAll(/\{(.+?)\}/g)].map(([, name = ""]): Parameter => {
    const schema = declared.find((parameter) => parameter.in === "path" && parameter.name === name)?.schema;
    return { in: "path", name, required: true, schema: schema ?? { type: "string" } };
  });
  const { requestBody, responses } = operation;
  return {
    id: operationId(verb, path),
    method: verb.toUpperCase() as Method,
    path,
    parameters: [...inPath, ...declared.filter((parameter) => parameter.in === "query")],
    ...(requestBody && { body: { ...bodyOf(requestBody.content), required: requestBody.required ?? false } }),
    reply: replyOf(verb, Object.values(responses)[0]?.content ?? {}, shapes),
  };
}

function bodyOf(content: Content): { kind: "json" | "form"; shape: Shape } {
  const types = Object.keys(content);
  const json = types.find((type) => !type.includes("form"));
  return { kind: json ? "json" : "form", shape: content[json ?? types[0] ?? ""]?.schema ?? {} };
}

function replyOf(verb: string, content: Content, shapes: Shapes): Endpoint["reply"] {
  const [type, { schema } = {}] = Object.entries(content)[0] ?? [];
  if (!type || !schema) return { kind: verb === "get" ? "binary" : "none" };
  // Homebox declares its images as JSON strings, so only the response itself can tell what a string is.
  if (resolve(schema, shapes).type !== "string") return { kind: "json", shape: schema };
  return type.startsWith("text/") ? { kind: "text", csv: type === "text/csv" } : { kind: "binary" };
}

/** A GET with a `print` switch becomes two operations: a read that cannot print, and a write that does. */
function splitPrinting(endpoint: Endpoint): Endpoint[] {
  const parameters = endpoint.parameters.filter(({ name }) => name !== "print");
  if (endpoint.method !== "GET" || parameters.length === endpoint.parameters.length) return [endpoint];
  const read = { ...endpoint, parameters };
  return [read, { ...read, id: operationId("print", read.path), fixedQuery: { print: true }, reply: { kind: "text" } }];
}
