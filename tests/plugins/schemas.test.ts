import { execFile } from "node:child_process";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { writeDeclarations } from "../../scripts/plugin-types.ts";
import { coerceArguments } from "../../src/mcp/coerce.ts";
import { publishSchema } from "../../src/mcp/publish.ts";
import { portable } from "../../src/plugins/runner/portable.ts";
import { root } from "../support/build.ts";
import { folderWith, plugin, serve } from "./setup.ts";

const echo = (name: string, schema: string) =>
  `import { z } from "zod";${plugin(name, "return JSON.stringify(args)", `readOnly: true, inputSchema: ${schema}`)}`;

const SHAPE = `{
  type: z.enum(["van", "tent"]).describe("Where to sleep"), nights: z.number().int().min(1).default(2),
  code: z.string().regex(/^A/).nullish(), tags: z.array(z.string()).optional(),
}`;
const JSON_SCHEMA = JSON.stringify({
  $schema: "http://json-schema.org/draft-07/schema#",
  type: "object",
  properties: {
    type: { $ref: "#/definitions/kind", description: "Where to sleep" },
    nights: { type: "integer", minimum: 1, default: 2 },
    code: { type: ["string", "null"], pattern: "^A" },
    tags: { type: "array", items: { type: "string" } },
  },
  required: ["type"],
  additionalProperties: false,
  definitions: { kind: { enum: ["van", "tent"] } },
});

test("a zod shape, a zod object and JSON Schema are published, coerced and checked alike", async () => {
  const { listed, json, call } = await serve({
    "shape.js": echo("shape", SHAPE),
    "object.js": echo("object", `z.object(${SHAPE})`),
    "json.js": echo("json", JSON_SCHEMA),
  });
  for (const name of ["shape", "object", "json"]) {
    expect((await listed(name))?.inputSchema).toEqual({
      type: "object",
      properties: {
        type: { type: "string", enum: ["van", "tent"], description: "Where to sleep" },
        nights: { type: "integer", minimum: 1, description: "(default: 2)" },
        code: { type: "string", description: '(pattern: "^A")' },
        tags: { type: "array", items: { type: "string" } },
      },
      required: ["type"],
    });
    expect(await json(name, { type: "Van", nights: null, tags: '["a"]' })).toEqual({
      type: "van",
      nights: 2,
      tags: ["a"],
    });
    expect((await call(name, { type: "van", code: "B" })).text).toMatch(/^Error: code: /);
    expect((await call(name, { type: "van", night: 1 })).text).toContain('Did you mean "nights"');
    expect((await call(name)).text).toBe("Error: type is required.");
  }
});

test("a handler may return one block, several, or a whole result", async () => {
  const picture = { type: "image", data: "AAAA", mimeType: "image/png" };
  const words = { type: "text", text: "No." };
  const returning = (name: string, value: unknown) => plugin(name, `return ${JSON.stringify(value)}`);
  const { call } = await serve({
    "one.js": returning("one", picture),
    "several.js": returning("several", [words, picture]),
    "whole.js": returning("whole", { content: [words] }),
    "refusal.js": returning("refusal", { content: [words], isError: true }),
  });
  expect((await call("one")).content).toEqual([picture]);
  expect((await call("several")).content).toEqual([words, picture]);
  expect((await call("whole")).content).toEqual([words]);
  expect(await call("refusal")).toMatchObject({ isError: true, text: "Error: No." });
});

const tree = z.object({
  get inner() {
    return tree.optional();
  },
});
/** A schema, and a value that fits it. */
const { typed } = fc.letrec<{ typed: [z.ZodType, unknown] }>((tie) => ({
  typed: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom<[z.ZodType, unknown][]>(
      [z.string().min(1), "text"],
      [z.email(), "a@example.com"],
      [z.number().positive(), 1.5],
      [z.literal([1, 2]), 2],
      [z.union([z.literal("a"), z.literal("b")]), "b"],
      [z.enum(["", "x"]), "x"],
      [z.boolean(), false],
      [z.any(), { any: [1] }],
      [tree, { inner: { inner: {} } }],
    ),
    tie("typed").map(([schema, value]) => [z.array(schema), [value]]),
    tie("typed").map(([schema, value]) => [z.object({ key: schema }), { key: value }]),
    tie("typed").map(([schema, value]) => [z.record(z.string(), schema), { key: value }]),
    tie("typed").map(([schema, value]) => [schema.nullable(), value]),
    tie("typed").map(([schema]) => [schema.nullable(), null]),
    fc.tuple(tie("typed"), tie("typed")).map(([[a], [b, value]]) => [z.union([a, b]), value]),
    fc.tuple(tie("typed"), tie("typed")).map(([[a, x], [b, y]]) => [z.tuple([a, b]), [x, y]]),
  ),
}));

test("what fits a plug-in's schema passes the published one unchanged, which has no keyword that clients refuse", () => {
  const property = fc.property(typed, ([schema, value]) => {
    const input = portable(z.toJSONSchema(z.object({ value: schema }), { io: "input" }));
    expect(coerceArguments({ value }, input)).toEqual({ value });
    expect(JSON.stringify(publishSchema(input, "search"))).not.toMatch(
      /"(\$\w+|anyOf|oneOf|format|const|additionalProperties|prefixItems|keepNull)":|"type":\[/,
    );
  });
  fc.assert(property, { seed: 9, numRuns: 1000 });
});

test("the declarations type the examples, and catch mistakes, in a folder with no install", async () => {
  const types = await folderWith();
  await writeDeclarations(types.path);
  const folder = await folderWith({
    "tsconfig.json": JSON.stringify({
      extends: join(types.path, "tsconfig.json"),
      compilerOptions: { checkJs: true, skipLibCheck: false },
    }),
    "wrong.ts": `import { defineTool } from "homebox-mcp"; import { z } from "zod";
      export default defineTool({ name: "a", description: "b", inputSchema: { count: z.number() },
        handler: async ({ count }, { inventory }) => count.trim() + (await inventory.get("x")).price });`,
  });
  await cp(join(root, "examples"), folder.path, { recursive: true });
  const tsc = join(root, "node_modules/typescript/bin/tsc");
  const { stdout } = await promisify(execFile)(process.execPath, [tsc], { cwd: folder.path }).catch((error) => error);
  expect(stdout.trim().split("\n")).toEqual([
    expect.stringMatching(/^wrong\.ts.*'trim' does not exist on type 'number'/),
    expect.stringMatching(/^wrong\.ts.*'price' does not exist on type 'Item'/),
  ]);
});
