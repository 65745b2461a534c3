import { getZodiosEndpointDefinitionList, getZodSchema } from "openapi-zod-client";
import { Project, SyntaxKind } from "ts-morph";
import type { Api } from "../src/openapi/api.ts";
import {
  documentOf,
  mapValues,
  reachable,
  referenced,
  rewrite,
  type Shape,
  type Shapes,
} from "../src/openapi/description.ts";
import { pascalCase } from "../src/openapi/names.ts";
import { render } from "./templates.ts";

export function emitSchemas({ endpoints, shapes }: Api): string {
  const all: Shapes = { ...shapes };
  const bodies = endpoints.flatMap(({ id, body }) => {
    if (!body) return [];
    const name = referenced(body.shape) ?? `${pascalCase(id)}Body`;
    all[name] ??= body.shape;
    return [{ id, name }];
  });
  const document = documentOf(mapValues(all, escapeChoices)) as Parameters<typeof getZodiosEndpointDefinitionList>[0];
  const ctx = getZodiosEndpointDefinitionList(document);
  // A shape has more dependencies than any shape that it uses, so sorting by their count declares each before its use.
  const needs = (name: string): number => reachable(all[name], all, new Set([name])).size;
  const declarations = Object.keys(all)
    .sort((a, b) => needs(a) - needs(b))
    .map((name) => ({
      name,
      code: getZodSchema({ schema: document.components?.schemas?.[name] ?? {}, ctx }).toString(),
      recursive: reachable(all[name], all).has(name),
    }));
  return toZod4(render("schemas.ts", { declarations, bodies }));
}

/** openapi-zod-client puts an enum's values between quotes as they are. */
function escapeChoices(shape: Shape): Shape {
  const escaped = (choice: string | number): string | number =>
    typeof choice === "string" ? JSON.stringify(choice).slice(1, -1) : choice;
  return rewrite(shape, (part) => (part.enum ? { ...part, enum: part.enum.map(escaped) } : part));
}

/** openapi-zod-client writes for zod 3. */
function toZod4(source: string): string {
  const file = new Project({ useInMemoryFileSystem: true }).createSourceFile(
    "schemas.ts",
    source.replaceAll(".passthrough()", ".loose()"),
  );
  for (const call of file.getDescendantsOfKind(SyntaxKind.CallExpression).reverse()) {
    if (call.getExpression().getText() === "z.record") call.insertArgument(0, "z.string()");
  }
  return file.getFullText();
}
