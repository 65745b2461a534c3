import { z } from "zod";
import { localDay } from "../../src/base/dates.ts";
import { Failure } from "../../src/base/failure.ts";
import { clip, plural, quote } from "../../src/base/text.ts";
import type { Homebox } from "../../src/homebox/homebox.ts";
import { isKept } from "../../src/inventory/agenda.ts";
import { checkNotReassigned, lookUp } from "../../src/inventory/references.ts";
import type { Snapshot } from "../../src/inventory/snapshot.ts";
import type { Thing } from "../../src/inventory/thing.ts";
import { isUnreachableFromPhone, type Label, labelOf } from "../../src/labels/label.ts";
import { labelSheet, pagesFor } from "../../src/labels/sheet.ts";
import { labelsPerPage, stockFor } from "../../src/labels/stock.ts";
import { deliver } from "../../src/mcp/outputs.ts";
import { defineTool } from "../define.ts";
import { unlisted } from "../shared/arguments.ts";
import { firstByPlace } from "../shared/columns.ts";

export default defineTool({
  description: "Save a PDF of QR labels.",
  risk: "read",
  listed: true,
  input: z.object({
    where: z.string().optional().describe("id:X for one item or place"),
    sheet: z
      .string()
      .optional()
      .describe('a4, 5160, 18294, L7160, L4737, brother, dymo, or a size: "57x32", "70x37 3x8 a4"'),
    skip: z.int().min(0).optional().describe("Labels already used"),
    contents: z.boolean().optional().describe("List what a box holds"),
    itemIds: unlisted(z.array(z.string()).max(500).describe("Items to label")),
    locationIds: unlisted(z.array(z.string()).max(500).describe("Places to label")),
    urls: unlisted(z.array(z.string()).max(500).describe("Addresses to make labels of")),
    cols: unlisted(z.int().min(1).max(10).describe("Columns on plain A4. Default: 5")),
    brandingText: unlisted(z.string().max(120).describe("A last line on every label")),
  }),
  // With only the older arguments, the reply is the JSON that programs read.
  async run(args, context) {
    const { where, sheet, skip = 0, contents, itemIds, locationIds, urls, brandingText: branding } = args;
    const isByLists = [itemIds, locationIds, urls].some(Boolean);
    if (!isByLists && !where && !sheet)
      throw new Failure('Say what to label with where, such as in:Garage, id:"Red toolbox" or is:place.');
    const stock = stockFor(sheet, args.cols);
    if (skip >= labelsPerPage(stock)) {
      throw new Failure(`skip must be under ${labelsPerPage(stock)}, the number of labels on a page of ${stock.name}.`);
    }
    const { inventory, homebox, folder } = await context.workspace();
    const selection = await inventory.select(where, context, { needs: ["details"] });
    const { snapshot } = selection;
    const { named, notFound } = lookUpAll([...(itemIds ?? []), ...(locationIds ?? [])], snapshot);
    const things = [...named, ...(where || !isByLists ? firstByPlace(selection.things, Infinity, snapshot) : [])];
    const inside = (box: Thing): Thing[] =>
      contents ? firstByPlace(snapshot.children(box.id).filter(isKept), Infinity, snapshot) : [];
    const ofThings = things.map((thing) => labelOf(thing, snapshot, homebox, inside(thing)));
    const labels = [...ofThings, ...(urls ?? []).map(urlLabel)].map((label) => ({ ...label, branding }));
    const skipped = notFound.length > 0 ? [`Not found: ${clip(notFound.map(quote).join(", "), 2000)}.`] : [];
    if (labels.length === 0)
      throw new Failure(
        [
          `No match${where ? ` for ${clip(where, 200)}` : ""}, so there are no labels.`,
          ...skipped,
          ...selection.caveats,
        ].join(" "),
      );

    let sizeBytes = 0;
    async function* measured(): AsyncGenerator<Uint8Array> {
      for await (const chunk of labelSheet(labels, stock, skip, context)) {
        sizeBytes += chunk.length;
        yield chunk;
      }
    }
    const file = await deliver(
      { name: `labels-${localDay()}.pdf`, mimeType: "application/pdf", data: measured() },
      folder,
      context.links,
    );
    const notes = [...linkNotes(things, ofThings, homebox), ...selection.caveats];
    if ([where, sheet, args.skip, contents].every((value) => value === undefined)) {
      const skippedNotFound = notFound.length > 0 ? notFound : undefined;
      return JSON.stringify({
        labelCount: labels.length,
        cols: stock.count[0],
        sizeBytes,
        skippedNotFound,
        notes,
        file,
      });
    }
    const pages = plural(pagesFor(labels.length, stock, skip), "page");
    const after = skip > 0 ? `, after ${skip} left blank` : "";
    return [
      `${plural(labels.length, "label")} on ${pages} of ${stock.name}${after}. Print at actual size (100%).`,
      ...skipped,
      ...notes,
      file,
    ].join("\n");
  },
});

function lookUpAll(references: string[], snapshot: Snapshot): { named: Thing[]; notFound: string[] } {
  const found = references.map((reference) => {
    checkNotReassigned(snapshot, reference);
    return lookUp(snapshot, reference, "entity");
  });
  return { named: found.filter((thing) => thing !== undefined), notFound: references.filter((_, at) => !found[at]) };
}

function urlLabel(url: string): Label {
  if (!URL.canParse(url))
    throw new Failure(`urls holds ${quote(url)}, which is not an address such as https://example.com/page.`);
  return { url, name: url.replace(/^https?:\/\//, "") };
}

function linkNotes(things: Thing[], labels: Label[], { webUrl }: Homebox): string[] {
  const withoutId = things.filter((thing, at) => !thing.isPlace && !labels[at]?.assetId).length;
  return [
    things.length > 0 &&
      (isUnreachableFromPhone(webUrl)
        ? `A phone cannot open these codes: they point to ${webUrl}. Set HOMEBOX_WEB_URL to the address that phones use, and make them again.`
        : `The codes open ${webUrl}.`),
    withoutId > 0 &&
      `${plural(withoutId, "item has", "items have")} no asset ID, or a shared one: linked by UUID, with no ID printed.`,
  ].filter((note) => note !== false);
}
