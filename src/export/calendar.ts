import { ICalAlarmType, ICalCalendar, ICalEventTransparency } from "ical-generator";
import { addDays } from "../base/dates.ts";
import type { Homebox } from "../homebox/homebox.ts";
import type { Chore, Dated } from "../inventory/agenda.ts";
import type { Snapshot } from "../inventory/snapshot.ts";

/** Time enough to make a claim. */
const WARN_SECONDS = 14 * 86_400;
const SEQUENCE_FROM = Date.parse("2025-01-01");

/** All-day events whose ids are Homebox's own, so that importing a later file moves them rather than adding more. */
export function calendar(warranties: Dated[], chores: Chore[], snapshot: Snapshot, homebox: Homebox): string {
  const file = new ICalCalendar({
    name: plain(`${homebox.identity.collection.name}: warranties and maintenance`),
    prodId: { company: "homebox-mcp", product: "reporting_export" },
  });
  // Calendars take a changed event only with a higher number, and maintenance entries keep no time of change.
  const sequence = Math.max(0, Math.floor((Date.now() - SEQUENCE_FROM) / 60_000));
  const add = ({ thing, day }: Dated, id: string, summary: string, details: string) =>
    file.createEvent({
      id: `${id}@homebox-mcp`,
      sequence,
      allDay: true,
      start: new Date(day),
      end: day < "9999" ? new Date(addDays(day, 1)) : undefined,
      summary: plain(summary),
      description: plain([details, homebox.pageOf(thing)].filter(Boolean).join("\n")),
      location: plain(snapshot.path(thing)) || undefined,
      transparency: ICalEventTransparency.TRANSPARENT,
    });
  for (const warranty of warranties) {
    const { id, name, warrantyDetails } = warranty.thing;
    const event = add(warranty, `warranty-${id}`, `Warranty ends: ${name}`, warrantyDetails);
    event.createAlarm({ type: ICalAlarmType.display, trigger: WARN_SECONDS });
  }
  for (const chore of chores) {
    const { id, name, description } = chore.entry;
    add(chore, `maintenance-${id}`, `${name}: ${chore.thing.name}`, description);
  }
  return `${file.toString()}\r\n`;
}

/** iCalendar text may hold no control character but a line break. */
function plain(text: string): string {
  return text.replace(/\r\n?/g, "\n").replace(/(?!\n)\p{Cc}/gu, " ");
}
