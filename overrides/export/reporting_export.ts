import { z } from "zod";
import { localDay } from "../../src/base/dates.ts";
import { Failure } from "../../src/base/failure.ts";
import { clip } from "../../src/base/text.ts";
import { isKept } from "../../src/inventory/agenda.ts";
import { isOwned } from "../../src/inventory/thing.ts";
import { deliver } from "../../src/mcp/outputs.ts";
import { defineTool } from "../define.ts";
import { firstByPlace } from "../shared/columns.ts";
import { FORMATS } from "./formats.ts";

export default defineTool({
  description: "Save an insurer's PDF, a spreadsheet, or a warranty and maintenance calendar.",
  risk: "read",
  listed: true,
  input: z.object({ where: z.string().optional(), format: z.enum(["pdf", "xlsx", "csv", "ics"]).optional() }),
  async run({ where, format = "pdf" }, context) {
    const workspace = await context.workspace();
    const { snapshot, things, caveats, isUncertain } = await workspace.inventory.select(where, context, {
      scope: format === "ics" ? isKept : isOwned,
      needs: format === "pdf" ? ["details", "photos"] : ["details"],
    });
    // A file goes on without this reply, and its blanks would pass for facts.
    if (snapshot.unread > 0 && (isUncertain || things.some((thing) => thing.readAt === 0))) {
      throw new Failure(`No file was written, since it would have gaps. ${caveats.join(" ")}`.trim());
    }
    if (things.length === 0)
      throw new Failure(`No match${where ? ` for ${clip(where, 200)}` : ""}, so no file was written.`);
    const notes = [
      "Worth is the recorded purchase price times the quantity, not a valuation. Items with no price add nothing, nor do sold or archived ones.",
      ...(where ? [`This is a part of the inventory: ${where}`] : []),
      ...caveats,
    ];
    const file = await FORMATS[format]({
      workspace,
      snapshot,
      things: firstByPlace(things, Infinity, snapshot),
      notes,
      context,
    });
    const name = `${format === "ics" ? "calendar" : "inventory"}-${localDay()}.${format}`;
    const whereItIs = await deliver({ ...file, name }, workspace.folder, context.links);
    return [file.describe(), ...caveats, whereItIs].join("\n");
  },
});
