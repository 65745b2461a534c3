import { z } from "zod";
import { type Env, envText } from "../../src/base/env.ts";
import { Failure } from "../../src/base/failure.ts";
import { clip, joinLines, plural, quote } from "../../src/base/text.ts";
import type { Homebox } from "../../src/homebox/homebox.ts";
import { baseUrl } from "../../src/homebox/http.ts";
import { isKept } from "../../src/inventory/agenda.ts";
import { checkNotReassigned, lookUp } from "../../src/inventory/references.ts";
import type { Snapshot } from "../../src/inventory/snapshot.ts";
import type { Thing } from "../../src/inventory/thing.ts";
import { isUnreachableFromPhone, type Label, labelOf, marker } from "../../src/labels/label.ts";
import { labelSheet, pagesFor, plainStockForBoxes } from "../../src/labels/sheet.ts";
import { labelsPerPage, stockFor } from "../../src/labels/stock.ts";
import { defineTool } from "../define.ts";
import { unlisted } from "../shared/arguments.ts";
import { firstByPlace } from "../shared/columns.ts";
import { datedName, saveFile, subjectOf } from "../shared/files-out.ts";
import { noMatchHint } from "../shared/no-match.ts";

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
    show: z.array(z.string()).max(10).optional().describe("Tags or fields to print"),
    webUrl: z.string().optional().describe("Homebox's address for phones"),
    itemIds: unlisted(z.array(z.string()).max(500).describe("Items to label")),
    locationIds: unlisted(z.array(z.string()).max(500).describe("Places to label")),
    urls: unlisted(z.array(z.string()).max(500).describe("Addresses to make labels of")),
    cols: unlisted(z.int().min(1).max(10).describe("Columns on plain A4. Default: 5")),
    brandingText: unlisted(z.string().max(120).describe("A last line on every label")),
  }),
  async run(args, context) {
    const { where, sheet, skip = 0, contents, show = [], itemIds, locationIds, urls, brandingText: branding } = args;
    const isByLists = [itemIds, locationIds, urls].some(Boolean);
    if (!isByLists && !where && !sheet)
      throw new Failure('Say what to label with where, such as in:Garage, id:"Red toolbox" or is:place.');
    const chosenStock = stockFor(sheet, args.cols);
    const { inventory, homebox } = await context.workspace();
    const selection = await inventory.select(where, context, { needs: ["details"] });
    const { snapshot } = selection;
    const { named, notFound } = lookUpAll([...(itemIds ?? []), ...(locationIds ?? [])], snapshot);
    const things = [...named, ...(where || !isByLists ? firstByPlace(selection.things, Infinity, snapshot) : [])];
    const skipped = notFound.length > 0 ? [`Not found: ${clip(notFound.map(quote).join(", "), 2000)}.`] : [];
    if (things.length === 0 && !urls?.length) {
      const noMatch = `No match${where ? ` for ${clip(where, 200)}` : ""}, so there are no labels.`;
      throw new Failure([noMatch + noMatchHint(selection), ...skipped, ...selection.caveats].join(" "));
    }

    const webUrl = things.length > 0 ? webUrlFor(args.webUrl, homebox, context.env) : "";
    const markers = show.map((word) => marker(word, snapshot));
    const ofThings = things.map((thing) => ({
      ...labelOf(thing, snapshot, homebox, webUrl),
      marks: markers.map((markOf) => markOf(thing)).filter(Boolean),
      contents: contents ? contentsOf(thing, snapshot) : undefined,
    }));
    const labels = [...ofThings, ...(urls ?? []).map(urlLabel)].map((label) => ({ ...label, branding }));
    const isForBoxes = chosenStock.isPlain && !args.cols && ofThings.some((label) => label.contents?.length);
    const stock = isForBoxes ? await plainStockForBoxes(labels) : chosenStock;
    if (skip >= labelsPerPage(stock)) {
      throw new Failure(`skip must be under ${labelsPerPage(stock)}, the number of labels on a page of ${stock.name}.`);
    }

    const name = datedName(`labels ${subjectOf(things, where)}`, "pdf");
    const data = labelSheet(labels, stock, skip, context);
    const file = await saveFile({ name, mimeType: "application/pdf", data }, context);
    const pages = plural(pagesFor(labels.length, stock, skip), "page");
    const after = skip > 0 ? `, after ${skip} left blank` : "";
    return joinLines([
      `${plural(labels.length, "label")} on ${pages} of ${stock.name}${after}. Print at actual size (100%).`,
      ...skipped,
      ...linkNotes(things, ofThings, webUrl),
      ...selection.caveats,
      file,
    ]);
  },
});

/** Printed codes cannot be mended, so an address that we only fell back on must be one that a phone can open. */
function webUrlFor(given: string | undefined, homebox: Homebox, env: Env): string {
  if (given) return baseUrl(given, "webUrl");
  if (envText(env, "HOMEBOX_WEB_URL") || !isUnreachableFromPhone(homebox.webUrl)) return homebox.webUrl;
  throw new Failure(
    `No labels were made: their codes would point to ${homebox.webUrl}, which a phone cannot open. ` +
      "Ask the owner at what address they open Homebox on their phone, and give it as webUrl. HOMEBOX_WEB_URL sets it for good.",
  );
}

function contentsOf(box: Thing, snapshot: Snapshot): string[] {
  const inside = firstByPlace(snapshot.children(box.id).filter(isKept), Infinity, snapshot);
  return inside.map(({ name, quantity }) => (quantity > 1 ? `${name} ×${quantity}` : name));
}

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

function linkNotes(things: Thing[], labels: Label[], webUrl: string): string[] {
  const withoutId = things.filter((thing, at) => !thing.isPlace && !labels[at]?.assetId).length;
  return [
    things.length > 0 &&
      (isUnreachableFromPhone(webUrl)
        ? `The codes open ${webUrl}, which a phone is unlikely to reach. Scan one before printing them all.`
        : `The codes open ${webUrl}.`),
    withoutId > 0 &&
      `${plural(withoutId, "item has", "items have")} no asset ID, or a shared one: linked by UUID, with no ID printed.`,
  ].filter((note) => note !== false);
}
