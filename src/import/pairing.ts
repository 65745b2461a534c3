import { groupBy } from "../base/groups.ts";
import { isSold, type Thing } from "../inventory/thing.ts";
import {
  areDistinct,
  type Facts,
  factsOfRow,
  factsOfThing,
  marksOf,
  marksOfRow,
  ORDER_KEY,
  shareMark,
  signature,
} from "./facts.ts";
import type { Job } from "./identify.ts";
import { some } from "./problems.ts";
import type { Row } from "./rows.ts";

interface Candidate {
  thing: Thing;
  facts: Facts;
  row?: Wanted;
}

/** The things that already hold all that a row says. Rows that say the same share one. */
interface Fitting {
  candidates: Candidate[];
  /** None before this one is free. */
  free: number;
}

interface Wanted {
  row: Row;
  facts: Facts;
  fitting: Fitting;
}

/**
 * Pairs rows with things of the same name. First each row takes a thing that it would not change, so that three equal
 * rows are three things and stay three. A row left over updates a thing left over only where no other could be meant.
 */
export function pair(rows: Row[], things: Thing[], job: Job, { mayUpdate = true } = {}): void {
  if (things.length === 0) return;
  // The closest fit first, which leaves the fuller things to rows that say more.
  const candidates = things
    .map((thing): Candidate => ({ thing, facts: factsOfThing(thing, job.snapshot) }))
    .sort((a, b) => a.facts.size - b.facts.size || a.thing.assetId.localeCompare(b.thing.assetId));
  const wanted = withFitting(rows, candidates);
  const tried = new Set<Fitting>();
  const left = wanted.filter((row) => {
    const found = makeRoom(row.fitting, tried);
    if (found) {
      found.row = row;
      tried.clear();
    }
    return !found;
  });
  // What is sold or archived has been replaced by its namesake.
  const free = candidates.filter(({ row, thing }) => !row && !thing.archived && !isSold(thing));
  if (mayUpdate) pairChanged(left, free, job);
  for (const { row, thing } of candidates) if (row) job.matches.set(row.row, thing);
}

function withFitting(rows: Row[], candidates: Candidate[]): Wanted[] {
  const all = rows.map((row): Wanted => ({ row, facts: factsOfRow(row), fitting: { candidates: [], free: 0 } }));
  for (const alike of groupBy(all, ({ facts }) => JSON.stringify([...facts.keys()])).values()) {
    const keys = [...(alike[0]?.facts.keys() ?? [])];
    const fitting = groupBy(candidates, ({ facts }) => signature(facts, keys));
    for (const [text, same] of groupBy(alike, ({ facts }) => signature(facts))) {
      const shared = { candidates: fitting.get(text) ?? [], free: 0 };
      for (const row of same) row.fitting = shared;
    }
  }
  // A row that says more chooses first, which seldom leaves anything to rearrange.
  return all.sort((a, b) => b.facts.size - a.facts.size);
}

/** A free candidate, if need be by moving another row on to one of its own: a maximum bipartite matching. */
function makeRoom(fitting: Fitting, tried: Set<Fitting>): Candidate | undefined {
  if (tried.has(fitting)) return undefined;
  tried.add(fitting);
  const { candidates } = fitting;
  while (candidates[fitting.free]?.row) fitting.free++;
  return (
    candidates[fitting.free] ??
    candidates.find(({ row }) => {
      const other = row && makeRoom(row.fitting, tried);
      if (other) other.row = row;
      return other;
    })
  );
}

function pairChanged(rows: Wanted[], free: Candidate[], { problems, snapshot }: Job): void {
  const marks = free.map(({ facts }) => marksOf(facts));
  const claims = [...groupBy(rows, ({ facts }) => signature(facts)).values()].map((equal) => {
    const [{ facts, row }] = equal as [Wanted];
    const own = marksOfRow(row);
    // A line of an order history is a purchase, and the owner may have had its namesake before.
    const needsProof = facts.has(ORDER_KEY) && row.location.length === 0;
    const mayBe = (other: typeof own = []): boolean =>
      !areDistinct(own, other) && (!needsProof || shareMark(own, other));
    const possible: Candidate[] = [];
    // One too many is enough to know that it is unclear.
    for (let at = 0; at < free.length && possible.length <= equal.length; at++)
      if (mayBe(marks[at])) possible.push(free[at] as Candidate);
    return { equal, possible };
  });
  const claimants = groupBy(
    claims.flatMap(({ possible }) => possible),
    (candidate) => candidate,
  );
  for (const { equal, possible } of claims) {
    if (possible.length <= equal.length && possible.every((one) => claimants.get(one)?.length === 1)) {
      for (const [at, candidate] of possible.entries()) candidate.row = equal[at];
      continue;
    }
    const labels = some(
      possible.slice(0, 4).map(({ thing }) => snapshot.label(thing)),
      3,
    );
    const doubt = possible.length > equal.length ? "it could be any of several things" : "it or another row could be";
    for (const { row } of equal)
      problems.add(`${doubt}: ${labels}. Tell them apart by a column of asset IDs, serial numbers or places.`, row);
  }
}
