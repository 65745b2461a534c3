import bidiFactory, { type Bidi } from "bidi-js";
import type { Font } from "fontkit";
import { fontChooser, mainFont } from "./faces.ts";

export interface TextStyle {
  size: number;
  bold?: boolean;
  color?: string;
  /** Which point of the line is at `x`. */
  anchor?: "start" | "middle" | "end";
}

/** A stretch of one font and direction. `font.layout(text)` gives its glyphs from left to right. */
export interface Run {
  font: Font;
  text: string;
  /** It cannot be laid out word by word. */
  isWhole?: boolean;
}

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
/** Hebrew gets runs of its own: it shares a font with Arabic, which fontkit joins only in a run that it sees as Arabic. */
const HEBREW = /([\u0590-\u05ff\ufb1d-\ufb4f]+)/;
const STAYS_WITH_LAST = /[\p{M}\u200c\u200d]/u;
const graphemes = new Intl.Segmenter();
let bidi: Bidi | undefined;

/** One line, with no characters that print nothing or that override direction. Joiners stay: they shape letters. */
export function printable(text: string): string {
  return text
    .normalize("NFC")
    .replace(/(?![\u200c\u200d])[\p{Cf}\p{VS}]/gu, "")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
}

export function leftEdge(x: number, width: number, { anchor = "start" }: TextStyle): number {
  return x - width * { start: 0, middle: 0.5, end: 1 }[anchor];
}

export function graphemesOf(text: string): string[] {
  return Array.from(graphemes.segment(text), ({ segment }) => segment);
}

/** The runs of a line, from left to right. */
export function runsOf(text: string, isBold = false): Run[] {
  if (/^[ -~]*$/.test(text)) return [{ font: mainFont(isBold), text }];
  const line = printable(text);
  const fontFor = fontChooser(line, isBold);
  if (!RIGHT_TO_LEFT.test(line)) return byFont(line, fontFor);
  return byDirection(line).flatMap(({ text: part, isRightToLeft }) => {
    const runs = (isRightToLeft ? mirrored(part).split(HEBREW) : [part])
      .flatMap((piece) => byFont(piece, fontFor))
      .map((run) => directed(run, isRightToLeft));
    return isRightToLeft ? runs.reverse() : runs;
  });
}

function byFont(text: string, fontFor: (code: number) => Font | undefined): Run[] {
  const runs: Run[] = [];
  for (const character of text) {
    const code = character.codePointAt(0) as number;
    const last = runs.at(-1);
    const stays = STAYS_WITH_LAST.test(character) && last?.font.hasGlyphForCodePoint(code);
    const found = stays ? last?.font : fontFor(code);
    const font = found ?? mainFont();
    const drawn = found ? character : "\ufffd";
    if (last?.font === font) last.text += drawn;
    else runs.push({ font, text: drawn });
  }
  return runs;
}

/** Stretches of one embedding level in the order they are seen, each with its text in the order it is read. */
function byDirection(line: string): { text: string; isRightToLeft: boolean }[] {
  // Its types describe an ES module, and Node gets a CommonJS one.
  bidi ??= (bidiFactory as unknown as () => Bidi)();
  const embedding = bidi.getEmbeddingLevels(line);
  const parts: { from: number; to: number; level: number }[] = [];
  for (const at of bidi.getReorderedIndices(line, embedding)) {
    const level = embedding.levels[at] ?? 0;
    const last = parts.at(-1);
    if (last?.level === level && at === last.to + 1) last.to = at;
    else if (last?.level === level && at === last.from - 1) last.from = at;
    else parts.push({ from: at, to: at, level });
  }
  return parts.map(({ from, to, level }) => ({ text: line.slice(from, to + 1), isRightToLeft: level % 2 === 1 }));
}

function mirrored(text: string): string {
  return text.replace(/\p{Bidi_M}/gu, (character) => bidi?.getMirroredCharacter(character) ?? character);
}

/** fontkit takes the direction from the script, which is wrong for Arabic digits and for punctuation on its own. */
function directed({ font, text }: Run, isRightToLeft: boolean): Run {
  const agrees = (font.layout(text).direction === "rtl") === isRightToLeft;
  return { font, text: agrees ? text : graphemesOf(text).reverse().join(""), isWhole: true };
}
