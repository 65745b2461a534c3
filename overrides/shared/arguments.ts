import { z } from "zod";

/** An optional argument that works, but is left out of `tools/list` to save tokens. `tools_search` shows it. */
export function unlisted<Type extends z.ZodType>(schema: Type): z.ZodOptional<Type> {
  return schema.optional().meta({ unlisted: true });
}

/** Published as text, but a number or a boolean reaches the handler as it came. */
export const scalar = z.union([z.string(), z.number(), z.boolean()]);

export const confirm = z.string().optional().describe("Token from a preview");

export const page = z.int().min(1).optional();

export const reference = z.string().describe("Name, path, asset ID or id");

/** The two ways to say which things a write is for. */
export const selection = { ids: z.array(z.string()).optional(), where: z.string().optional() };
