import type { MaintenanceEntryWithDetails } from "../../generated/types.ts";
import { isDay } from "../base/dates.ts";
import { conventionText, isLent } from "./conventions.ts";
import { isLost, isSold, type Thing } from "./thing.ts";

export interface Dated {
  thing: Thing;
  day: string;
}

export interface Chore extends Dated {
  entry: MaintenanceEntryWithDetails;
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

/** What is scheduled for these things and not yet done, soonest first. */
export function openChores(things: readonly Thing[], entries: MaintenanceEntryWithDetails[]): Chore[] {
  const byId = new Map(things.map((thing) => [thing.id, thing]));
  return entries
    .flatMap((entry) => {
      const thing = byId.get(entry.itemID);
      return thing && entry.scheduledDate && !entry.completedDate ? { thing, day: entry.scheduledDate, entry } : [];
    })
    .sort(soonestFirst);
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
