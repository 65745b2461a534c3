import { z } from "zod";
import { localDay } from "../../src/base/dates.ts";
import { Failure } from "../../src/base/failure.ts";
import { clip, joinLines } from "../../src/base/text.ts";
import { defineTool } from "../define.ts";
import { firstByPlace } from "../shared/columns.ts";
import { datedName, saveFile, subjectOf } from "../shared/files-out.ts";
import { noMatchHint } from "../shared/no-match.ts";
import { exportOf, MIME_TYPES } from "./documents.ts";

export default defineTool({
  description: "Save an inventory, an insurance claim (default where: is:lost), a packing list, or a calendar (ics).",
  risk: "read",
  listed: true,
  input: z.object({
    where: z.string().optional(),
    document: z.enum(["inventory", "claim", "packing"]).optional(),
    format: z.enum(["pdf", "xlsx", "csv", "ics"]).optional(),
    title: z.string().max(200).optional(),
    details: z.array(z.string().max(1000)).max(20).optional().describe("Lines: address, policy number"),
    valueField: z.string().optional().describe("Field of appraisals"),
  }),
  async run({ where, document = "inventory", format = "pdf", title, details = [], valueField }, context) {
    const wanted = exportOf(document, format);
    if (valueField && !wanted.takesValueField)
      throw new Failure("valueField is for a claim, or an inventory as pdf or xlsx.");
    const isAllLosses = document === "claim" && !where?.trim();
    const workspace = await context.workspace();
    const selection = await workspace.inventory.select(isAllLosses ? "is:lost" : where, context, wanted);
    const { snapshot, things, caveats } = selection;
    if (things.length === 0) {
      const why = isAllLosses
        ? 'Nothing is marked lost. Mark things with items_edit set={lost: "stolen"}, or choose them with where.'
        : `No match${where ? ` for ${clip(where, 200)}` : ""}, so no file was written.${noMatchHint(selection)}`;
      throw new Failure(why);
    }

    const { collection, userName } = workspace.homebox.identity;
    const front = {
      title: title ?? wanted.title,
      byline: [collection.name, userName, localDay()].filter(Boolean).join(" · "),
      details: details.flatMap((lines) => lines.split(/[\r\n]+/)),
      currency: snapshot.currency,
      notes: caveats,
    };
    const ordered = firstByPlace(things, Infinity, snapshot);
    const file = await wanted.write({ workspace, snapshot, things: ordered, front, valueField, context });
    const subject = title ?? (where ? subjectOf(things, where) : "");
    const name = datedName(subject.toLowerCase().includes(wanted.name) ? subject : `${wanted.name} ${subject}`, format);
    const whereItIs = await saveFile({ name, mimeType: MIME_TYPES[format], data: file.data }, context).finally(
      file.close,
    );
    return joinLines([...file.describe(), ...caveats, whereItIs]);
  },
});
