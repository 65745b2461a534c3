import { groupBy } from "../../base/groups.ts";
import { isKept } from "../../inventory/agenda.ts";
import { conventionText } from "../../inventory/conventions.ts";
import { NO_PLACE, type Snapshot } from "../../inventory/snapshot.ts";
import { fieldValues, type Thing } from "../../inventory/thing.ts";

/** The one custom field that is printed. Others may hold codes, and the list goes to the movers. */
const DESTINATION_FIELD = "Destination";

/** A place, or an item that holds things. */
export interface Box {
  name: string;
  /** Where it stands now. */
  place: string;
  destination: string;
  tags: string[];
  lines: PackedLine[];
}

export interface PackedLine {
  name: string;
  assetId: string;
  quantity: number;
  remarks: string;
}

/** A box goes with all that is in it. */
export function withContents(things: readonly Thing[], snapshot: Snapshot): Thing[] {
  const all = new Set(things);
  for (const thing of all) for (const inside of snapshot.children(thing.id).filter(isKept)) all.add(inside);
  return [...all];
}

/** The things by what directly holds them, in the order given. */
export function boxesOf(things: readonly Thing[], snapshot: Snapshot, order: (a: string, b: string) => number): Box[] {
  const listed = new Set(things.map(({ id }) => id));
  const holders = new Set(things.map(({ parentId }) => parentId));
  // An item that holds things has a section. It is a line too, unless that would open a section for boxes alone.
  const hasLines = new Set(
    things.filter(({ id, isPlace }) => !isPlace && !holders.has(id)).map(({ parentId }) => parentId),
  );
  const isLine = ({ isPlace, parentId }: Thing): boolean =>
    !isPlace && (hasLines.has(parentId) || listed.has(parentId));
  const contents = groupBy(things.filter(isLine), ({ parentId }) => snapshot.things.get(parentId));
  for (const thing of things) {
    const isOwnSection = thing.isPlace ? !holders.has(thing.id) : holders.has(thing.id);
    if (isOwnSection && !contents.has(thing)) contents.set(thing, []);
  }
  const tagsOf = (thing: Thing): string[] => snapshot.tagsOf(thing).map(({ name }) => name);
  const lineOf = (item: Thing): PackedLine => {
    const borrower = conventionText(item, "lentTo");
    const remarks = [holders.has(item.id) && "has its own list", borrower && `lent to ${borrower}`, ...tagsOf(item)];
    const { name, assetId, quantity } = item;
    return { name, assetId, quantity, remarks: remarks.filter(Boolean).join(", ") };
  };
  return [...contents]
    .sort(([a], [b]) => (a && b ? order(snapshot.fullPath(a), snapshot.fullPath(b)) : Number(!a) - Number(!b)))
    .map(([box, inside]) => ({
      name: box?.name ?? NO_PLACE,
      place: box ? snapshot.path(box) : "",
      destination: box ? fieldValues(box, DESTINATION_FIELD).join(", ") : "",
      tags: box ? tagsOf(box) : [],
      lines: inside.map(lineOf),
    }));
}
