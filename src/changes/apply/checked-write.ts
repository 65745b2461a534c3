import type { EntityOut } from "../../../generated/types.ts";
import { addDays, daysBetween } from "../../base/dates.ts";
import { DAY_KEYS } from "../../homebox/early-dates.ts";
import { type EntityChanges, isPatch, writeEntity } from "../../homebox/entity-writes.ts";
import { thingFromRecord } from "../../inventory/thing.ts";
import { slotName, slotText } from "../describe.ts";
import { differingKeys, type Slots, slotsOf } from "../slots.ts";
import type { Outcome } from "../steps.ts";
import type { Batch } from "./batch.ts";

export interface Written {
  record: EntityOut;
  /** Something that was sent is not what Homebox holds. */
  hasMismatch: boolean;
  /** What Homebox changed without being asked, whether or not we corrected it. */
  sideEffects: string[];
}

/** Writes, and compares the whole of what Homebox then holds with `wanted`, which is every slot of the thing. */
export async function checkedWrite(
  current: EntityOut,
  changes: EntityChanges,
  wanted: Slots,
  batch: Batch,
): Promise<Written> {
  const first = await batch.write(() => writeEntity(batch.homebox, current, changes));
  const offsets = isPatch(changes) ? {} : offsetDates(wanted, slotsOf(thingFromRecord(first)));
  const moved = Object.keys(offsets);
  // If the correction fails, the first write still stands, and its dates are reported below.
  const record =
    moved.length > 0 ? await batch.write(() => writeEntity(batch.homebox, first, offsets)).catch(() => first) : first;

  const stored = slotsOf(thingFromRecord(record));
  const mismatches = differingKeys(wanted, stored);
  const sideEffects = mismatches.map((key) => {
    const name = slotName(key, stored[key] ? stored : wanted, batch.nameOf);
    const actual = slotText(key, stored[key], batch.nameOf);
    const expected = slotText(key, wanted[key], batch.nameOf);
    return `Homebox now holds ${name} as ${actual}, not ${expected}.`;
  });
  const corrected = moved.filter((key) => !mismatches.includes(key));
  if (corrected.length > 0) sideEffects.push(`Homebox moved ${corrected.join(", ")} by a day, which was put right.`);
  // A PATCH touches only the keys that it names, so any other difference is someone else's edit.
  const asked = differingKeys(slotsOf(thingFromRecord(current)), wanted);
  return { record, sideEffects, hasMismatch: mismatches.some((key) => !isPatch(changes) || asked.includes(key)) };
}

/** Says what Homebox did unasked, and keeps it from happening to the rest of the change. */
export function withSideEffects(outcome: Outcome, { hasMismatch, sideEffects }: Written): Outcome {
  if (sideEffects.length === 0) return outcome;
  return {
    ...outcome,
    status: hasMismatch && outcome.status === "applied" ? "partial" : outcome.status,
    summary: sentences(outcome.summary, ...sideEffects),
    stopsRun: "Homebox holds something that was not asked for, and the same could happen to the rest.",
  };
}

/** A summary, followed by those remarks that are not empty. */
export function sentences(summary: string, ...remarks: string[]): string {
  const said = remarks.filter(Boolean);
  return said.length > 0 ? [summary.replace(/\.?$/, "."), ...said].join(" ") : summary;
}

/** For each date that came back a day off, the one to send so that it comes back right. */
function offsetDates(wanted: Slots, stored: Slots): EntityChanges {
  const offsets: EntityChanges = {};
  for (const key of DAY_KEYS) {
    const error = daysBetween(String(wanted[key]), String(stored[key]));
    if (Math.abs(error) === 1) offsets[key] = addDays(String(wanted[key]), -error);
  }
  return offsets;
}
