import writeExcelFile from "write-excel-file/node";
import { sumMoney } from "../../inventory/money.ts";
import { type Column, cell, heading, noteRows, sheetOf } from "../cells.ts";
import type { Front } from "../pages/print.ts";
import { type ClaimLine, describeGaps, totalsOf } from "./lines.ts";

/** The claim's lines as a plain table, which an adjuster can sort or paste into a form, and a sheet with the rest. */
export function claimWorkbook(lines: ClaimLine[], { title, byline, details, currency, notes }: Front): Promise<Buffer> {
  const money = (name: string, read: (line: ClaimLine) => number): Column<ClaimLine> => ({
    title: `${name} (${currency})`,
    kind: "money",
    read: (line) => read(line) || undefined,
  });
  const proof = (name: string, type: string): Column<ClaimLine> => ({
    title: name,
    read: ({ exhibits }) =>
      exhibits
        .filter(({ file }) => file.type === type)
        .map(({ number, file }) => `Exhibit ${number}: ${file.title}`)
        .join("; ") || "None",
  });
  const columns: Column<ClaimLine>[] = [
    { title: "No.", read: ({ number }) => number },
    { title: "Item", read: ({ item }) => item.name },
    { title: "Description", read: ({ item }) => item.description },
    { title: "Maker", read: ({ item }) => item.manufacturer },
    { title: "Model", read: ({ item }) => item.modelNumber },
    { title: "Serial", read: ({ item }) => item.serialNumber },
    { title: "Kept in", read: ({ place }) => place },
    { title: "Loss", read: ({ loss }) => loss },
    { title: "Bought", kind: "day", read: ({ item }) => item.purchaseDate },
    { title: "Bought from", read: ({ item }) => item.purchaseFrom },
    { title: "Age (years)", read: ({ age }) => age },
    { title: "Quantity", read: ({ item }) => item.quantity },
    money("Price each", ({ item }) => item.purchasePrice),
    money("Price paid", ({ paid }) => paid),
    money("Replacement cost each", ({ replacementEach }) => replacementEach),
    money("Replacement cost", ({ replacement }) => replacement),
    money("Depreciation", ({ replacement, value }) => Math.max(0, sumMoney([replacement, -value]))),
    money("Estimated present value", ({ value }) => value),
    { title: "Basis", read: ({ basis }) => basis },
    proof("Photos", "photo"),
    proof("Receipts", "receipt"),
    // For the owner to fill in: many policies pay the depreciation back once a thing has been replaced.
    money("Spent on replacing", () => 0),
  ];
  const { paid, replacement, value } = totalsOf(lines);
  const totals = { "Price paid": paid, "Replacement cost": replacement, "Estimated present value": value };
  const summary = [
    [heading(title)],
    ...noteRows([byline, ...details]),
    [],
    ...Object.entries(totals).map(([name, sum]) => [cell(`${name} (${currency})`), cell(sum, "money", currency)]),
    [],
    ...noteRows([...describeGaps(lines), ...notes]),
  ];
  return writeExcelFile([
    sheetOf("Claim", columns, lines, currency),
    { sheet: "Summary", data: summary, columns: [{ width: 45 }, { width: 18 }] },
  ]).toBuffer();
}
