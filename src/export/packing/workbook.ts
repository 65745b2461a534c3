import writeExcelFile from "write-excel-file/node";
import { type Column, noteRows, sheetOf } from "../cells.ts";
import { type Front, textsOf } from "../pages/print.ts";
import type { Box, PackedLine } from "./boxes.ts";

export function packingWorkbook(boxes: Box[], front: Front): Promise<Buffer> {
  const rows = boxes.flatMap((box) => (box.lines.length > 0 ? box.lines.map((line) => ({ box, line })) : [{ box }]));
  const columns: Column<{ box: Box; line?: PackedLine }>[] = [
    { title: "Box", read: ({ box }) => box.name },
    { title: "Now in", read: ({ box }) => box.place },
    { title: "Destination", read: ({ box }) => box.destination },
    { title: "Item", read: ({ line }) => line?.name },
    { title: "Quantity", read: ({ line }) => line?.quantity },
    { title: "Asset ID", read: ({ line }) => line?.assetId },
    { title: "Remarks", read: ({ line }) => line?.remarks },
    { title: "Packed", read: () => undefined },
    { title: "Arrived", read: () => undefined },
  ];
  const about = { sheet: "Summary", data: noteRows(textsOf(front)), columns: [{ width: 60 }] };
  return writeExcelFile([sheetOf("Packing list", columns, rows, front.currency), about]).toBuffer();
}
