import type { ZodRawShape, ZodType } from "zod";
import { Failure } from "../../base/failure.ts";
import { didYouMean, quote } from "../../base/text.ts";
import type { Context } from "../api.d.ts";
import type { LoadResult } from "../messages.ts";
import { type JsonSchema, portable } from "./portable.ts";

/** With the server's name, that is the 60 characters that Cursor allows. */
const NAME = /^[A-Za-z][\w-]{0,47}$/;
/** Claude Code cuts a longer one. */
const MAX_DESCRIPTION_CHARS = 2000;

export interface Definition {
  metadata: Omit<LoadResult, "sources">;
  run(args: Record<string, unknown>, context: Context): Promise<unknown>;
}

/** Checks a plug-in's default export. */
export async function define(exported: unknown): Promise<Definition> {
  if (typeof exported !== "object" || exported === null) {
    throw new Error(
      "It needs `export default { name, description, inputSchema, handler }`. If it is no tool, start its name with _.",
    );
  }
  const { name, description, inputSchema = {}, readOnly = false, handler } = exported as Record<string, unknown>;
  if (typeof name !== "string" || !NAME.test(name)) {
    throw new Error("name must start with a letter, and be at most 48 letters, digits, _ or -.");
  }
  if (typeof description !== "string" || !description.trim() || description.length > MAX_DESCRIPTION_CHARS) {
    throw new Error(`description must say what the tool does, in at most ${MAX_DESCRIPTION_CHARS} characters.`);
  }
  if (typeof handler !== "function") throw new Error("handler must be a function.");
  if (typeof readOnly !== "boolean") throw new Error("readOnly must be true or false.");
  refuseMisspelling(exported);
  const { json, validator } = await readSchema(inputSchema);
  return {
    metadata: { name, description, readOnly, input: { properties: {}, ...portable(json), type: "object" } },
    run: async (args, context) => handler.call(exported, validator ? await validate(args, validator) : args, context),
  };
}

/** These two may be left out, so a slip in either would otherwise go unnoticed. */
function refuseMisspelling(exported: object): void {
  const missing = ["inputSchema", "readOnly"].filter((key) => !(key in exported));
  for (const key of Object.keys(exported)) {
    const suggestion = didYouMean(key, missing);
    if (suggestion) throw new Error(`${quote(key)} is not a plug-in's key.${suggestion}`);
  }
}

async function readSchema(given: unknown): Promise<{ json: JsonSchema; validator?: ZodType }> {
  const invalid = new Error(
    'inputSchema must be a zod shape such as { q: z.string() }, or JSON Schema of type "object".',
  );
  if (typeof given !== "object" || given === null || Array.isArray(given)) throw invalid;
  if (Object.keys(given).length === 0) return { json: {} };
  const { z } = await import("./zod.ts");
  const isZod = (value: unknown): value is ZodType => value instanceof z.ZodType;
  let own: ZodType | undefined;
  if (isZod(given)) own = given;
  else if (Object.values(given).every(isZod)) own = z.object(given as ZodRawShape);
  const json = (own ? z.toJSONSchema(own, { io: "input", unrepresentable: "any" }) : given) as JsonSchema;
  if (json.type !== "object") throw invalid;
  return { json, validator: own ?? z.fromJSONSchema(json as Parameters<typeof z.fromJSONSchema>[0]) };
}

async function validate(args: unknown, validator: ZodType): Promise<unknown> {
  const { data, error } = await validator.safeParseAsync(args);
  if (!error) return data;
  throw new Failure(error.issues.map(({ path, message }) => `${path.join(".") || "arguments"}: ${message}`));
}
