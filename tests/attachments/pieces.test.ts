import fc from "fast-check";
import { expect, test } from "vitest";
import { excerptOf } from "../../overrides/attachments/excerpts.ts";
import { prepareUpload } from "../../src/attachments/uploads.ts";
import { readText } from "../../src/media/documents.ts";
import { toJpeg } from "../../src/media/images.ts";
import { look, phonePhoto } from "./samples.ts";

const seeded = { seed: 7, numRuns: 100 };
const anyText = fc.string({ unit: "binary" });
const longText = fc
  .array(fc.tuple(fc.oneof(anyText, fc.constantFrom("\n", "😀", "水")), fc.nat(900)), { maxLength: 8 })
  .map((runs) => `a${runs.map(([text, times]) => text.repeat(times)).join("")}`);

test("a text file's pages are the whole file, and split no character", () => {
  fc.assert(
    fc.property(longText, (text) => {
      const { pages } = readText(Buffer.from(text));
      expect(pages.map((page) => Buffer.from(page).toString()).join("")).toBe(text);
    }),
    seeded,
  );
});

test("an excerpt keeps to its room for any text and query", () => {
  fc.assert(
    fc.property(fc.array(longText, { maxLength: 4 }), fc.option(anyText, { nil: undefined }), (pages, find) => {
      const { text } = excerptOf({ pages, pageCount: pages.length, scans: [], isDrawable: false }, { find }, 2000);
      expect(Buffer.byteLength(text)).toBeLessThan(2400);
    }),
    seeded,
  );
});

test("a match far down a long page, or a long line, is in the part that is shown", () => {
  for (const filler of ["Wipe it.\n", "Wipe it. "]) {
    const pages = [`${filler.repeat(2000)}Descale monthly.${filler.repeat(2000)}`];
    expect(
      excerptOf({ pages, pageCount: 1, scans: [], isDrawable: false }, { find: "descaling" }, 2000).text,
    ).toContain("Descale monthly.");
  }
});

test("any name gives a plain title with the extension of the bytes", async () => {
  const bytes = Buffer.from("%PDF-1.4\n");
  await fc.assert(
    fc.asyncProperty(
      fc.string({ unit: fc.oneof(anyText, fc.constantFrom(".", "/", "\\", "\n", ".jpg")) }),
      async (name) => {
        expect((await prepareUpload({ name, bytes }, {})).title).toMatch(/^[^/\\\p{Cc}]+\.pdf$/iu);
      },
    ),
    seeded,
  );
});

test("any crop lies within the picture", async () => {
  const photo = await phonePhoto(38, 22);
  const edges = fc.uniqueArray(fc.double({ min: 0, max: 100, noNaN: true }), { minLength: 2, maxLength: 2 });
  await fc.assert(
    fc.asyncProperty(edges, edges, async (across, down) => {
      const crop = [Math.min(...across), Math.min(...down), Math.max(...across), Math.max(...down)] as const;
      const { width } = await look(await toJpeg(photo, 100, { crop }));
      expect(Math.abs(width - (22 * (crop[2] - crop[0])) / 100)).toBeLessThan(2);
    }),
    seeded,
  );
});
