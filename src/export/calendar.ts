import { ICalAlarmType, ICalCalendar, ICalEventTransparency } from "ical-generator";
import type { MaintenanceEntryWithDetails } from "../../generated/types.ts";
import { addDays } from "../base/dates.ts";
import { type Dated, expiries, loansOut, openChores, warrantyEnds } from "../inventory/agenda.ts";
import { expiryText } from "../inventory/conventions.ts";
import type { Thing } from "../inventory/thing.ts";

/** How many days ahead each kind reminds. A warranty's leaves time to make a claim. */
const REMINDERS = { warranty: [14], expiry: [7, 0], maintenance: [0], loan: [0] };
/** An all-day event starts at midnight, when nobody wants reminding. */
const REMINDER_HOUR = 9;
/** An earlier year is a slip, and ical-generator would write it too short for a calendar to read. */
const FIRST_DAY = "1000-01-01";
const REFRESH_SECONDS = 6 * 3600;
/** A line may have 75, with the space that opens a folded one. */
const MAX_LINE_BYTES = 74;
const SEQUENCE_FROM = Date.parse("2025-01-01");

export interface CalendarEvent extends Dated {
  kind: keyof typeof REMINDERS;
  /** Homebox's own, so that a later calendar moves the event rather than adding another. */
  id: string;
  summary: string;
  details?: string;
}

/** What an event says besides its name, kind and date. */
type Describe = (event: CalendarEvent) => { description: string; location: string };

/** What expires in a month or a year is put on its last day. Text that is no date makes no event. */
export function eventsOf(things: readonly Thing[], entries: MaintenanceEntryWithDetails[]): CalendarEvent[] {
  const event = (kind: CalendarEvent["kind"], { thing, day }: Dated, what: string): CalendarEvent => ({
    kind,
    thing,
    day,
    id: thing.id,
    summary: `${what}: ${thing.name}`,
  });
  return [
    ...warrantyEnds(things).map((end) => ({
      ...event("warranty", end, "Warranty ends"),
      details: end.thing.warrantyDetails,
    })),
    ...expiries(things).map((expiry) =>
      event("expiry", expiry, expiry.firstDay === expiry.day ? "Expires" : `Expires in ${expiryText(expiry.thing)}`),
    ),
    ...openChores(things, entries).map((chore) => ({
      ...event("maintenance", chore, chore.entry.name),
      id: chore.entry.id,
      details: chore.entry.description,
    })),
    ...loansOut(things).map((loan) => event("loan", loan, "Due back")),
  ].filter(({ day }) => day >= FIRST_DAY);
}

/** An iCalendar file of all-day events. */
export function calendar(collection: string, events: CalendarEvent[], describe?: Describe): string {
  const file = new ICalCalendar({
    name: plain(`${collection}: reminders`),
    prodId: { company: "homebox-mcp", product: "calendar" },
    ttl: REFRESH_SECONDS,
  });
  // Calendars take a changed event only with a higher number, and maintenance entries keep no time of change.
  const sequence = Math.max(0, Math.floor((Date.now() - SEQUENCE_FROM) / 60_000));
  // ical-generator takes seconds to fold thousands of events, so it writes the file without them, and each alone.
  const opening = file.toString().replace(/END:VCALENDAR$/, "");
  for (const event of events) {
    const { kind, id, day, summary } = event;
    const { description = "", location = "" } = describe?.(event) ?? {};
    file.createEvent({
      id: `${kind}-${id}@homebox-mcp`,
      sequence,
      allDay: true,
      start: new Date(day),
      end: day < "9999" ? new Date(addDays(day, 1)) : undefined,
      summary: plain(summary),
      description: plain(description) || undefined,
      location: plain(location) || undefined,
      transparency: ICalEventTransparency.TRANSPARENT,
      alarms: REMINDERS[kind].map((days) => ({
        type: ICalAlarmType.display,
        trigger: (days * 24 - REMINDER_HOUR) * 3600,
      })),
    });
  }
  const lines = file.events().flatMap((event) => event.toString().split("\r\n"));
  return `${opening}${lines.filter(Boolean).map(folded).join("")}END:VCALENDAR\r\n`;
}

/** A long line goes on after a line break and a space, and no character is cut in two (RFC 5545, section 3.1). */
function folded(line: string): string {
  if (Buffer.byteLength(line) <= MAX_LINE_BYTES) return `${line}\r\n`;
  let text = "";
  let bytes = 0;
  for (const character of line) {
    const size = Buffer.byteLength(character);
    if (bytes + size > MAX_LINE_BYTES) {
      text += "\r\n ";
      bytes = 0;
    }
    text += character;
    bytes += size;
  }
  return `${text}\r\n`;
}

/** iCalendar text may hold no control character but a line break. */
function plain(text: string): string {
  return text.replace(/\r\n?/g, "\n").replace(/(?!\n)\p{Cc}/gu, " ");
}
