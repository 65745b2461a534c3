import { arg } from "../../src/mcp/schema.ts";
import { defineTool, type HomeboxTool } from "../context.ts";

export const importInput = arg.object({
  csv: arg.string("The text"),
  source: arg.string("Path or URL"),
  mapping: arg.list(arg.object({ column: arg.string(), field: arg.string() }, ["column", "field"]), undefined, {
    maxItems: 1000,
  }),
  dateOrder: arg.oneOf(["dmy", "mdy", "ymd"]),
  decimal: arg.oneOf(["point", "comma"]),
  confirm: arg.string(),
  sheet: arg.unlisted(arg.string("A workbook's sheet. Default: the one with the best headings")),
  encoding: arg.unlisted(arg.string("Of a text file that is not Unicode, such as windows-1251")),
  trustIds: arg.unlisted(
    arg.boolean("A row whose asset ID or import ref belongs to a thing of another name renames it"),
  ),
});

export const importsTools: HomeboxTool[] = [
  defineTool({
    name: "items_import",
    group: "items",
    risk: "destructive",
    listed: true,
    openWorld: true,
    description: "Add or update items from a CSV, TSV or XLSX spreadsheet. Previews first.",
    input: importInput,
    run: async (args, context) => (await import("../import/import.ts")).importItems(args, context),
  }),
];
