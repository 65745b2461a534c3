/** The parts of the tools' schemas that name an item's keys. */

import { z } from "zod";
import { Failure } from "../../src/base/failure.ts";
import type { ItemInput } from "../../src/changes/plan/input.ts";
import { jsonTypeOf, KEYS, SETTABLE_KEYS } from "../../src/inventory/fields.ts";
import { pathKey } from "../../src/inventory/references.ts";
import { scalar, unlisted } from "./arguments.ts";

const advertised = KEYS.filter(({ isAdvertised }) => isAdvertised).map(({ name }) => name);

export const whereDescription =
  'Filter, e.g. in:"Living Room" tag:Tools price:>500 bought:2022..2023 (-is:insured OR no:serial). ' +
  `Keys: ${advertised.join(" ")} field.NAME ` +
  "is:insured|lent|low|sold|archived|place|any, has: no: (key|photo|receipt|manual)";

export type ItemArgs = ItemInput & { location?: string };

const TYPES = { string: z.string(), number: z.number(), boolean: z.boolean() };

/** The keys that `where` calls by a shorter name, which works here too. `id` would read as which thing is meant. */
const SHORT_NAMED = SETTABLE_KEYS.filter(({ name, setAs }) => name !== setAs && name !== "id");

const customField = z.object({
  name: z.string(),
  value: scalar.optional(),
  type: unlisted(z.enum(["text", "number", "boolean"])),
});

const itemKeys: Record<string, z.ZodType> = {
  ...Object.fromEntries(SETTABLE_KEYS.map((key) => [key.setAs, TYPES[jsonTypeOf(key)]])),
  parent: z.string().describe("Place or container; a new path is made"),
  tags: z.array(z.string()),
  warrantyExpires: z.string().describe('YYYY-MM-DD or "2 years"'),
  fields: z.array(customField),
  isPlace: z.boolean(),
  type: z.string().describe("An entity type's name"),
  location: z.string().describe("Same as parent"),
  ...Object.fromEntries(SHORT_NAMED.map((key) => [key.name, TYPES[jsonTypeOf(key)].describe(`Same as ${key.setAs}`)])),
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
export function inputOf({ location, ...input }: ItemArgs): ItemInput {
  if (location && input.parent && pathKey(location) !== pathKey(input.parent)) {
    throw new Failure(
      "In Homebox a thing has one parent, a place or a containing item, so it cannot belong to one and be kept in another. " +
        "Give only the parent, and name the other in a custom field.",
    );
  }
  const values: Record<string, unknown> = { ...input, parent: input.parent ?? location };
  for (const { name, setAs } of SHORT_NAMED) {
    if (values[name] === undefined) continue;
    values[setAs] ??= values[name];
    if (values[setAs] !== values[name]) throw new Failure(`${name} and ${setAs} are one key. Give only one of them.`);
    delete values[name];
  }
  return values;
}
