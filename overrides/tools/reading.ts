import { arg } from "../../src/mcp/schema.ts";
import { defineTool, type HomeboxTool } from "../context.ts";

const terms = (description?: string) => arg.list(arg.string(), description, { maxItems: 12 });

export const searchInput = arg.object({
  q: arg.string("Words or a code; typos are fine"),
  alternateNames: terms(
    "Always give for a kind of thing, as many are named by brand alone: synonyms, likely brands, translations",
  ),
  where: arg.string(
    'Filter, e.g. in:"Living Room" tag:Tools price:>500 bought:2022..2023 (-is:insured OR no:serial). Keys: id in parent ' +
      "tag type name maker model serial vendor price quantity bought sold warranty added changed field.NAME " +
      "is:insured|lent|low|sold|archived|place|any, has: no: (key|photo|receipt|manual)",
  ),
  sort: arg.string("Key; -price descends"),
  show: arg.list(arg.string(), "Extra columns: keys or custom fields"),
  limit: arg.integer(undefined, { minimum: 0 }),
  page: arg.integer(undefined, { minimum: 1 }),
});

export const getInput = arg.object(
  {
    id: arg.string("Here and everywhere: name, path, asset ID or UUID"),
    includeAttachments: arg.oneOf(["photos", "documents", "all"]),
    find: arg.string("Text to find in its manuals and receipts"),
    page: arg.integer(undefined, { minimum: 1 }),
  },
  ["id"],
);

export const listInput = arg.object({
  q: arg.string("Words to search for"),
  alternateNames: terms("Other names for the same thing; their matches are added"),
  relatedTagIds: terms("Items with these tags are added"),
  tagNames: terms("As relatedTagIds, by words of the tag's name"),
  tags: arg.list(arg.string(), "Only items with one of these tags"),
  parentIds: arg.list(arg.string(), "Only items directly inside one of these"),
  page: arg.integer(undefined, { minimum: 1 }),
  pageSize: arg.integer("Default: 50", { minimum: 1, maximum: 200 }),
  deepSearch: arg.object(
    {
      q: arg.string("Substring of any text in the record"),
      filters: arg.list(
        arg.object(
          {
            field: arg.string("A key or dotted path of the record, or a custom field's name"),
            operator: arg.oneOf(["contains", "equals", "gt", "gte", "lt", "lte"]),
            value: arg.scalar(),
          },
          ["field", "operator", "value"],
        ),
        undefined,
        { maxItems: 20 },
      ),
      match: arg.oneOf(["all", "any"]),
      includeArchived: arg.boolean(),
    },
    [],
    "Tests whole records, and returns them",
  ),
});

export const readingTools: HomeboxTool[] = [
  defineTool({
    name: "items_search",
    group: "items",
    risk: "read",
    listed: true,
    description: "Find things by q, where or both. Gives each one's place, and the count and worth of all matches.",
    input: searchInput,
    run: async (args, context) => (await import("../items/search.ts")).searchItems(args, context),
  }),
  defineTool({
    name: "items_get",
    group: "items",
    risk: "read",
    listed: true,
    description: "An item's or place's whole record, contents, files and maintenance.",
    input: getInput,
    run: async (args, context) => (await import("../items/get.ts")).getItem(args, context),
  }),
  defineTool({
    name: "inventory_overview",
    group: "items",
    risk: "read",
    listed: true,
    description: "Total worth, and the places, tags and custom fields with counts.",
    input: arg.object({}),
    run: async (_args, context) => (await import("../items/overview.ts")).overview(context),
  }),
  defineTool({
    name: "items_list",
    group: "items",
    risk: "read",
    description:
      "Items as JSON, ranked by a search, widened by related tags, or filtered on any field with deepSearch.",
    input: listInput,
    run: async (args, context) => (await import("../items/list.ts")).listItems(args, context),
  }),
];
