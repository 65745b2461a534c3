import { z } from "zod";
import { Failure } from "../../src/base/failure.ts";
import { defineTool } from "../define.ts";
import { unlisted } from "../shared/arguments.ts";
import { readGiven } from "../shared/given-files.ts";
import { confirmed } from "../shared/submit.ts";
import { previewImport } from "./preview.ts";

export default defineTool({
  description: "Add or update items from a CSV, TSV or XLSX spreadsheet. Previews first.",
  risk: "destructive",
  listed: true,
  openWorld: true,
  input: z.object({
    csv: z.string().optional().describe("The text"),
    source: z.string().optional().describe("Path or URL"),
    mapping: z
      .array(z.object({ column: z.string(), field: z.string() }))
      .max(1000)
      .optional(),
    dateOrder: z.enum(["dmy", "mdy", "ymd"]).optional(),
    decimal: z.enum(["point", "comma"]).optional(),
    confirm: z.string().optional(),
    sheet: unlisted(z.string().describe("A workbook's sheet. Default: the one with the best headings")),
    encoding: unlisted(z.string().describe("Of a text file that is not Unicode, such as windows-1251")),
    trustIds: unlisted(
      z.boolean().describe("A row whose asset ID or import ref belongs to a thing of another name renames it"),
    ),
  }),
  async run(args, context) {
    const { csv, source, confirm } = args;
    if (confirm) return confirmed(confirm, context);
    if (csv && source) throw new Failure("Give either csv or source, not both.");
    if (!csv && !source) throw new Failure("Give csv (the text) or source (a path or URL).");
    return previewImport(csv ?? (await readGiven(source ?? "", context)), args, context);
  },
});
