import type { MaintenanceEntryWithDetails } from "../../generated/types.ts";
import { addPeriod, isDay, parseDayRange } from "../base/dates.ts";
import { groupBy } from "../base/groups.ts";
import { nameKey } from "../base/text.ts";
import { conventionText, expiryText, isLent, repeatOf } from "./conventions.ts";
import { isLost, isSold, type Thing } from "./thing.ts";

export interface Dated {
  thing: Thing;
  day: string;
}

export interface DueEntry {
  /** For a repeat that nobody booked, the round that was done last. */
  entry: MaintenanceEntryWithDetails;
  day: string;
}

export interface Chore extends Dated, DueEntry {}

/** What expires in a month or a year does so between `firstDay` and `day`. */
export interface Expiry extends Dated {
  firstDay: string;
}

/** Places count too: a room has its chores. */
export function isKept(thing: Thing): boolean {
  return !thing.archived && !isSold(thing) && !isLost(thing);
}

/** Soonest first. A lifetime warranty has no end, whatever date was left beside it. */
export function warrantyEnds(things: readonly Thing[]): Dated[] {
  return things
    .filter((thing) => thing.warrantyExpires && !thing.lifetimeWarranty)
    .map((thing) => ({ thing, day: thing.warrantyExpires }))
    .sort(soonestFirst);
}

/** Soonest first. The days are empty where the text is no date, and those come last. */
export function expiries(things: readonly Thing[]): Expiry[] {
  return things
    .filter((thing) => expiryText(thing) !== "")
    .map((thing) => {
      const [firstDay = "", day = ""] = parseDayRange(expiryText(thing)) ?? [];
      return { thing, firstDay, day };
    })
    .sort(soonestFirst);
}

/** What is to be done for these things, soonest first. */
export function openChores(things: readonly Thing[], entries: MaintenanceEntryWithDetails[]): Chore[] {
  const byId = new Map(things.map((thing) => [thing.id, thing]));
  const booked = entries
    .filter((entry) => entry.scheduledDate && !entry.completedDate)
    .map((entry) => ({ entry, day: entry.scheduledDate }));
  return [...booked, ...unbookedRepeats(entries)]
    .flatMap(({ entry, day }) => {
      const thing = byId.get(entry.itemID);
      return thing ? { thing, day, entry } : [];
    })
    .sort(soonestFirst);
}

/** Homebox's web app books nothing when a repeating task is ticked off, so its next day is counted from the last. */
export function unbookedRepeats(entries: MaintenanceEntryWithDetails[]): DueEntry[] {
  const tasks = groupBy(entries, (entry) => `${entry.itemID} ${nameKey(entry.name)}`);
  return [...tasks.values()].flatMap((rounds) => {
    if (rounds.some((round) => !round.completedDate)) return [];
    const entry = rounds.reduce((latest, round) => (round.completedDate > latest.completedDate ? round : latest));
    const period = repeatOf(entry.description);
    const day = period ? addPeriod(entry.completedDate, period) : "";
    return isDay(day) ? { entry, day } : [];
  });
}

/** `day` is empty unless the due date, which anyone can type in Homebox, is a plain day. Those come last. */
export function loansOut(things: readonly Thing[]): Dated[] {
  return things
    .filter(isLent)
    .map((thing) => {
      const dueBack = conventionText(thing, "dueBack");
      return { thing, day: isDay(dueBack) ? dueBack : "" };
    })
    .sort(soonestFirst);
}

function soonestFirst(a: Dated, b: Dated): number {
  if (a.day === b.day) return 0;
  if (a.day === "") return 1;
  if (b.day === "") return -1;
  return a.day < b.day ? -1 : 1;
}
