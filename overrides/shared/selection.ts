import { Failure } from "../../src/base/failure.ts";
import { Planner } from "../../src/changes/planner.ts";
import { matching } from "../../src/changes/premises.ts";
import type { Snapshot } from "../../src/inventory/snapshot.ts";
import type { Thing } from "../../src/inventory/thing.ts";
import type { Context } from "../context.ts";
import { firstByPlace } from "./columns.ts";
import { newPlanner, planEach } from "./submit.ts";

export interface Selected {
  planner: Planner;
  things: Thing[];
  /** Chosen by a filter, so the owner has yet to see which they are. */
  isFiltered: boolean;
}

/** The things that a write names, by `ids` or by `where`. `narrow` picks among the matches of a filter. */
export async function select(
  { ids = [], where }: { ids?: string[]; where?: string },
  context: Context,
  narrow = (matches: Thing[]): Thing[] => matches,
): Promise<Selected> {
  const isFiltered = Boolean(where?.trim());
  if (isFiltered === ids.length > 0)
    throw new Failure("Give either ids or where, to say which things. Nothing was changed.");
  await checkBulkSize(ids.length, context);
  if (!isFiltered) {
    const planner = await newPlanner(context);
    const things = new Set<Thing>();
    planEach(
      ids,
      () => "",
      (id) => things.add(planner.likelyTarget(id)),
    );
    return { planner, things: [...things], isFiltered };
  }
  const { inventory, changes } = await context.workspace();
  await changes.snapshot(context);
  const {
    snapshot,
    things: matches,
    isUncertain,
    caveats,
  } = await inventory.select(where, context, { isForWrite: true });
  if (isUncertain)
    throw new Failure(
      `where cannot be trusted to find everything just now, so nothing was changed. ${caveats.join(" ")}`,
    );
  if (matches.length === 0)
    throw new Failure(
      "No match for that where, so nothing was changed. Places, sold and archived things need is:place, is:sold or is:archived.",
    );
  const things = narrow(matches);
  await checkBulkSize(things.length, context);
  const planner = new Planner(snapshot);
  planner.targets.notes.push(...caveats);
  planner.targets.premises.push(...matching(where ?? "", things));
  return { planner, things: firstByPlace(things, things.length, snapshot), isFiltered };
}

/** For a change that goes by every thing's details, and would otherwise miss some. */
export async function completeSnapshot(context: Context): Promise<Snapshot> {
  const { inventory, changes } = await context.workspace();
  await changes.snapshot(context);
  return (await inventory.view(context)).snapshot;
}

export async function checkBulkSize(count: number, context: Context): Promise<void> {
  const { maxBulkItems } = (await context.workspace()).changes;
  if (count > maxBulkItems) {
    throw new Failure(
      `That is ${count} things, and one change takes at most ${maxBulkItems} (MAX_BULK_ACTION_ITEMS). Nothing was changed.`,
    );
  }
}

/** For a change's title: the one thing's name, or how many there are. */
export function subject(things: { name?: string }[]): string {
  return things.length === 1 ? (things[0]?.name ?? "") : `${things.length} things`;
}
