import { Failure } from "../../src/base/failure.ts";
import { groupBy } from "../../src/base/groups.ts";
import { plural } from "../../src/base/text.ts";
import type { CalendarEvent } from "../../src/export/calendar.ts";
import { expiries } from "../../src/inventory/agenda.ts";
import type { ExportedFile, ExportInput } from "./writer.ts";

const NOUNS: Record<CalendarEvent["kind"], string> = {
  warranty: "warranty end",
  expiry: "expiry date",
  maintenance: "maintenance task",
  loan: "loan",
};

export async function calendarFile({
  workspace: { homebox, inventory },
  snapshot,
  things,
}: ExportInput): Promise<ExportedFile> {
  const [{ calendar, eventsOf }, entries] = await Promise.all([
    import("../../src/export/calendar.ts"),
    inventory.maintenance(),
  ]);
  const events = eventsOf(things, entries);
  const unreadable = expiries(things).filter(({ day }) => day === "").length;
  const leftOut =
    unreadable > 0
      ? ` Left out: ${plural(unreadable, "expiry date")} not written YYYY-MM-DD; see reporting_agenda.`
      : "";
  if (events.length === 0) {
    throw new Failure(
      `None of these things has a warranty end, expiry date, scheduled task or loan due, so no calendar was written.${leftOut}`,
    );
  }
  const counts = [...groupBy(events, ({ kind }) => NOUNS[kind])].map(([noun, { length }]) => plural(length, noun));
  return {
    data: calendar(homebox.identity.collection.name, events, ({ thing, details }) => ({
      description: [details, homebox.pageOf(thing)].filter(Boolean).join("\n"),
      location: snapshot.path(thing),
    })),
    describe: () => [`Calendar of ${counts.join(", ")}.${leftOut}`],
  };
}
