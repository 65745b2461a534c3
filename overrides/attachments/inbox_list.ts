import { basename, parse } from "node:path";
import { z } from "zod";
import { listFolder } from "../../src/attachments/inbox.ts";
import { formatSize } from "../../src/base/bytes.ts";
import { localDay } from "../../src/base/dates.ts";
import { groupBy } from "../../src/base/groups.ts";
import { oneLine, plural } from "../../src/base/text.ts";
import { defineTool } from "../define.ts";
import { reachOf } from "../shared/given-files.ts";

const ROWS = 50;

export default defineTool({
  description: "List the photos and files waiting in the inbox folder, newest first.",
  risk: "read",
  input: z.object({
    folder: z.string().optional().describe("Another allowed folder, or one inside the inbox"),
    page: z.int().min(1).optional(),
  }),
  async run({ folder, page = 1 }, context) {
    const reach = await reachOf(context);
    const { roots } = reach;
    const entries = await listFolder(folder, reach);
    const snapshot = await (await context.workspace()).inventory.read(context);
    const attached = groupBy(
      snapshot.all.flatMap((thing) => thing.attachments.map(({ title }) => ({ thing, stem: stemOf(title) }))),
      ({ stem }) => stem,
    );
    const rows = entries.slice((page - 1) * ROWS, page * ROWS).map(({ source, isFolder, size, changedAt }) => {
      if (isFolder) return `${source} | folder`;
      const holders = [...new Set(attached.get(stemOf(source))?.map(({ thing }) => snapshot.ref(thing)))];
      const used = holders.length > 0 ? ` | one of this name is on ${holders.slice(0, 10).join(", ")}` : "";
      return `${source} | ${formatSize(size)} | ${localDay(changedAt)}${used}`;
    });
    const part = rows.length < entries.length ? `, page ${page} of ${Math.ceil(entries.length / ROWS)}` : "";
    return [
      `${plural(entries.length, "entry", "entries")} in ${folder ?? roots[0]}, newest first${part}.`,
      ...rows,
      entries.length > 0
        ? "inbox_show shows them, inbox_read_codes reads barcodes, and items_attach or inbox_attach_crops files them."
        : "items_attach with no arguments gives a link for sending photos to the inbox.",
      ...(roots.length > 1 ? [`Other folders: ${roots.slice(1).join(", ")}`] : []),
    ]
      .map(oneLine)
      .join("\n");
  },
});

/** An attachment keeps its file's name, but for the extension and the mark of a crop. */
function stemOf(name: string): string {
  return parse(basename(name)).name.replace(/-crop$/, "");
}
