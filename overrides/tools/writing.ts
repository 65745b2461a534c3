import { entityUpdateFields } from "../../generated/fields.ts";
import type { ItemInput } from "../../src/changes/plan/input.ts";
import { arg, type Schema, type Typed } from "../../src/mcp/schema.ts";
import { defineTool, type HomeboxTool } from "../context.ts";

const names = (description?: string) => arg.list(arg.string(), description);
export const confirm = arg.string("Token from a preview");

/** Every key that a PUT takes is accepted, so a field that Homebox adds can be set once regenerated. */
const generatedKeys = Object.entries(entityUpdateFields).flatMap(([key, type]): [string, Schema][] =>
  type === "array" || /^(id|parentId|entityTypeId|syncChildEntityLocations)$/.test(key) ? [] : [[key, { type }]],
);

const itemKeys: Record<string, Schema> = {
  ...Object.fromEntries(generatedKeys),
  parent: arg.string("Place or container; a new path is made"),
  tags: names(),
  warrantyExpires: arg.string('YYYY-MM-DD or "2 years"'),
  fields: arg.list(
    arg.object(
      { name: arg.string(), value: arg.scalar(), type: arg.unlisted(arg.oneOf(["text", "number", "boolean"])) },
      ["name"],
    ),
  ),
  lentTo: arg.string(),
  dueBack: arg.string(),
  minStock: arg.number(),
  isPlace: arg.boolean(),
  type: arg.string("An entity type's name"),
  location: arg.string("Same as parent"),
  warranty: arg.string("Same as warrantyExpires"),
};

export type ItemArgs = ItemInput & { location?: string; warranty?: string };

/** All keys work; only these are spelled out in the tool list. */
function itemProperties(listed: string): Record<string, Schema> {
  const shown = listed.split(" ");
  const keys = [...new Set([...shown, ...Object.keys(itemKeys)])];
  const properties = keys.map((key) => [
    key,
    shown.includes(key) ? itemKeys[key] : arg.unlisted(itemKeys[key] as Schema),
  ]);
  return Object.fromEntries(properties);
}

const newItem = arg.object(
  itemProperties(
    "name parent quantity tags manufacturer modelNumber serialNumber purchasePrice purchaseFrom purchaseDate warrantyExpires insured notes fields isPlace",
  ),
  ["name"],
) as Typed<ItemArgs>;

const newValues = arg.object(
  {
    ...itemProperties("parent lentTo dueBack minStock soldTo soldPrice soldDate archived"),
    // These belong beside set, but are often put in it.
    appendNotes: arg.unlisted(arg.string()),
    take: arg.unlisted(arg.number()),
  },
  [],
  "Also any key of items_add",
) as Typed<ItemArgs & { appendNotes?: string; take?: number }>;

const selection = { ids: names(), where: arg.string() };

export const addInput = arg.object({ items: arg.list(newItem) }, ["items"]);

export const editInput = arg.object({
  ...selection,
  set: newValues,
  clear: names("Keys or custom fields to empty; lentTo ends a loan"),
  addTags: names(),
  removeTags: names(),
  appendNotes: arg.string("Adds a line to the notes"),
  adjustQuantity: arg.number(),
  take: arg.number("Move, lend or sell only this many of a stack: they become a record of their own"),
  confirm,
});

export const removeInput = arg.object({
  ...selection,
  permanent: arg.boolean(),
  moveContentsTo: arg.string(),
  confirm,
});

export const maintenanceInput = arg.object(
  {
    id: arg.string("The item"),
    name: arg.string("The task"),
    completedDate: arg.string(),
    scheduledDate: arg.string("With completedDate: the next one"),
    cost: arg.number(undefined, { minimum: 0 }),
    repeatEvery: arg.string('"6 months"'),
    description: arg.unlisted(arg.string()),
  },
  ["id", "name"],
);

export const mergeInput = arg.object({
  keep: arg.string("The item that stays"),
  duplicate: arg.string("The item that is merged into it, and then deleted"),
  addQuantities: arg.boolean("They are separate stock, not one thing entered twice"),
  confirm,
});

export const shiftInput = arg.object({
  ...selection,
  days: arg.integer("Such as 1 or -1", { minimum: -366, maximum: 366 }),
  dates: arg.list(arg.oneOf(["purchaseDate", "warrantyExpires", "soldDate"]), "Default: all three"),
  confirm,
});

export const subtreeInput = arg.object(
  {
    rootId: arg.string("The place or container"),
    tagId: arg.string(),
    tagName: arg.string("Made if it does not exist", { maxLength: 255 }),
    dryRun: arg.boolean(),
  },
  ["rootId"],
);

const placeKeys = { name: arg.string(), description: arg.string() };

export const writingTools: HomeboxTool[] = [
  defineTool({
    name: "items_add",
    group: "items",
    risk: "write",
    listed: true,
    description: "Add items or places. Prices are per unit. Missing tags are made.",
    input: addInput,
    run: async (args, context) => (await import("../items/items.ts")).addItems(args, context),
  }),
  defineTool({
    name: "items_edit",
    group: "items",
    risk: "destructive",
    listed: true,
    description: "Move, tag, lend, sell or edit things; the rest of each is kept. ids apply at once, where previews.",
    input: editInput,
    run: async (args, context) => (await import("../items/items.ts")).editItems(args, context),
  }),
  defineTool({
    name: "items_remove",
    group: "items",
    risk: "destructive",
    listed: true,
    description: "Archive, or with permanent delete, items or places. Their contents move up a level.",
    input: removeInput,
    run: async (args, context) => (await import("../items/items.ts")).removeItems(args, context),
  }),
  defineTool({
    name: "maintenance_log",
    group: "maintenance",
    risk: "write",
    listed: true,
    description: "Schedule a task or mark it done. A repeating one books the next.",
    input: maintenanceInput,
    run: async (args, context) => (await import("../maintenance/maintenance.ts")).logMaintenance(args, context),
  }),
  defineTool({
    name: "changes_undo",
    group: "changes",
    risk: "destructive",
    listed: true,
    description:
      "Undo a change by its id. Without one, lists recent changes and previews undoing the latest. History: changes_list.",
    input: arg.object({ change: arg.string(), confirm }),
    run: async (args, context) => (await import("../changes/history.ts")).undoChange(args, context),
  }),
  defineTool({
    name: "changes_list",
    group: "changes",
    risk: "read",
    description: "The history of changes made through this server, newest first, or exactly what one change did.",
    input: arg.object({
      change: arg.string("A change's id, for each thing's old and new values"),
      limit: arg.integer("Default: 20 changes, or 200 rows of one", { minimum: 1, maximum: 500 }),
      page: arg.integer(undefined, { minimum: 1 }),
    }),
    run: async (args, context) => (await import("../changes/history.ts")).listChanges(args, context),
  }),
  defineTool({
    name: "items_merge",
    group: "items",
    risk: "destructive",
    description:
      "Merge two duplicate items into one, keeping the fields, tags, files, maintenance and contents of both. Previews first.",
    input: mergeInput,
    run: async (args, context) => (await import("../items/merge.ts")).mergeItems(args, context),
  }),
  defineTool({
    name: "items_shift_dates",
    group: "items",
    risk: "destructive",
    description:
      "Move purchase, warranty and sale dates by some days, as for dates that an old Homebox saved a day early. Previews first.",
    input: shiftInput,
    run: async (args, context) => (await import("../items/items.ts")).shiftDates(args, context),
  }),
  defineTool({
    name: "actions_tag_subtree",
    group: "actions",
    risk: "write",
    description:
      "Add a tag to every item in a place or container, at any depth, archived ones too. Places are not tagged.",
    input: subtreeInput,
    run: async (args, context) => (await import("../items/subtree.ts")).tagSubtree(args, context),
  }),
  defineTool({
    name: "locations_create",
    group: "locations",
    risk: "write",
    description: "Create one place.",
    input: arg.object({ ...placeKeys, parentId: arg.string(), entityTypeId: arg.string() }, ["name"]),
    run: async (args, context) => (await import("../raw/entity-writes.ts")).createEntity(args, context, "place"),
  }),
  defineTool({
    name: "locations_update",
    group: "locations",
    risk: "destructive",
    description: "Rename, describe or move a place, and keep the rest. A null parentId moves it to the top level.",
    input: arg.object({ id: arg.string(), ...placeKeys, parentId: arg.nullable(arg.string()) }, ["id"]),
    run: async (args, context) => (await import("../raw/entity-writes.ts")).updateEntity(args, context, "place"),
  }),
  defineTool({
    name: "locations_delete",
    group: "locations",
    risk: "destructive",
    description: "Delete a place. Its contents move up a level, or to moveContentsTo. Previews first.",
    input: arg.object({ id: arg.string(), moveContentsTo: arg.string(), confirm }),
    run: async (args, context) => (await import("../raw/entity-writes.ts")).deleteEntity(args, context, "place"),
  }),
];
