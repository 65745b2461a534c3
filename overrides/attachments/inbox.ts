import { basename, parse } from "node:path";
import { listFolder } from "../../src/attachments/inbox.ts";
import { formatSize } from "../../src/base/bytes.ts";
import { localDay } from "../../src/base/dates.ts";
import { Failure } from "../../src/base/failure.ts";
import { groupBy } from "../../src/base/groups.ts";
import { oneLine, plural, quote } from "../../src/base/text.ts";
import { checkLength } from "../../src/inventory/references.ts";
import type { ValueOf } from "../../src/mcp/schema.ts";
import type { Reply } from "../../src/mcp/tool.ts";
import type { Context } from "../context.ts";
import { reachOf, readGiven } from "../shared/given-files.ts";
import type { inboxListInput, inboxShowInput } from "../tools/files.ts";
import { exhibitBlocks } from "./gallery.ts";
import { contentOf, scanOf } from "./stored.ts";

const ROWS = 50;

export async function listInbox(
  { folder, page = 1 }: ValueOf<typeof inboxListInput>,
  context: Context,
): Promise<Reply> {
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
}

export async function showInbox({ sources, crop, ...wanted }: ValueOf<typeof inboxShowInput>, context: Context) {
  checkLength(wanted.find ?? "", "find");
  if (sources.length === 0) throw new Failure("Give the name of at least one file in sources. inbox_list has them.");
  const box = crop && (await import("../../src/media/images.ts")).toBox(crop);
  const files = await Promise.all(sources.map((source) => readGiven(source, context)));
  const exhibits = files.map(({ name, bytes }) => ({
    heading: quote(name),
    content: () => contentOf(bytes, context, box),
    scan: (page: number) => scanOf(bytes, page, context),
  }));
  return exhibitBlocks(exhibits, wanted);
}

/** An attachment keeps its file's name, but for the extension and the mark of a crop. */
function stemOf(name: string): string {
  return parse(basename(name)).name.replace(/-crop$/, "");
}
