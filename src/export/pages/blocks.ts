import { widthOf, wrap } from "../../pdf/fit.ts";
import { COLORS } from "../../pdf/look.ts";
import { type Pdf, pdfText } from "../../pdf/pdf.ts";
import type { TextStyle } from "../../pdf/runs.ts";

/** A strip across the page, drawn with its top left corner at the origin. Lengths are in points. */
export interface Block {
  height: number;
  draw(pdf: Pdf, pictures: Pictures): void;
  /** Called when its page is next, so that few pictures are in memory at once. */
  loadPictures?(): Promise<Pictures>;
  /** It is not left as the last on a page. */
  staysWithNext?: boolean;
  /** Drawn first, if this block opens a page. */
  continues?: Block;
  opensPage?: boolean;
  bookmark?: string;
}

/** JPEGs. One that could not be had leaves a gap. */
export type Pictures = (Buffer | undefined)[];

export const BODY: TextStyle = { size: 8.5, color: COLORS.ink };
export const STRONG: TextStyle = { ...BODY, bold: true };
export const FAINT: TextStyle = { size: 7.5, color: COLORS.faint };

export type Paragraph = [text: string, style: TextStyle, maxLines?: number];

export interface Cell {
  x: number;
  width: number;
  paragraphs: Paragraph[];
  isRight?: boolean;
}

interface RowLook {
  above?: number;
  below?: number;
  least?: number;
  /** Draws what lies under the text. */
  under?(pdf: Pdf, height: number, pictures: Pictures): void;
}

/** Cells side by side, as tall as the tallest. */
export function row(cells: Cell[], { above = 4, below = 4, least = 0, under }: RowLook = {}): Block {
  const lines: [text: string, x: number, baseline: number, style: TextStyle][] = [];
  let bottom = above + least;
  for (const { x, width, paragraphs, isRight } of cells) {
    let top = above;
    for (const [text, style, maxLines] of paragraphs) {
      for (const line of wrap(text, style, width, maxLines)) {
        lines.push([line, isRight ? x + width : x, top + style.size, isRight ? { ...style, anchor: "end" } : style]);
        top += style.size * 1.28;
      }
    }
    bottom = Math.max(bottom, top);
  }
  const height = bottom + below;
  return {
    height,
    draw(pdf, pictures) {
      under?.(pdf, height, pictures);
      for (const line of lines) pdfText(pdf, ...line);
    },
  };
}

/** A figure is made smaller rather than broken over two lines. */
export function unbroken(text: string, style: TextStyle, width: number): Paragraph {
  return [text, { ...style, size: style.size * Math.min(1, (0.99 * width) / widthOf(text, style)) }];
}

/** The second block under the first, as one that a page cannot part. */
export function stacked(upper: Block, lower: Block): Block {
  return {
    height: upper.height + lower.height,
    draw(pdf, pictures) {
      upper.draw(pdf, pictures);
      lower.draw(pdf.save().translate(0, upper.height), pictures);
      pdf.restore();
    },
  };
}

export function rule(pdf: Pdf, y: number, width: number, color = COLORS.rule): void {
  pdf.rect(0, y - 0.25, width, 0.5).fill(color);
}

export function paginate(blocks: Block[], room: number): Block[][] {
  const pages: Block[][] = [];
  let left = 0;
  for (const [at, block] of blocks.entries()) {
    let needed = block.height;
    for (let next = at; blocks[next]?.staysWithNext; next++) needed += blocks[next + 1]?.height ?? 0;
    if (needed > left || block.opensPage) {
      pages.push(block.continues ? [block.continues] : []);
      left = room - (block.continues?.height ?? 0);
    }
    pages.at(-1)?.push(block);
    left -= block.height;
  }
  return pages;
}
