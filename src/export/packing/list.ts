import type { Task } from "../../base/task.ts";
import { plural } from "../../base/text.ts";
import { loadFonts } from "../../pdf/faces.ts";
import { COLORS } from "../../pdf/look.ts";
import { type Pdf, pdfText } from "../../pdf/pdf.ts";
import { type Block, BODY, FAINT, row, rule, STRONG, unbroken } from "../pages/blocks.ts";
import { across, opening, prose } from "../pages/parts.ts";
import { type Front, type Printed, paperFor, print, textsOf } from "../pages/print.ts";
import type { Box, PackedLine } from "./boxes.ts";

const TICKS = ["Packed", "Arrived"];
const MAX_LINES_KEPT_TOGETHER = 8;
const TICK_PITCH = 42;
const TICK_SIDE = 10;
const TICKS_WIDTH = TICKS.length * TICK_PITCH;
/** It is read standing up, among boxes. */
const LARGE = { ...BODY, size: 10 };

export async function packingList(boxes: Box[], front: Front, task: Task): Promise<Printed> {
  const textsOn = ({ name, place, destination, tags, lines }: Box): string[] => [
    ...[name, place, destination, ...tags],
    ...lines.flatMap((line) => [line.name, line.remarks]),
  ];
  await loadFonts([...textsOf(front), ...boxes.flatMap(textsOn)]);
  const { width } = paperFor(front.currency);
  const sections = boxes.flatMap((box) => boxBlocks(box, width));
  return print([...opening(front, width), ...prose(front.notes, FAINT, width), ...sections], front, task);
}

function boxBlocks(box: Box, width: number): Block[] {
  const continues = heading(box, `${box.name}, continued`, width);
  const rows = box.lines.map((line, at) => ({
    ...lineRow(line, width),
    continues,
    // A short list stays on one page, so that it can be cut out and go with its box.
    staysWithNext: box.lines.length <= MAX_LINES_KEPT_TOGETHER && at < box.lines.length - 1,
  }));
  const empty = across([["Nothing is recorded in it.", FAINT]], width, 4);
  return [{ ...heading(box, box.name, width), bookmark: box.name }, ...(rows.length > 0 ? rows : [empty])];
}

function heading({ place, destination, tags, lines }: Box, title: string, width: number): Block {
  const facts = [plural(lines.length, "item"), place && `in ${place}`, ...tags].filter(Boolean).join(" · ");
  const block = row(
    [
      {
        x: 0,
        width: width - TICKS_WIDTH,
        paragraphs: [
          [title, { ...STRONG, size: 14, color: COLORS.accent }, 2],
          [destination && `To: ${destination}`, { ...STRONG, size: 10 }, 2],
          [facts, { ...FAINT, size: 8.5 }, 3],
        ],
      },
    ],
    {
      above: 16,
      below: 3,
      under(pdf, height) {
        // For the box itself.
        drawTicks(pdf, height - 25, width);
        for (const [at, tick] of TICKS.entries()) {
          pdfText(pdf, tick, tickCentre(at, width), height - 5, { ...FAINT, anchor: "middle" });
        }
        rule(pdf, height, width, COLORS.accent);
      },
    },
  );
  return { ...block, staysWithNext: true };
}

function lineRow({ name, assetId, quantity, remarks }: PackedLine, width: number): Block {
  const end = width - TICKS_WIDTH;
  const under = (pdf: Pdf, height: number): void => {
    drawTicks(pdf, 5, width);
    rule(pdf, height, width);
  };
  return row(
    [
      { x: 0, width: 28, isRight: true, paragraphs: [unbroken(`${quantity} ×`, LARGE, 28)] },
      { x: 34, width: end - 204, paragraphs: [[name, LARGE]] },
      { x: end - 164, width: 116, paragraphs: [[remarks, { ...FAINT, size: 8.5 }, 4]] },
      { x: end - 44, width: 42, paragraphs: [unbroken(assetId, { ...FAINT, size: 8.5 }, 42)] },
    ],
    { below: 3, under },
  );
}

function drawTicks(pdf: Pdf, top: number, width: number): void {
  for (const at of TICKS.keys()) pdf.rect(tickCentre(at, width) - TICK_SIDE / 2, top, TICK_SIDE, TICK_SIDE);
  pdf.lineWidth(0.7).stroke(COLORS.ink);
}

function tickCentre(at: number, width: number): number {
  return width - TICKS_WIDTH + (at + 0.5) * TICK_PITCH;
}
