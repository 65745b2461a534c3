/** The parts of the tools' schemas that name an item's keys. */

import { z } from "zod";
import { Failure } from "../../src/base/failure.ts";
import type { EditInput, ItemInput } from "../../src/changes/plan/input.ts";
import { jsonTypeOf, KEYS, SETTABLE_KEYS } from "../../src/inventory/fields.ts";
import { pathKey } from "../../src/inventory/references.ts";
import { scalar, unlisted } from "./arguments.ts";

const advertised = KEYS.filter(({ isAdvertised }) => isAdvertised).map(({ name }) => name);

export const whereDescription =
  'Filter, e.g. in:"Living Room" tag:Tools bought:2022..2023 field.Bid:>price (-is:insured OR no:serial). ' +
  `Keys: ${advertised.join(" ")} field.NAME in:*/Closet (all so named) ` +
  "is:insured|lent|low|expired|empty|lost|sold|archived|place|any (rooms, boxes need is:place), has: no: (key|photo|receipt|manual)";

export type ItemArgs = ItemInput & { location?: string };

type Shape = Record<string, z.ZodType>;

const TYPES = { string: z.string(), number: z.number(), boolean: z.boolean() };

/** The keys that `where` calls by a shorter name, which works here too, and so does `set` itself. `id` would read as which thing is meant. */
const SHORT_NAMED = SETTABLE_KEYS.filter(({ name, setAs }) => name !== setAs && name !== "id");

const customField = z.object({
  name: z.string(),
  value: scalar.optional(),
  type: unlisted(z.enum(["text", "number", "boolean"])),
});

const plainKeys = (keys: typeof SETTABLE_KEYS): Shape =>
  Object.fromEntries(keys.map((key) => [key.setAs, TYPES[jsonTypeOf(key)]]));

/** With these a model that is held to the schema can set anything, since a convention is one of `fields` too. */
const DECLARED: Shape = {
  ...plainKeys(SETTABLE_KEYS.filter(({ customField }) => !customField)),
  parent: z.string(),
  tags: z.array(z.string()),
  fields: z.array(customField),
  type: z.string(),
};

const ALL_KEYS: Shape = {
  ...DECLARED,
  ...plainKeys(SETTABLE_KEYS.filter(({ customField }) => customField)),
  isPlace: z.boolean(),
  location: z.string().describe("Same as parent"),
  ...Object.fromEntries(SHORT_NAMED.map((key) => [key.name, TYPES[jsonTypeOf(key)].describe(`Same as ${key.setAs}`)])),
};

/** All keys work, and all are optional. The tool list spells out `DECLARED`, and the other keys that are named. */
function itemShape(alsoListed: string[], notListed: string[] = []): Shape {
  const isListed = (key: string): boolean => (key in DECLARED && !notListed.includes(key)) || alsoListed.includes(key);
  return Object.fromEntries(
    Object.entries(ALL_KEYS).map(([key, schema]) => [key, isListed(key) ? schema.optional() : unlisted(schema)]),
  );
}

/** One of the `items` of items_add. A new thing is seldom sold already, and items_edit can see to that. */
export const newItem: z.ZodType<ItemArgs & { template?: string }> = z.object({
  ...itemShape(
    ["isPlace", "expires"],
    ["lifetimeWarranty", "archived", "soldTo", "soldPrice", "soldDate", "soldNotes"],
  ),
  name: z.string(),
  parent: z.string().optional().describe("Place or container; a new path is made"),
  warrantyExpires: z.string().optional().describe('A day, "2 years" or "lifetime"'),
  template: unlisted(z.string()),
});

/** The `set` of items_edit. `appendNotes` and `take` belong beside it, but are often put in it. */
export const newValues: z.ZodType<ItemArgs & { appendNotes?: string; take?: number }> = z.object({
  ...itemShape(["isPlace", "lentTo", "dueBack", "minStock", "expires", "replacementCost", "usefulLife"]),
  lost: z.string().optional().describe('How: "stolen"'),
  appendNotes: unlisted(z.string()),
  take: unlisted(z.number()),
});

export type ItemEdit = ItemArgs & Omit<EditInput, "set"> & { id: string; set?: ItemArgs };

/** One of the `items` of items_edit. What stands beside `set` in the call works here too. */
export const itemEdit: z.ZodType<ItemEdit> = z.object({
  id: z.string(),
  ...itemShape([], ["lifetimeWarranty", "warrantyDetails", "soldNotes", "archived", "type"]),
  adjustQuantity: z.number().optional(),
  appendNotes: unlisted(z.string()),
  addTags: unlisted(z.array(z.string())),
  removeTags: unlisted(z.array(z.string())),
  clear: unlisted(z.array(z.string())),
  set: unlisted(z.object(itemShape([]))),
  take: unlisted(z.number().refine(() => false, "it needs a call of its own for each stack, with ids.")),
});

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
