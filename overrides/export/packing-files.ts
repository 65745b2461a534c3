import { plural } from "../../src/base/text.ts";
import { type Box, boxesOf, withContents } from "../../src/export/packing/boxes.ts";
import { compareText, firstByPlace } from "../shared/columns.ts";
import type { ExportedFile, ExportInput } from "./writer.ts";

export async function packingPdf(input: ExportInput): Promise<ExportedFile> {
  const { packingList } = await import("../../src/export/packing/list.ts");
  const boxes = boxesIn(input);
  const front = { ...input.front, notes: [`${counted(boxes)}.`, ...input.front.notes] };
  const { pageCount, data } = await packingList(boxes, front, input.context);
  return { data, describe: () => [`Packing list of ${counted(boxes)}: ${plural(pageCount, "page")}.`] };
}

export async function packingXlsx(input: ExportInput): Promise<ExportedFile> {
  const { packingWorkbook } = await import("../../src/export/packing/workbook.ts");
  const boxes = boxesIn(input);
  return { data: await packingWorkbook(boxes, input.front), describe: () => [`Packing list of ${counted(boxes)}.`] };
}

function boxesIn({ things, snapshot }: ExportInput): Box[] {
  return boxesOf(firstByPlace(withContents(things, snapshot), Infinity, snapshot), snapshot, compareText);
}

function counted(boxes: Box[]): string {
  const items = boxes.reduce((count, { lines }) => count + lines.length, 0);
  return `${plural(items, "item")} in ${plural(boxes.length, "box or place", "boxes or places")}`;
}
