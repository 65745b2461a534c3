import openapiTS, { astToString, type OpenAPI3 } from "openapi-typescript";
import { Project, SyntaxKind } from "ts-morph";
import ts from "typescript";
import type { Api } from "../src/openapi/api.ts";
import { documentOf, referenced, type Shape, type Shapes } from "../src/openapi/description.ts";
import type { Endpoint } from "../src/openapi/endpoints.ts";
import { camelCase, pascalCase } from "../src/openapi/names.ts";

/** The one flat object that an endpoint's client method takes. */
export function inputShape({ parameters, body }: Endpoint): Shape | undefined {
  const fields = parameters.map(({ name, required, schema }) => ({ name: camelCase(name), required, schema }));
  if (body) fields.push({ name: "body", required: body.required, schema: body.shape });
  if (fields.length === 0) return undefined;
  return {
    type: "object",
    properties: Object.fromEntries(fields.map(({ name, schema }) => [name, schema])),
    required: fields.filter(({ required }) => required).map(({ name }) => name),
  };
}

export function inputTypeName({ id }: Endpoint): string {
  return `${pascalCase(id)}Input`;
}

export function replyTypeName({ id, reply }: Endpoint): string {
  return referenced(reply.shape ?? {}) ?? `${pascalCase(id)}Reply`;
}

export async function emitTypes({ endpoints, shapes }: Api): Promise<string> {
  const all: Shapes = { ...shapes };
  for (const endpoint of endpoints) {
    const input = inputShape(endpoint);
    if (input) all[inputTypeName(endpoint)] = input;
    if (endpoint.reply.shape) all[replyTypeName(endpoint)] ??= endpoint.reply.shape;
  }
  const nodes = await openapiTS(documentOf(all) as OpenAPI3, {
    silent: true,
    emptyObjectsUnknown: true,
    transform: ({ format }) => (format === "binary" ? ts.factory.createTypeReferenceNode("Blob") : undefined),
  });
  return toRootTypes(astToString(nodes, { formatOptions: { removeComments: true } }));
}

/** Lifts `components["schemas"]["X"]` to `X`, so that a compile error names the type that lost a field. */
function toRootTypes(source: string): string {
  const named = source.replace(/components\["schemas"\]\["(\w+)"\]/g, "$1");
  return new Project({ useInMemoryFileSystem: true })
    .createSourceFile("types.ts", named)
    .getInterfaceOrThrow("components")
    .getPropertyOrThrow("schemas")
    .getFirstChildByKindOrThrow(SyntaxKind.TypeLiteral)
    .getProperties()
    .map((shape) => `export type ${shape.getName()} = ${shape.getTypeNodeOrThrow().getText()};`)
    .join("\n\n");
}
