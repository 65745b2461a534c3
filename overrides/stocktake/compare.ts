// Sets what was seen against what is recorded, and plans the change that follows.
import { localDay } from "../../src/base/dates.ts";
import { groupBy } from "../../src/base/groups.ts";
import { plural, quote } from "../../src/base/text.ts";
import { Planner } from "../../src/changes/planner.ts";
import type { Plan } from "../../src/changes/steps.ts";
import { conventionText, isLent } from "../../src/inventory/conventions.ts";
import { statusOf } from "../../src/inventory/references.ts";
import type { Thing } from "../../src/inventory/thing.ts";
import type { Context } from "../context.ts";
import { checkBulkSize, completeSnapshot } from "../shared/selection.ts";
import type { Seen } from "./arguments.ts";
import { recognise, type Sightings } from "./sightings.ts";
import { isSeenToday, lastSeen, Stock } from "./stock.ts";

/** In the order in which they are reported. */
const HEADINGS = {
  misplaced: "Misplaced",
  miscounted: "Miscounted",
  partial: "Part of a stack kept elsewhere",
  missing: "Missing",
  unopened: "Not checked, inside something seen",
  away: "Not expected",
  confirmed: "Confirmed",
  earlier: "Seen earlier today",
} as const;

export interface Finding {
  kind: keyof typeof HEADINGS;
  thing: Thing;
  details: string[];
}

export interface Comparison {
  stock: Stock;
  findings: Finding[];
  unrecognised: string[];
  /** It only ever edits what was seen. */
  plan: Plan;
}

export async function compare(place: string, seen: Seen, context: Context): Promise<Comparison> {
  await checkBulkSize(new Set(seen.map(({ id }) => id)).size, context);
  const { inventory } = await context.workspace();
  const stock = new Stock(await completeSnapshot(context), place);
  const { counts, unrecognised, notes } = recognise(seen, stock, inventory);
  // A photo of a shelf often shows the shelf's own label.
  for (const thing of counts.keys()) if (stock.liesIn(thing)) counts.delete(thing);

  const planner = new Planner(stock.snapshot);
  const findings: Finding[] = [];
  for (const [thing, count] of counts) {
    if (isPartOfStack(thing, count, stock)) {
      findings.push({ kind: "partial", thing, details: [`${count} of ${thing.quantity}`, stock.whereIs(thing)] });
      continue;
    }
    const isMisplaced = !stock.inside.has(thing) && !isCarried(thing, counts, stock);
    const isMiscounted = count !== undefined && count !== thing.quantity;
    const set = {
      parent: isMisplaced ? stock.place.id : undefined,
      quantity: isMiscounted ? count : undefined,
      seen: count === 0 ? undefined : localDay(),
    };
    planner.edit(thing, { set }, { skipUnchanged: true });
    const add = (kind: Finding["kind"], ...details: string[]): number => findings.push({ kind, thing, details });
    if (isMisplaced) add("misplaced", stock.whereIs(thing), quantityOf(thing), contentsOf(thing, stock));
    if (isMiscounted) add("miscounted", `recorded ${thing.quantity}, counted ${count}`);
    if (!isMisplaced && !isMiscounted) add("confirmed");
    if (count !== 0) notes.push(...surprisesOf(thing, count));
  }
  const closed = closedBoxes(counts, stock);
  for (const thing of stock.items) if (!counts.has(thing)) findings.push(unseen(thing, closed, stock));
  return { stock, findings, unrecognised, plan: planner.plan(`Stocktake of ${stock.path}`, { notes }) };
}

/** The findings under their headings, without those that have none. */
export function sectionsOf(findings: Finding[]): { kind: Finding["kind"]; heading: string; findings: Finding[] }[] {
  const byKind = groupBy(findings, ({ kind }) => kind);
  const kinds = Object.keys(HEADINGS) as Finding["kind"][];
  return kinds
    .filter((kind) => byKind.has(kind))
    .map((kind) => ({ kind, heading: HEADINGS[kind], findings: byKind.get(kind) ?? [] }));
}

export function quantityOf({ quantity, isPlace }: Thing): string {
  return isPlace || quantity === 1 || quantity === 0 ? "" : `quantity ${quantity}`;
}

function contentsOf({ id }: Thing, { snapshot }: Stock): string {
  const { length } = snapshot.descendants(id);
  return length > 0 ? `with ${plural(length, "thing")} in it` : "";
}

/** The rest may well be where they are recorded, so moving and recounting the record would write them off. */
function isPartOfStack(thing: Thing, count: number | undefined, stock: Stock): boolean {
  return !stock.inside.has(thing) && count !== undefined && (count < thing.quantity || count === 0);
}

/** Things stay in a container that is itself being moved here. */
function isCarried(thing: Thing, counts: Sightings["counts"], stock: Stock): boolean {
  const isMoved = (above: Thing): boolean => counts.has(above) && !isPartOfStack(above, counts.get(above), stock);
  return stock.snapshot.ancestors(thing).some(isMoved);
}

/** Seeing a thing does not say why it is back, so these marks are left for the owner to take off. */
function surprisesOf(thing: Thing, count: number | undefined): string[] {
  const marks = statusOf(thing).filter((status) => status !== "place");
  if (isLent(thing)) marks.push(`lent to ${conventionText(thing, "lentTo")}`);
  if (!thing.isPlace && thing.quantity === 0 && count === undefined) marks.push("out of stock");
  return marks.length > 0 ? [`${quote(thing.name)} was seen, but is still marked as ${marks.join(" and ")}.`] : [];
}

/** Whoever names a box has not looked for what is in it, unless they name some of that too. */
function closedBoxes(counts: Sightings["counts"], stock: Stock): Set<Thing> {
  const wasSeen = (thing: Thing): boolean => (counts.has(thing) ? counts.get(thing) !== 0 : isSeenToday(thing));
  const seen = [...stock.inside].filter(wasSeen);
  const opened = new Set(seen.flatMap((thing) => stock.containersOf(thing)));
  return new Set(seen.filter((thing) => !opened.has(thing)));
}

function unseen(thing: Thing, closed: Set<Thing>, stock: Stock): Finding {
  if (isSeenToday(thing)) return { kind: "earlier", thing, details: [] };
  const away = stock.whyAway(thing);
  if (away) return { kind: "away", thing, details: [away] };
  const kind = stock.containersOf(thing).some((box) => closed.has(box)) ? "unopened" : "missing";
  return { kind, thing, details: [stock.whereIs(thing), quantityOf(thing), lastSeen(thing)] };
}
