/** The blocks that several documents have. */
import { wrap } from "../../pdf/fit.ts";
import { COLORS } from "../../pdf/look.ts";
import type { Pdf } from "../../pdf/pdf.ts";
import type { TextStyle } from "../../pdf/runs.ts";
import { type Block, BODY, type Cell, FAINT, type Paragraph, row, STRONG, unbroken } from "./blocks.ts";
import type { Front } from "./print.ts";

export function across(paragraphs: Paragraph[], width: number, above: number): Block {
  return row([{ x: 0, width, paragraphs }], { above });
}

export function opening({ title, byline, details }: Front, width: number): Block[] {
  const heading: Paragraph[] = [
    [title, { ...STRONG, size: 22 }],
    [byline, { ...FAINT, size: 10 }, 2],
  ];
  return [across(heading, width, 0), ...prose(details, { ...BODY, size: 10 }, width, 0)];
}

export function sectionTitle(text: string, width: number): Block {
  return { ...across([[text, { ...STRONG, size: 12 }, 2]], width, 16), staysWithNext: true };
}

/** Paragraphs of any length, which may run over a page's end. `gap` comes before each. */
export function prose(texts: string[], style: TextStyle, width: number, gap = 3): Block[] {
  return texts.flatMap((text) =>
    wrap(text, style, width).map((line, at) =>
      row([{ x: 0, width, paragraphs: [[line, style]] }], { above: at === 0 ? gap : 0, below: 0 }),
    ),
  );
}

/** The main figures, side by side in tiles. */
export function figures(shown: [label: string, figure: string][], width: number): Block {
  const pitch = (width + 8) / shown.length;
  const cells = shown.map(
    ([label, figure], at): Cell => ({
      x: at * pitch + 10,
      width: pitch - 24,
      paragraphs: [unbroken(figure, { ...STRONG, size: 17 }, pitch - 24), [label, FAINT]],
    }),
  );
  const under = (pdf: Pdf, height: number): void => {
    for (const { x } of cells) pdf.roundedRect(x - 10, 10, pitch - 8, height - 10, 4).fill(COLORS.wash);
  };
  return row(cells, { above: 18, below: 9, under });
}
