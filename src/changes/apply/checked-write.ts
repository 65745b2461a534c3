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
  isFaulty: boolean;
  /** What Homebox did unasked, mended or not. Empty if all is as asked. */
  surprises: string[];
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
  // If mending fails, the first write still stands, and its dates are reported below.
  const record =
    moved.length > 0 ? await batch.write(() => writeEntity(batch.homebox, first, offsets)).catch(() => first) : first;

  const held = slotsOf(thingFromRecord(record));
  const strays = differingKeys(wanted, held);
  const surprises = strays.map((key) => {
    const [is, should] = [held, wanted].map((slots) => slotText(key, slots[key], batch.nameOf));
    return `Homebox now holds ${slotName(key, held[key] ? held : wanted, batch.nameOf)} as ${is}, not ${should}.`;
  });
  const mended = moved.filter((key) => !strays.includes(key));
  if (mended.length > 0) surprises.push(`Homebox moved ${mended.join(", ")} by a day, which was put right.`);
  // What a PATCH did not name, someone else has changed at the same moment.
  const asked = differingKeys(slotsOf(thingFromRecord(current)), wanted);
  return { record, surprises, isFaulty: strays.some((key) => !isPatch(changes) || asked.includes(key)) };
}

/** Says what Homebox did unasked, and keeps it from happening to the rest of the change. */
export function withSurprises(outcome: Outcome, { isFaulty, surprises }: Written): Outcome {
  if (surprises.length === 0) return outcome;
  return {
    ...outcome,
    status: isFaulty && outcome.status === "applied" ? "partial" : outcome.status,
    summary: sentences(outcome.summary, ...surprises),
    stopsRun: "Homebox holds something that was not asked for, and the same could happen to the rest.",
  };
}

/** A summary, followed by those remarks that are not empty. */
export function sentences(summary: string, ...remarks: string[]): string {
  const said = remarks.filter(Boolean);
  return said.length > 0 ? [summary.replace(/\.?$/, "."), ...said].join(" ") : summary;
}

/** For each date that came back a day off, the one to send so that it comes back right. */
function offsetDates(wanted: Slots, held: Slots): EntityChanges {
  const offsets: EntityChanges = {};
  for (const key of DAY_KEYS) {
    const error = daysBetween(String(wanted[key]), String(held[key]));
    if (Math.abs(error) === 1) offsets[key] = addDays(String(wanted[key]), -error);
  }
  return offsets;
}
