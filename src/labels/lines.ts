import { shorten, widthOf, wrap } from "../pdf/fit.ts";
import type { TextStyle } from "../pdf/runs.ts";
import type { Label } from "./label.ts";

export interface Line {
  text: string;
  style: TextStyle;
}

export const LEADING = 1.17;
const MIN_FONT_POINTS = 5;

export function heightOf(lines: Line[]): number {
  return lines.reduce((sum, { style }) => sum + style.size * LEADING, 0);
}

/** Fits a label's text in a box, given in points: at the largest size that shows it all, or else truncated. */
export function linesOf(label: Label, width: number, height: number): Line[] {
  for (let size = Math.min(20, Math.max(7, height / 5.5)); size > MIN_FONT_POINTS + 1; size *= 0.9) {
    const lines = fullLines(label, size, width);
    if (lines && heightOf(lines) <= height) return lines;
  }
  return truncatedLines(label, width, height);
}

function stylesAt(size: number): { large: TextStyle; middle: TextStyle; small: TextStyle } {
  return {
    large: { size, bold: true },
    middle: { size: Math.max(MIN_FONT_POINTS, size * 0.9) },
    small: { size: Math.max(MIN_FONT_POINTS, size * 0.72) },
  };
}

function fullLines(label: Label, size: number, width: number): Line[] | undefined {
  const { large, middle, small } = stylesAt(size);
  const words = `${label.name} ${label.assetId ?? ""}`.match(/[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d-]+/gu) ?? [];
  if (words.some((word) => widthOf(word, large) > width)) return undefined;
  const parts: [string | undefined, TextStyle][] = [
    [label.name, large],
    [label.assetId, middle],
    [label.place, small],
    [label.contents?.length ? `Holds: ${label.contents.join(", ")}` : "", small],
    [label.branding, small],
  ];
  return parts.flatMap(([text = "", style]) => wrap(text, style, width).map((line) => ({ text: line, style })));
}

/** Room goes first to one line of each part, then to the name, then to the contents. */
function truncatedLines(label: Label, width: number, height: number): Line[] {
  const { large, middle, small } = stylesAt(label.contents?.length && height > 50 ? 8 : MIN_FONT_POINTS + 1);
  let room = height - large.size * LEADING;
  const take = (texts: string[], style: TextStyle): Line[] => {
    const lines = texts.filter(Boolean).slice(0, linesIn(room, style));
    room -= lines.length * style.size * LEADING;
    return lines.map((text) => ({ text, style }));
  };
  const assetId = take([shorten(label.assetId ?? "", middle, width)], middle);
  const place = take([shorten(label.place ?? "", small, width, "end")], small);
  const branding = take([shorten(label.branding ?? "", small, width)], small);
  const maxNameLines = 1 + Math.min(label.contents?.length ? 1 : Infinity, linesIn(room, large));
  const [first = "", ...more] = wrap(label.name, large, width, maxNameLines);
  const name = [{ text: first, style: large }, ...take(more, large)];
  const contents = take(listThatFits(label.contents ?? [], small, width, linesIn(room, small)), small);
  return [...name, ...assetId, ...place, ...contents, ...branding];
}

function linesIn(height: number, { size }: TextStyle): number {
  return Math.max(0, Math.floor(height / (size * LEADING)));
}

/** Whole names, and the count of those left out. */
function listThatFits(names: string[], style: TextStyle, width: number, maxLines: number): string[] {
  let best = names.length > 0 ? [shorten(`Holds ${names.length}`, style, width)] : [];
  for (let count = 1; count <= names.length; count++) {
    const rest = count < names.length ? ` +${names.length - count} more` : "";
    const lines = wrap(`Holds: ${names.slice(0, count).join(", ")}${rest}`, style, width);
    if (lines.length > maxLines) break;
    best = lines;
  }
  return best;
}
