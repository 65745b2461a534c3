import type { Task } from "../base/task.ts";
import { isKept } from "../inventory/agenda.ts";
import type { Inventory } from "../inventory/inventory.ts";
import { calendar, eventsOf } from "./calendar.ts";

/** What a calendar address serves. It may be kept by a calendar's provider, so it says nothing of where things are. */
export async function calendarFeed(inventory: Inventory, collection: string, task: Task): Promise<string> {
  const [{ things }, entries] = await Promise.all([
    inventory.select(undefined, task, { scope: isKept }),
    inventory.maintenance(),
  ]);
  return calendar(collection, eventsOf(things, entries));
}
