import fc from "fast-check";
import { expect, test } from "vitest";
import { background } from "../../src/base/task.ts";
import { loadFonts } from "../../src/pdf/faces.ts";
import { shorten, widthOf, wrap } from "../../src/pdf/fit.ts";
import { pdfText, writePdf } from "../../src/pdf/pdf.ts";
import { runsOf } from "../../src/pdf/runs.ts";
import { svgText } from "../../src/pdf/svg.ts";
import { NAMES_IN_MANY_SCRIPTS } from "../support/reports.ts";

const STYLE = { size: 10 };
const glyphsOf = (text: string) => runsOf(text).flatMap((run) => run.font.layout(run.text).glyphs);
const seen = (text: string) => String.fromCodePoint(...glyphsOf(text).flatMap((glyph) => glyph.codePoints));

test.each(NAMES_IN_MANY_SCRIPTS)("%s has a glyph for every character", async (name) => {
  await loadFonts([name]);
  expect(glyphsOf(name).filter(({ id }) => id === 0)).toEqual([]);
  expect(seen(name)).not.toContain("\ufffd");
});

test("Japanese and Chinese each get their own forms of a shared character", async () => {
  await loadFonts(["直す", "直接"]);
  expect(["直す", "直接"].map((text) => runsOf(text)[0].font.postscriptName)).toEqual([
    expect.stringContaining("JP"),
    expect.stringContaining("SC"),
  ]);
});

test.each([
  ["אבג דה", "הד גבא"],
  ["Box אבג 12 דה end", "Box הד 12 גבא end"],
  ["אב (גד) 18V", "18V (דג) בא"],
  ["אב (x)!", "!(x) בא"],
  ["درج ١٢٣", "١٢٣ جرد"],
  ["a\u202ebc", "abc"],
])("%s is seen from the left as %s", (text, expected) => {
  expect(seen(text)).toBe(expected);
});

test("Arabic letters join", () => {
  expect(new Set(glyphsOf("ببب").map(({ id }) => id)).size).toBe(3);
});

test("no text fails to draw, and wrapping keeps within its width and loses nothing", async () => {
  const hard = fc.string({ unit: fc.constantFrom(..."a /(1אבَّغلا١कि्रहู้ำก\u0301\u200d\u200c\u0000\n👩\ufe0f界한") });
  const texts = fc.sample(fc.oneof(hard, hard, fc.string({ unit: "grapheme" }), fc.string({ unit: "binary" })), {
    seed: 7,
    numRuns: 1200,
  });
  texts.push("\ud800", "");
  await loadFonts(texts);
  for (const text of texts) expect(svgText(text, 0, 0, { ...STYLE, bold: true })).not.toMatch(/NaN|undefined/);
  const drawPage = (pdf) => {
    for (const text of texts) pdfText(pdf, text, 10, 10, STYLE);
  };
  let last = "";
  for await (const chunk of writePdf({ title: "Any", size: [100, 100], pageCount: 1, drawPage }, background))
    last = String(chunk);
  expect(last).toContain("%%EOF");

  fc.assert(
    fc.property(
      fc.string({ unit: fc.constantFrom(..."aW /界,、"), maxLength: 80, size: "max" }),
      fc.integer({ min: 30, max: 200 }),
      (text, width) => {
        const lines = wrap(text, STYLE, width);
        expect(lines.join("").replaceAll(" ", "")).toBe(text.replaceAll(" ", ""));
        const all = [...lines, ...wrap(text, STYLE, width, 2), shorten(text, STYLE, width, "end")];
        for (const line of all) expect(widthOf(line, STYLE)).toBeLessThanOrEqual(width + 1e-6);
      },
    ),
    { seed: 7, numRuns: 300 },
  );
});

test("Arabic letters join beside Hebrew as they do alone", async () => {
  await loadFonts(["מקרר ثلاجة"]);
  const ids = (text: string) => glyphsOf(text).map(({ id }) => id);
  expect(ids("מקרר ثلاجة").join()).toContain(ids("ثلاجة").join());
});
