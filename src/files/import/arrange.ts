import { nameKey } from "../../base/text.ts";
import { pathKey } from "../../inventory/references.ts";
import { groupBy } from "../../inventory/snapshot.ts";
import type { Thing } from "../../inventory/thing.ts";
import { type Job, nameOf } from "./identify.ts";
import { pair } from "./pairing.ts";
import type { Places, Spot } from "./places.ts";
import type { Row } from "./rows.ts";

export interface Placed {
  row: Row;
  spot?: Spot;
}

/**
 * Matches the remaining rows by name and place, and gives all rows with each container before its contents.
 * Rows with no place wait until the others have had their pick.
 */
export function arrange(rows: Row[], places: Places, job: Job): Placed[] {
  const { problems, matches } = job;
  const all = rows.map((row): Placed => ({ row, spot: problems.within(row.number, () => places.spotOf(row)) }));
  const within = groupBy(all, ({ spot }) => (typeof spot?.start === "object" ? spot.start : undefined));
  const isLoose = ({ row, spot }: Placed): boolean => !spot && !matches.things.has(row);
  const outermost = groupBy(within.get(undefined) ?? [], isLoose);
  const ordered = new Set<Placed>();
  for (const first of [outermost.get(false), outermost.get(true)]) {
    for (let level = first ?? []; level.length > 0; level = level.flatMap(({ row }) => within.get(row) ?? [])) {
      matchByName(
        level.filter(({ row }) => !matches.things.has(row)),
        places,
        job,
      );
      for (const placed of level) ordered.add(placed);
    }
  }
  for (const placed of all)
    if (!ordered.has(placed)) problems.add("its containers form a ring, each inside the next.", placed.row.number);
  return [...ordered];
}

function matchByName(level: Placed[], places: Places, job: Job): void {
  const { snapshot, matches, problems } = job;
  const parentOf = ({ row, spot }: Placed): string | undefined => {
    const start = typeof spot?.start === "object" ? matches.things.get(spot.start)?.id : (spot?.start ?? "");
    const found =
      start === undefined ? undefined : problems.within(row.number, () => places.walk(start, spot?.names ?? []));
    return found?.missing.length === 0 ? found.id : undefined;
  };
  const entries = level.map((placed) => ({ ...placed, parent: parentOf(placed), name: nameOf(placed.row) }));
  for (const group of groupBy(
    entries,
    ({ row, parent, name }) => `${parent} ${!row.isPlace} ${nameKey(name)}`,
  ).values()) {
    const [{ row, spot, parent, name }] = group as [(typeof group)[number]];
    if (name === "") {
      for (const one of group) problems.add("it has no name, and nothing in Homebox has its id.", one.row.number);
      continue;
    }
    const isFree = (thing: Thing): boolean =>
      !matches.taken.has(thing) && thing.isPlace === Boolean(row.isPlace) && nameKey(thing.name) === nameKey(name);
    const rows = group.map((one) => one.row);
    const here = parent === undefined ? [] : places.childrenNamed(parent, name).filter(isFree);
    // A row with no place is made at the top, so that is where it looks first.
    pair(rows, spot || here.length >= rows.length ? here : snapshot.namedAsEndOf(pathKey(name)).filter(isFree), job);
  }
}
