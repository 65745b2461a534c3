import { shorten, splitsWord, wrap } from "../pdf/fit.ts";
import type { TextStyle } from "../pdf/runs.ts";
import type { LabelText } from "./label.ts";

export interface Line {
  text: string;
  style: TextStyle;
}

/** A part of a label that holds text. Lengths are in points. */
export interface Frame {
  text: LabelText;
  width: number;
  height: number;
  /** Of the name. The other parts are in proportion. */
  maxSize: number;
}

type Part = [text: string | undefined, style: TextStyle];

export const LEADING = 1.17;
const MIN_FONT_POINTS = 5;

export function heightOf(lines: Line[]): number {
  return lines.reduce((sum, { style }) => sum + style.size * LEADING, 0);
}

/** The largest size, up to `maxSize`, at which the frame shows all its text in whole words. */
export function sizeThatFits(frame: Frame, maxSize = frame.maxSize): number | undefined {
  for (let size = Math.min(maxSize, frame.maxSize); size > MIN_FONT_POINTS + 1; size *= 0.94) {
    const lines = fullLines(frame, size);
    if (lines && heightOf(lines) <= frame.height) return size;
  }
  return undefined;
}

/** All of a frame's text, or else as much as fits in the smallest type. */
export function linesOf(frame: Frame, maxSize?: number): Line[] {
  const size = sizeThatFits(frame, maxSize);
  return (size && fullLines(frame, size)) || truncatedLines(frame);
}

function stylesAt(size: number): Record<"large" | "mark" | "middle" | "small", TextStyle> {
  const scaled = (share: number): number => Math.max(MIN_FONT_POINTS, size * share);
  return {
    large: { size, bold: true },
    // Beside a name that fills a box's label, the marks need not be nearly as large.
    mark: { size: scaled(size > 24 ? 0.5 : 0.8), bold: true },
    middle: { size: scaled(0.85) },
    small: { size: scaled(0.7) },
  };
}

function fullLines({ text, width }: Frame, size: number): Line[] | undefined {
  const { large, mark, middle, small } = stylesAt(size);
  const whole: Part[] = [
    [text.name, large],
    ...(text.marks ?? []).map((line): Part => [line, mark]),
    [text.assetId, middle],
  ];
  const rest: Part[] = [
    [text.place, small],
    [text.contents?.length ? `Holds: ${text.contents.join(", ")}` : "", small],
    [text.branding, small],
  ];
  if (whole.some(([part = "", style]) => splitsWord(part, style, width))) return undefined;
  if (rest.some(([part = "", style]) => splitsWord(part.replaceAll("/", "/ "), style, width))) return undefined;
  return [...whole, ...rest].flatMap(([part = "", style]) =>
    wrap(part, style, width).map((line) => ({ text: line, style })),
  );
}

/** Room goes first to one line of each part, then to the name, then to the contents. */
function truncatedLines({ text, width, height }: Frame): Line[] {
  const { large, mark, middle, small } = stylesAt(text.contents?.length && height > 50 ? 8 : MIN_FONT_POINTS + 1);
  let room = height - (text.name ? large.size * LEADING : 0);
  const take = (texts: string[], style: TextStyle): Line[] => {
    const lines = texts.filter(Boolean).slice(0, linesIn(room, style));
    room -= lines.length * style.size * LEADING;
    return lines.map((line) => ({ text: line, style }));
  };
  const assetId = take([shorten(text.assetId ?? "", middle, width)], middle);
  const marks = take(text.marks?.map((line) => shorten(line, mark, width)) ?? [], mark);
  const place = take([shorten(text.place ?? "", small, width, "end")], small);
  const branding = take([shorten(text.branding ?? "", small, width)], small);
  const maxNameLines = 1 + Math.min(text.contents?.length ? 1 : Infinity, linesIn(room, large));
  const [first, ...more] = wrap(text.name ?? "", large, width, maxNameLines);
  const name = first ? [{ text: first, style: large }, ...take(more, large)] : [];
  const contents = take(listThatFits(text.contents ?? [], small, width, linesIn(room, small)), small);
  return [...name, ...marks, ...assetId, ...place, ...contents, ...branding];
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
