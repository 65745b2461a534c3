import { Failure } from "../../src/base/failure.ts";
import { plural } from "../../src/base/text.ts";
import type { Workspace } from "../../src/changes/workspace.ts";
import { openChores, warrantyEnds } from "../../src/inventory/agenda.ts";
import { describeWorth, worthOf } from "../../src/inventory/money.ts";
import type { Snapshot } from "../../src/inventory/snapshot.ts";
import type { Thing } from "../../src/inventory/thing.ts";
import type { Output } from "../../src/mcp/outputs.ts";
import type { Context } from "../context.ts";

interface ExportInput {
  workspace: Workspace;
  snapshot: Snapshot;
  /** In order of place. */
  things: Thing[];
  /** What a reader of the file needs to know about it. */
  notes: string[];
  context: Context;
}

interface ExportedFile extends Omit<Output, "name"> {
  /** Asked once the data has been written. */
  describe(): string;
}

export const FORMATS: Record<"pdf" | "xlsx" | "csv" | "ics", (input: ExportInput) => Promise<ExportedFile>> = {
  async pdf({ workspace: { homebox }, snapshot, things, notes, context }) {
    const items = things.filter((thing) => !thing.isPlace);
    if (items.length === 0)
      throw new Failure("The report lists items, and only places match. For what is in one, use in:PLACE.");
    const [{ insurersReport }, { Photos }] = await Promise.all([
      import("../../src/export/insurer/report.ts"),
      import("../../src/export/insurer/photos.ts"),
    ]);
    const photos = new Photos(homebox, context.signal);
    const { pageCount, data } = await insurersReport(
      { items, snapshot, identity: homebox.identity, notes, photos },
      context,
    );
    const describe = (): string => {
      const missing =
        photos.missing > 0 ? ` ${plural(photos.missing, "photo")} could not be read, and left a blank.` : "";
      return `Insurer's report of ${counted(items, homebox.identity.collection.currency)}: ${plural(pageCount, "page")}, ${plural(photos.shown, "photo")}.${missing}`;
    };
    return { mimeType: "application/pdf", data, describe };
  },

  async xlsx({ workspace: { inventory }, snapshot, things, notes }) {
    const { workbook } = await import("../../src/export/workbook.ts");
    return {
      mimeType: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
      data: await workbook(things, snapshot, inventory.currency, notes),
      describe: () => `Workbook of ${counted(things, inventory.currency)}.`,
    };
  },

  async csv({ workspace: { homebox, inventory }, snapshot, things }) {
    const { inventoryCsv } = await import("../../src/export/csv.ts");
    const rest =
      things.length < snapshot.all.length
        ? " where is:any exports everything, with places, sold and archived things."
        : "";
    return {
      mimeType: "text/csv; charset=utf-8",
      data: inventoryCsv(things, snapshot, homebox),
      describe: () => `CSV of ${counted(things, inventory.currency)}, without files or maintenance.${rest}`,
    };
  },

  async ics({ workspace: { homebox, inventory }, snapshot, things }) {
    const [{ calendar }, entries] = await Promise.all([
      import("../../src/export/calendar.ts"),
      inventory.maintenance(),
    ]);
    const warranties = warrantyEnds(things);
    const chores = openChores(things, entries);
    if (warranties.length + chores.length === 0) {
      throw new Failure(
        "None of these things has a warranty end or scheduled maintenance, so no calendar was written.",
      );
    }
    return {
      mimeType: "text/calendar; charset=utf-8",
      data: calendar(warranties, chores, snapshot, homebox),
      describe: () =>
        `Calendar of ${plural(warranties.length, "warranty end")} and ${plural(chores.length, "maintenance task")}.`,
    };
  },
};

function counted(things: Thing[], currency: string): string {
  const worth = worthOf(things);
  const places = things.filter((thing) => thing.isPlace).length;
  const gone = things.length - worth.count - places;
  const others = [gone > 0 && `${gone} sold or archived`, places > 0 && plural(places, "place")];
  return [`${plural(worth.count, "item")}, ${describeWorth(worth, currency)}`, ...others]
    .filter(Boolean)
    .join(", and ");
}
