import { z } from "zod";
import { Failure } from "../../src/base/failure.ts";
import { defineTool } from "../define.ts";
import { readGiven } from "../shared/given-files.ts";
import { confirmed } from "../shared/submit.ts";
import { previewImport } from "./preview.ts";

export default defineTool({
  description: "Add or update items from a CSV, XLSX, XLS or ODS file. Previews first.",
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
    sheet: z.string().optional(),
    encoding: z.string().optional(),
    trustIds: z.boolean().optional(),
  }),
  async run(args, context) {
    const { csv, source, confirm } = args;
    if (confirm) return confirmed(confirm, context);
    if (csv && source) throw new Failure("Give either csv or source, not both.");
    if (!csv && !source) throw new Failure("Give csv (the text) or source (a path or URL).");
    return previewImport(csv ?? (await readGiven(source ?? "", context)), args, context);
  },
});
