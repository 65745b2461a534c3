import { Failure } from "../../src/base/failure.ts";
import { plural } from "../../src/base/text.ts";
import { openChores, warrantyEnds } from "../../src/inventory/agenda.ts";
import type { ExportedFile, ExportInput } from "./writer.ts";

export async function calendarFile({
  workspace: { homebox, inventory },
  snapshot,
  things,
}: ExportInput): Promise<ExportedFile> {
  const [{ calendar }, entries] = await Promise.all([import("../../src/export/calendar.ts"), inventory.maintenance()]);
  const warranties = warrantyEnds(things);
  const chores = openChores(things, entries);
  if (warranties.length + chores.length === 0) {
    throw new Failure("None of these things has a warranty end or scheduled maintenance, so no calendar was written.");
  }
  return {
    data: calendar(warranties, chores, snapshot, homebox),
    describe: () => [
      `Calendar of ${plural(warranties.length, "warranty end")} and ${plural(chores.length, "maintenance task")}.`,
    ],
  };
}
