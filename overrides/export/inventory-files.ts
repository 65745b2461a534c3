import { plural, quote } from "../../src/base/text.ts";
import { type Appraisals, appraisalsIn, atAppraisedValue } from "../../src/export/appraisals.ts";
import { roomOf } from "../../src/export/rooms.ts";
import { describeWorth } from "../../src/inventory/money.ts";
import type { Snapshot } from "../../src/inventory/snapshot.ts";
import { isLost, isOwned, type Thing } from "../../src/inventory/thing.ts";
import { type ExportedFile, type ExportInput, itemsAmong } from "./writer.ts";

export async function inventoryPdf(input: ExportInput): Promise<ExportedFile> {
  const { workspace, snapshot, front, valueField, context } = input;
  const [{ insurersReport }, { Photos }] = await Promise.all([
    import("../../src/export/insurer/report.ts"),
    import("../../src/export/insurer/photos.ts"),
  ]);
  const recorded = itemsAmong(input.things);
  const appraisals = valueField ? appraisalsIn(valueField, recorded, snapshot) : undefined;
  const items = atAppraisedValue(recorded, appraisals);
  const appraised = appraisalNotes(appraisals, "the price");
  const notes = [...notesOn(recorded, snapshot), ...appraised, ...front.notes];
  const photos = new Photos(workspace.homebox, context.signal);
  const { pageCount, data } = await insurersReport(items, { ...front, notes }, snapshot, photos, context);
  const describe = (): string[] => {
    const missing =
      photos.missing > 0 ? ` ${plural(photos.missing, "photo")} could not be read, and left a blank.` : "";
    return [
      `Insurer's report of ${counted(items, snapshot)}: ${plural(pageCount, "page")}, ${plural(photos.shown, "photo")}.${missing}`,
      ...appraised,
      ...(items.some((item) => isLost(item) || item.archived)
        ? ["For a claim, with receipts, give document=claim."]
        : []),
    ];
  };
  return { data, describe };
}

export async function inventoryXlsx({ snapshot, things, front, valueField }: ExportInput): Promise<ExportedFile> {
  const { workbook } = await import("../../src/export/workbook.ts");
  const appraisals = valueField ? appraisalsIn(valueField, itemsAmong(things), snapshot) : undefined;
  const appraised = appraisalNotes(appraisals, "the price on the Summary sheet");
  const notes = [
    front.title,
    front.byline,
    ...front.details,
    ...notesOn(things, snapshot),
    ...appraised,
    ...front.notes,
  ];
  return {
    data: await workbook(things, snapshot, notes, appraisals),
    describe: () => [`Workbook of ${counted(atAppraisedValue(things, appraisals), snapshot)}.`, ...appraised],
  };
}

export async function inventoryCsv({ workspace, snapshot, things }: ExportInput): Promise<ExportedFile> {
  const csv = await import("../../src/export/csv.ts");
  const isPart = things.length < snapshot.all.length;
  const rest = isPart ? " where is:any exports everything, with places, sold, lost and archived things." : "";
  return {
    data: csv.inventoryCsv(things, snapshot, workspace.homebox),
    describe: () => [`CSV of ${counted(things, snapshot)}, without files or maintenance.${rest}`],
  };
}

function appraisalNotes(appraisals: Appraisals | undefined, replaced: string): string[] {
  if (!appraisals) return [];
  const { amounts, field } = appraisals;
  return [
    `For ${plural(amounts.size, "item")}, the owner's own figure (${quote(field)}) stands in place of ${replaced}.`,
  ];
}

/** What a reader who never saw the filter needs to know. */
function notesOn(things: Thing[], snapshot: Snapshot): string[] {
  const listed = things.filter(isOwned).length;
  const owned = snapshot.all.filter(isOwned).length;
  const gone = goneAmong(things);
  return [
    "Worth is the recorded purchase price times the quantity, not a valuation. Items with no price add nothing.",
    listed < owned && `This is a part of the inventory, which has ${plural(owned, "item")} in all.`,
    gone > 0 && `The totals include ${plural(gone, "item")} marked sold, lost or archived.`,
  ].filter((note) => note !== false);
}

function goneAmong(things: Thing[]): number {
  return things.filter((thing) => !thing.isPlace && !isOwned(thing)).length;
}

function counted(things: Thing[], { currency }: Snapshot): string {
  const { worth } = roomOf(
    "",
    things.filter((thing) => !thing.isPlace),
  );
  const gone = goneAmong(things);
  const places = things.length - worth.count;
  return [
    `${plural(worth.count, "item")}${gone > 0 ? ` (${gone} sold, lost or archived)` : ""}`,
    describeWorth(worth, currency),
    ...(places > 0 ? [`and ${plural(places, "place")}`] : []),
  ].join(", ");
}
