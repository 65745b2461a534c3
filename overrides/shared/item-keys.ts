/** The parts of the tools' schemas that name an item's keys. */

import { z } from "zod";
import { entityUpdateFields } from "../../generated/fields.ts";
import { Failure } from "../../src/base/failure.ts";
import type { ItemInput } from "../../src/changes/plan/input.ts";
import { pathKey } from "../../src/inventory/references.ts";
import { scalar, unlisted } from "./arguments.ts";

export const whereDescription =
  'Filter, e.g. in:"Living Room" tag:Tools price:>500 bought:2022..2023 (-is:insured OR no:serial). Keys: id in parent ' +
  "tag type name maker model serial vendor price quantity bought sold warranty added changed field.NAME " +
  "is:insured|lent|low|sold|archived|place|any, has: no: (key|photo|receipt|manual)";

export type ItemArgs = ItemInput & { location?: string; warranty?: string };

const TYPES = { string: z.string(), number: z.number(), boolean: z.boolean() };
const NOT_SET_DIRECTLY = /^(id|parentId|entityTypeId|syncChildEntityLocations)$/;

/** Every key that a PUT takes is accepted, so a field that Homebox adds can be set once regenerated. */
const generatedKeys = Object.entries(entityUpdateFields).flatMap(([key, type]) =>
  type === "array" || NOT_SET_DIRECTLY.test(key) ? [] : [[key, TYPES[type]]],
);

const customField = z.object({
  name: z.string(),
  value: scalar.optional(),
  type: unlisted(z.enum(["text", "number", "boolean"])),
});

const itemKeys: Record<string, z.ZodType> = {
  ...Object.fromEntries(generatedKeys),
  parent: z.string().describe("Place or container; a new path is made"),
  tags: z.array(z.string()),
  warrantyExpires: z.string().describe('YYYY-MM-DD or "2 years"'),
  fields: z.array(customField),
  lentTo: z.string(),
  dueBack: z.string(),
  minStock: z.number(),
  isPlace: z.boolean(),
  type: z.string().describe("An entity type's name"),
  location: z.string().describe("Same as parent"),
  warranty: z.string().describe("Same as warrantyExpires"),
};

/** All keys work, and all are optional. Only those named are spelled out in the tool list, and they come first. */
function itemSchema(listedKeys: string): z.ZodObject {
  const shape: Record<string, z.ZodType> = {};
  for (const key of listedKeys.split(" ")) shape[key] = (itemKeys[key] as z.ZodType).optional();
  for (const [key, schema] of Object.entries(itemKeys)) shape[key] ??= unlisted(schema);
  return z.object(shape);
}

/** One of the `items` of items_add. */
export const newItem: z.ZodType<ItemArgs> = itemSchema(
  "name parent quantity tags manufacturer modelNumber serialNumber purchasePrice purchaseFrom purchaseDate warrantyExpires insured notes fields isPlace",
).extend({ name: z.string() });

/** The `set` of items_edit. `appendNotes` and `take` belong beside it, but are often put in it. */
export const newValues: z.ZodType<ItemArgs & { appendNotes?: string; take?: number }> = itemSchema(
  "parent lentTo dueBack minStock soldTo soldPrice soldDate archived",
)
  .extend({ appendNotes: unlisted(z.string()), take: unlisted(z.number()) })
  .describe("Also any key of items_add");

/** Puts each alias under the key that it stands for. */
export function inputOf({ location, warranty, ...input }: ItemArgs): ItemInput {
  if (location && input.parent && pathKey(location) !== pathKey(input.parent)) {
    throw new Failure(
      "In Homebox a thing has one parent, a place or a containing item, so it cannot belong to one and be kept in another. " +
        "Give only the parent, and name the other in a custom field.",
    );
  }
  return { ...input, parent: input.parent ?? location, warrantyExpires: input.warrantyExpires ?? warranty };
}
