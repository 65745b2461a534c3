import { fontChooser } from "./faces.ts";
import { graphemesOf, printable, type TextStyle } from "./runs.ts";

/** What a line may end after: a word with any small number that follows it ("Shelf 1", "Cups ×6"), or one CJK character. */
const PHRASE = /[^ \u2e80-\u9fff\uff00-\uffef]+(?: (?:\d{1,2}|×\d+)(?:,|$))? *|.[ /、。，）」]*/gu;
/** Where a phrase that is too long for a line breaks, as a path may be. */
const AFTER_SEPARATOR = /(?<=[ /-])/;
/** Chinese, Japanese and Thai put no spaces between words, so their lines may end anywhere. */
const SPACED_WORD = /[^ \u0e00-\u0e7f\u2e80-\u9fff\uff00-\uffef]+/gu;
const asciiWidths = { regular: [] as number[], bold: [] as number[] };

/** Near enough for fitting text, and far quicker than shaping it: kerning and joined letters mostly take less room. */
export function widthOf(text: string, { size, bold }: TextStyle): number {
  const known = bold ? asciiWidths.bold : asciiWidths.regular;
  let fontFor: ReturnType<typeof fontChooser> | undefined;
  let ems = 0;
  for (const character of text) {
    const code = character.codePointAt(0) as number;
    let width = known[code];
    if (width === undefined) {
      fontFor ??= fontChooser(text, bold);
      const font = fontFor(code);
      width = font ? font.glyphForCodePoint(code).advanceWidth / font.unitsPerEm : 1;
      if (code < 128) known[code] = width;
    }
    ems += width;
  }
  return ems * size;
}

/** Breaks text into lines. What does not fit the last line allowed ends in an ellipsis. */
export function wrap(text: string, style: TextStyle, width: number, maxLines = Infinity): string[] {
  const whole = printable(text);
  if (widthOf(whole, style) <= width) return whole ? [whole] : [];
  const isTooWide = (piece: string): boolean => widthOf(piece.trimEnd(), style) > width;
  const pieces = (whole.match(PHRASE) ?? [])
    .flatMap((phrase) => (isTooWide(phrase) ? phrase.split(AFTER_SEPARATOR) : phrase))
    .flatMap((word) => (isTooWide(word) ? graphemesOf(word) : word));
  const lines: string[] = [];
  let line = "";
  for (const [at, piece] of pieces.entries()) {
    if (line && isTooWide(line + piece)) {
      if (lines.length + 1 >= maxLines) return [...lines, shorten(line + pieces.slice(at).join(""), style, width)];
      lines.push(line.trimEnd());
      line = "";
    }
    line = (line + piece).trimStart();
  }
  return line ? [...lines, line] : lines;
}

/** Whether `wrap` would have to break a word. */
export function splitsWord(text: string, style: TextStyle, width: number): boolean {
  return (printable(text).match(SPACED_WORD) ?? []).some((word) => widthOf(word, style) > width);
}

/** Truncates text to one line. `keep: "end"` suits a path, whose last part matters most. */
export function shorten(text: string, style: TextStyle, width: number, keep: "start" | "end" = "start"): string {
  const whole = printable(text);
  if (widthOf(whole, style) <= width) return whole;
  const pieces = keep === "start" ? graphemesOf(whole) : graphemesOf(whole).reverse();
  let room = width - widthOf("…", style);
  const kept = pieces.filter((piece) => {
    room -= widthOf(piece, style);
    return room >= 0;
  });
  return keep === "start" ? `${kept.join("").trimEnd()}…` : `…${kept.reverse().join("").trimStart()}`;
}
