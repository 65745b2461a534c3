import { groupBy } from "../base/groups.ts";
import { nameKey } from "../base/text.ts";
import { pathKey } from "../inventory/references.ts";
import type { Thing } from "../inventory/thing.ts";
import { type Job, nameOf } from "./identify.ts";
import { pair } from "./pairing.ts";
import type { Placement, Places } from "./places.ts";
import type { Row } from "./rows.ts";

export interface Placed {
  row: Row;
  placement?: Placement;
}

/**
 * Matches the remaining rows by name and place, and gives all rows with each container before its contents.
 * Rows with no place wait until the others have had their pick.
 */
export function arrange(rows: Row[], places: Places, job: Job): Placed[] {
  const { problems, matches } = job;
  if (!places.isAnchored) matchSettled(rows, places, job);
  const all = rows.map((row): Placed => ({ row, placement: problems.within(row, () => places.placementOf(row)) }));
  const within = groupBy(all, ({ placement }) => (typeof placement?.start === "object" ? placement.start : undefined));
  const isLoose = ({ row, placement }: Placed): boolean => !placement && !matches.things.has(row);
  const outermost = groupBy(within.get(undefined) ?? [], isLoose);
  const ordered = new Set<Placed>();
  for (const first of [outermost.get(false), outermost.get(true)]) {
    for (let level = first ?? []; level.length > 0; level = level.flatMap(({ row }) => within.get(row) ?? [])) {
      matchByName(level, places, job);
      for (const placed of level) ordered.add(placed);
    }
  }
  for (const placed of all)
    if (!ordered.has(placed)) problems.add("its containers form a ring, each inside the next.", placed.row);
  return [...ordered];
}

/**
 * "Shelf" may mean another place once an import has made more shelves. So a row that is already true of a thing, by
 * any reading of its location, is that thing. The longest paths choose first.
 */
function matchSettled(rows: Row[], places: Places, job: Job): void {
  const { snapshot, matches, names } = job;
  const open = rows.filter((row) => !matches.things.has(row) && !row.parentRef && names.has(nameKey(nameOf(row))));
  const depthOf = (row: Row): number => places.pathOf(row).length;
  const alike = groupBy(
    open.filter(depthOf).sort((a, b) => depthOf(b) - depthOf(a)),
    (row) => `${!row.isPlace} ${pathKey(places.pathOf(row).join("/"))} ${nameKey(nameOf(row))}`,
  );
  const pathKeys = new Map<string, string>();
  const pathKeyOf = (thing: Thing): string =>
    pathKeys.get(thing.parentId) ??
    (pathKeys.set(thing.parentId, pathKey(snapshot.path(thing))).get(thing.parentId) as string);
  for (const group of alike.values()) {
    const [row] = group as [Row];
    const end = pathKey(places.pathOf(row).join("/"));
    const namesakes = names.get(nameKey(nameOf(row))) ?? [];
    const there = namesakes.filter((thing) => isFreeFor(row, thing, job) && pathKeyOf(thing).endsWith(end));
    const whole = there.filter((thing) => pathKeyOf(thing) === end);
    pair(group, whole.length >= group.length ? whole : there, job, { mayUpdate: false });
  }
}

function isFreeFor(row: Row, thing: Thing, { matches }: Job): boolean {
  return !matches.taken.has(thing) && thing.isPlace === Boolean(row.isPlace);
}

function matchByName(all: Placed[], places: Places, job: Job): void {
  const { matches, problems, names } = job;
  const level = all.filter(({ row }) => !matches.things.has(row));
  const parentOf = ({ row, placement }: Placed): string | undefined => {
    const start =
      typeof placement?.start === "object" ? matches.things.get(placement.start)?.id : (placement?.start ?? "");
    if (start === undefined) return undefined;
    const found = problems.within(row, () => places.walk(start, placement?.names ?? []));
    return found?.missing.length === 0 ? found.id : undefined;
  };
  for (const { row } of level)
    if (nameOf(row) === "") problems.add("it has no name, and nothing in Homebox has its id.", row);
  const known = level.filter(({ row }) => names.has(nameKey(nameOf(row))));
  for (const [parent, siblings] of groupBy(known, parentOf)) {
    if (parent === undefined) continue;
    for (const group of groupBy(siblings, ({ row }) => `${!row.isPlace} ${nameKey(nameOf(row))}`).values()) {
      const [{ row, placement }] = group as [Placed];
      const isFree = (thing: Thing): boolean => isFreeFor(row, thing, job);
      const here = places.childrenNamed(parent, nameOf(row)).filter(isFree);
      // A row with no place is made at the top, so that is where it looks first.
      const things = placement || here.length >= group.length ? here : names.get(nameKey(nameOf(row)))?.filter(isFree);
      const rows = group.map((placed) => placed.row);
      pair(rows, things ?? [], job);
    }
  }
}
