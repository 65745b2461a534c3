/** Which font draws which character. No font of the machine is used, so the output is the same everywhere. */
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { create, type Font } from "fontkit";
import { copiedFontPath } from "../base/package-files.ts";
import { COPIED_FONTS } from "./font-files.ts";

const packages = createRequire(import.meta.url);

/** Each of these comes in many small files, of which a text needs few. */
const FAMILIES = ["sans-sc", "sans-jp", "sans-kr", "sans-thai", "sans-devanagari", "emoji"];
const JAPANESE_FIRST = ["sans-jp", ...FAMILIES];
const LAST_RESORT = copiedFontPath(COPIED_FONTS.lastResort);
const KANA = /[\p{sc=Hiragana}\p{sc=Katakana}]/u;

interface Slice {
  file: string;
  ranges: number[][];
}

const slices = new Map<string, Slice[]>();
const opened = new Map<string, Promise<Font>>();
const fallbacks = { usual: new Map<number, Font | undefined>(), japanese: new Map<number, Font | undefined>() };

/** Latin, Greek, Cyrillic, Hebrew, Arabic, Armenian, Georgian and many symbols. */
const regular = await open(copiedFontPath(COPIED_FONTS.regular));
const bold = await open(copiedFontPath(COPIED_FONTS.bold));

/** Loads the further fonts that these texts need. A character that was not announced here is drawn as `�`. */
export async function loadFonts(texts: Iterable<string>): Promise<void> {
  for (const text of texts) {
    if (/^[ -~]*$/.test(text)) continue;
    const isJapanese = KANA.test(text);
    for (const character of text.normalize("NFC")) {
      const code = character.codePointAt(0) as number;
      if (regular.hasGlyphForCodePoint(code) || /[\p{Cc}\p{Cf}\p{Z}\p{VS}]/u.test(character)) continue;
      if (!fallbacks.usual.has(code)) fallbacks.usual.set(code, await find(code, FAMILIES));
      if (isJapanese && !fallbacks.japanese.has(code)) fallbacks.japanese.set(code, await find(code, JAPANESE_FIRST));
    }
  }
}

export function mainFont(isBold = false): Font {
  return isBold ? bold : regular;
}

/** Chinese and Japanese draw some shared characters differently, and kana tell which a text is. */
export function fontChooser(text: string, isBold = false): (code: number) => Font | undefined {
  const isJapanese = KANA.test(text);
  const main = mainFont(isBold);
  return (code) => {
    if (main.hasGlyphForCodePoint(code)) return main;
    if (regular.hasGlyphForCodePoint(code)) return regular;
    return (isJapanese && fallbacks.japanese.get(code)) || fallbacks.usual.get(code);
  };
}

async function find(code: number, families: string[]): Promise<Font | undefined> {
  const files = families
    .flatMap(slicesOf)
    .filter(({ ranges }) => ranges.some(([first = 0, last = first]) => first <= code && code <= last))
    .map(({ file }) => packages.resolve(file));
  for (const file of [...files, LAST_RESORT]) {
    const font = await open(file);
    if (font.hasGlyphForCodePoint(code)) return font;
  }
  return undefined;
}

function slicesOf(family: string): Slice[] {
  if (!slices.has(family)) {
    const name = `@fontsource-variable/noto-${family}`;
    const index: Record<string, string> = packages(`${name}/unicode.json`);
    const found = Object.entries(index).map(([key, ranges]) => ({
      file: `${name}/files/noto-${family}-${key.replace(/[[\]]/g, "")}-wght-normal.woff2`,
      ranges: ranges.split(",").map((range) => (range.match(/[\da-f]+/gi) ?? []).map((hex) => Number(`0x${hex}`))),
    }));
    slices.set(family, found);
  }
  return slices.get(family) as Slice[];
}

function open(file: string): Promise<Font> {
  if (!opened.has(file)) opened.set(file, read(file));
  return opened.get(file) as Promise<Font>;
}

async function read(file: string): Promise<Font> {
  const bytes = await readFile(file);
  // fontkit reads WOFF2, but what it embeds from one is blank in a PDF.
  const plain = file.endsWith(".woff2") ? await (await import("woff2-encoder/decompress")).default(bytes) : bytes;
  const font = create(plain) as Font;
  return font.variationAxes.wght ? font.getVariation({ wght: 450 }) : font;
}
