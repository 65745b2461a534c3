// From what the owner said or photographed, to the things that they mean.
import { Failure } from "../../src/base/failure.ts";
import { clip, plural, quote } from "../../src/base/text.ts";
import type { Inventory } from "../../src/inventory/inventory.ts";
import { assetIdIn, checkNotReassigned, matchingThings, uuidIn } from "../../src/inventory/references.ts";
import { isOwned, type Thing } from "../../src/inventory/thing.ts";
import type { NamedFile } from "../../src/media/source.ts";
import type { Seen } from "./arguments.ts";
import type { Stock } from "./stock.ts";

const MAX_CANDIDATES = 5;

export interface Sightings {
  /** Each thing that was seen, with its count if it was counted. */
  counts: Map<Thing, number | undefined>;
  /** What fits nothing or several, with the reason. One such entry does not hold up the rest. */
  unrecognised: string[];
  notes: string[];
}

/** The addresses on the Homebox labels in a photo, and a sentence on what was read. */
export async function labelsIn(
  { name, bytes }: NamedFile,
  signal: AbortSignal,
): Promise<{ labels: Seen; note: string }> {
  const { readCodes } = await import("../../src/media/barcodes.ts");
  const codes = await readCodes(bytes, undefined, signal).catch((error: unknown) => {
    throw error instanceof Failure ? new Failure(`${quote(name)}: ${error.message}`) : error;
  });
  const texts = new Set(codes.map(({ text }) => text));
  const labels = [...texts].filter((text) => /^https?:/i.test(text) && isId(text)).map((id) => ({ id }));
  const others = texts.size > labels.length ? `, and ${plural(texts.size - labels.length, "other code")} ignored` : "";
  const advice = labels.length === 0 ? " Try a closer, sharper photo." : "";
  return { labels, note: `${plural(labels.length, "Homebox label")} read${others}.${advice}` };
}

export function recognise(seen: Seen, stock: Stock, inventory: Inventory): Sightings {
  const { snapshot } = stock;
  const sightings: Sightings = { counts: new Map(), unrecognised: [], notes: [] };
  // This comes first, because showing an asset ID records its present holder.
  for (const { id } of seen) checkNotReassigned(snapshot, id);

  for (const { id, quantity } of seen) {
    const exact = likeliest(matchingThings(snapshot, id), stock);
    const hits = exact.length > 0 || isId(id) ? [] : inventory.search(snapshot, id).confident.map(({ thing }) => thing);
    // Part of a name is enough for what is expected here, but never to fetch a thing from elsewhere.
    const fits = exact.length > 0 ? exact : hits.filter((hit) => stock.inside.has(hit) && isOwned(hit));
    const [thing, other] = fits;
    if (!thing || other) {
      sightings.unrecognised.push(whyNot(id, fits, hits, stock));
      continue;
    }
    if (exact.length === 0) sightings.notes.push(`${quote(id)} is taken to be ${quote(thing.name)}.`);
    const earlier = sightings.counts.get(thing);
    if (earlier !== undefined && quantity !== undefined)
      throw new Failure(`${quote(thing.name)} is counted twice, as ${earlier} and ${quantity}. Give its total once.`);
    sightings.counts.set(thing, quantity ?? earlier);
  }
  return sightings;
}

function isId(reference: string): boolean {
  return Boolean(uuidIn(reference.trim()) ?? assetIdIn(reference.trim()));
}

/** Of several with one name, an owned one comes before the rest, and then one that belongs here. */
function likeliest(matches: Thing[], stock: Stock): Thing[] {
  const preferring = (things: Thing[], test: (thing: Thing) => boolean): Thing[] =>
    things.some(test) ? things.filter(test) : things;
  const current = preferring(matches, (thing) => thing.isPlace || isOwned(thing));
  return preferring(current, (thing) => stock.inside.has(thing));
}

function whyNot(reference: string, fits: Thing[], hits: Thing[], { snapshot }: Stock): string {
  const given = quote(clip(reference, 100));
  const list = (things: Thing[]): string =>
    things
      .slice(0, MAX_CANDIDATES)
      .map((thing) => snapshot.label(thing))
      .join("; ");
  if (fits.length > 0) return `${given} fits ${fits.length}: ${list(fits)}`;
  return hits.length > 0 ? `${given} may be: ${list(hits)}` : `${given} matches nothing`;
}
