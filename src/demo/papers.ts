// The sample household's documents. Their text is invented, and describes no real machine or sale.
import { buffer } from "node:stream/consumers";
import { background } from "../base/task.ts";

type Page = [heading: string, ...lines: string[]];

export interface Paper {
  /** Of the item that has it. */
  ref: string;
  type: "manual" | "receipt";
  title: string;
  pages: Page[];
}

const A5: [number, number] = [420, 595];
const MARGIN = 40;

export const PAPERS: Paper[] = [
  {
    ref: "espresso",
    type: "manual",
    title: "Espresso machine manual.pdf",
    pages: [
      [
        "Making espresso",
        "Fill the water tank, and let the machine warm up for ten minutes.",
        "Grind 18 g of coffee into the basket, and tamp it level.",
        "A double shot should run for 25 to 30 seconds.",
      ],
      [
        "Cleaning",
        "Wipe and purge the steam wand after each use.",
        "Empty the drip tray when its float rises.",
        "Change the water filter every three months.",
      ],
      [
        "Descaling",
        "Descale twice a year, or four times where the water is hard.",
        "1. Take the filter out, and dissolve the descaler in a full tank.",
        "2. Run half through the group head and half through the wand.",
        "3. Rinse with two tanks of fresh water.",
      ],
    ],
  },
  {
    ref: "espresso",
    type: "receipt",
    title: "Espresso machine receipt.pdf",
    pages: [["Receipt", "10 December 2022", "1 × espresso machine BES870XL", "Total 699.95 USD", "Paid by card"]],
  },
];

export async function drawPaper({ title, pages }: Paper): Promise<Buffer> {
  const { pdfText, writePdf } = await import("../pdf/pdf.ts");
  const chunks = writePdf(
    {
      title,
      size: A5,
      pageCount: pages.length,
      drawPage(pdf, index) {
        const [heading = "", ...lines] = pages[index] ?? [];
        pdfText(pdf, heading, MARGIN, 70, { size: 18, bold: true });
        for (const [row, text] of lines.entries()) pdfText(pdf, text, MARGIN, 105 + 20 * row, { size: 10 });
        pdfText(pdf, "An invented sample document", MARGIN, A5[1] - MARGIN, { size: 8, color: "#666" });
      },
    },
    background,
  );
  return buffer(chunks);
}
