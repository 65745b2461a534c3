import { z } from "zod";
import type { BarcodeProduct } from "../../generated/types.ts";
import { Failure } from "../../src/base/failure.ts";
import { clip, oneLine, plural, quote } from "../../src/base/text.ts";
import type { Inventory } from "../../src/inventory/inventory.ts";
import { assetIdIn, uuidIn } from "../../src/inventory/references.ts";
import type { Snapshot } from "../../src/inventory/snapshot.ts";
import type { Thing } from "../../src/inventory/thing.ts";
import { type Code, isProductCode, readCodes } from "../../src/media/barcodes.ts";
import { toBox } from "../../src/media/images.ts";
import type { Context } from "../context.ts";
import { defineTool } from "../define.ts";
import { readGiven } from "../shared/given-files.ts";
import { crop, fileSource } from "./arguments.ts";

const MAX_CODES = 60;
/** Homebox asks several outside services for each, and they ration their answers. */
const MAX_LOOKUPS = 10;
const MAX_MATCHES = 3;

export default defineTool({
  description: "Scan a photo for barcodes and Homebox QR labels: where each is, and which item or product it means.",
  risk: "read",
  openWorld: true,
  input: z.object({
    source: fileSource,
    crop: crop.optional(),
    lookUp: z.boolean().optional().describe("Have Homebox ask public databases what each product is"),
  }),
  async run(args, context) {
    const { name, bytes } = await readGiven(args.source, context);
    const codes = await readCodes(bytes, args.crop && toBox(args.crop), context.signal);
    if (codes.length === 0)
      return `No barcode or QR code could be read in ${quote(name)}. Try a closer, sharper photo.`;
    const { inventory } = await context.workspace();
    const { snapshot, caveats } = await inventory.view(context);
    const shown = codes.slice(0, MAX_CODES);
    const products = [...new Set(shown.filter(isProductCode).map(({ text }) => text))];
    const found = await lookUpProducts(args.lookUp ? products.slice(0, MAX_LOOKUPS) : [], context);
    const part = shown.length < codes.length ? ` The first ${shown.length}; crop reads a part.` : "";
    const lines = [
      `${plural(codes.length, "code")} in ${quote(name)}, each at x,y in percent from the top left.${part}`,
      ...caveats,
      ...shown.flatMap((code) => [
        `${code.format} at ${code.x},${code.y}: ${clip(code.text, 200)}`,
        ...[...ownersOf(code, inventory, snapshot), ...(found.get(code.text) ?? [])].map((line) => `- ${line}`),
      ]),
    ];
    if (found.size < products.length) {
      lines.push(
        args.lookUp
          ? `Only ${MAX_LOOKUPS} products were looked up. products_search_barcode takes any other.`
          : "With lookUp=true, Homebox asks public databases what the products are.",
      );
    }
    return lines.map(oneLine).join("\n");
  },
});

function ownersOf({ text }: Code, inventory: Inventory, snapshot: Snapshot): string[] {
  const isLink = /^https?:/i.test(text);
  const [id, assetId] = isLink ? [uuidIn(text), assetIdIn(text)] : [];
  const describe = (things: readonly Thing[], what: string): string[] =>
    things.slice(0, MAX_MATCHES).map((thing) => `${what} ${snapshot.label(thing)}`);
  if (id ?? assetId) {
    const things = id ? [snapshot.things.get(id) ?? []].flat() : snapshot.withAssetId(assetId ?? "");
    return things.length > 0 ? describe(things, "label of") : ["a Homebox label, but of nothing in this collection"];
  }
  if (isLink || !/^\S{6,80}$/.test(text)) return [];
  // A UPC is read as the EAN that has a zero before it, and people type it without.
  const holders = inventory.search(snapshot, text.replace(/^0(?=\d{12}$)/, "")).confident.map(({ thing }) => thing);
  return describe(holders, "this code is in the record of");
}

async function lookUpProducts(codes: string[], context: Context): Promise<Map<string, string[]>> {
  const { homebox } = await context.workspace();
  const found = new Map<string, string[]>();
  for (const productEAN of codes) {
    context.progress(found.size, codes.length, "Looking products up");
    try {
      const products = (await homebox.api.getProductsSearchFromBarcode({ productEAN }, context.signal)) || [];
      const lines = products.slice(0, 2).map(productLine);
      found.set(productEAN, lines.length > 0 ? lines : ["no product found"]);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      found.set(productEAN, [`not looked up: ${error.message}`]);
    }
  }
  return found;
}

function productLine({ item, manufacturer, modelNumber, imageURL }: BarcodeProduct): string {
  const facts = { product: item.name, manufacturer, modelNumber, description: item.description };
  const known = Object.entries(facts).flatMap(([key, value]) => (value ? `${key}: ${clip(value, 200)}` : []));
  return [...known, ...(imageURL ? [`picture: ${clip(imageURL, 500)}`] : [])].join(" | ");
}
