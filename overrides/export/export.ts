import { localDay } from "../../src/base/dates.ts";
import { Failure } from "../../src/base/failure.ts";
import { clip, plural } from "../../src/base/text.ts";
import type { Workspace } from "../../src/changes/workspace.ts";
import { isKept, openChores, warrantyEnds } from "../../src/inventory/agenda.ts";
import { describeWorth, worthOf } from "../../src/inventory/money.ts";
import type { Snapshot } from "../../src/inventory/snapshot.ts";
import { isOwned, type Thing } from "../../src/inventory/thing.ts";
import { deliver, type Output } from "../../src/mcp/outputs.ts";
import type { ValueOf } from "../../src/mcp/schema.ts";
import type { Context } from "../context.ts";
import { firstByPlace } from "../shared/columns.ts";
import type { exportInput } from "../tools/reports.ts";

type Args = ValueOf<typeof exportInput>;

interface Job {
  workspace: Workspace;
  snapshot: Snapshot;
  /** In order of place. */
  things: Thing[];
  /** What a reader of the file needs to know about it. */
  notes: string[];
  context: Context;
}

interface Made extends Omit<Output, "name"> {
  /** Asked once the data has been written. */
  describe(): string;
}

const FORMATS: Record<NonNullable<Args["format"]>, (job: Job) => Promise<Made>> = {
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

export async function exportFile({ where, format = "pdf" }: Args, context: Context): Promise<string> {
  const workspace = await context.workspace();
  const { snapshot, things, caveats, isUncertain } = await workspace.inventory.select(where, context, {
    scope: format === "ics" ? isKept : isOwned,
    needs: format === "pdf" ? ["details", "photos"] : ["details"],
  });
  // A file goes on without this reply, and its blanks would pass for facts.
  if (snapshot.unread > 0 && (isUncertain || things.some((thing) => thing.readAt === 0))) {
    throw new Failure(`No file was written, since it would have gaps. ${caveats.join(" ")}`.trim());
  }
  if (things.length === 0)
    throw new Failure(`No match${where ? ` for ${clip(where, 200)}` : ""}, so no file was written.`);
  const notes = [
    "Worth is the recorded purchase price times the quantity, not a valuation. Items with no price add nothing, nor do sold or archived ones.",
    ...(where ? [`This is a part of the inventory: ${where}`] : []),
    ...caveats,
  ];
  const made = await FORMATS[format]({
    workspace,
    snapshot,
    things: firstByPlace(things, Infinity, snapshot),
    notes,
    context,
  });
  const name = `${format === "ics" ? "calendar" : "inventory"}-${localDay()}.${format}`;
  const whereItIs = await deliver({ ...made, name }, workspace.folder, context.links);
  return [made.describe(), ...caveats, whereItIs].join("\n");
}

function counted(things: Thing[], currency: string): string {
  const worth = worthOf(things);
  const places = things.filter((thing) => thing.isPlace).length;
  const gone = things.length - worth.count - places;
  const others = [gone > 0 && `${gone} sold or archived`, places > 0 && plural(places, "place")];
  return [`${plural(worth.count, "item")}, ${describeWorth(worth, currency)}`, ...others]
    .filter(Boolean)
    .join(", and ");
}
