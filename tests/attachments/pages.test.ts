import { readFileSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import PDFDocument from "pdfkit";
import sharp from "sharp";
import { afterAll, beforeAll, expect, test } from "vitest";
import { look, marked, pdf } from "./samples.ts";
import { picturesIn, type Setup, setUp } from "./setup.ts";

let server: Setup;
beforeAll(async () => {
  server = await setUp();
});
afterAll(() => server.close());

function fixture(name: string) {
  return readFileSync(new URL(`../fixtures/documents/${name}`, import.meta.url));
}

async function show(bytes: Buffer, options = {}) {
  await server.put("file", bytes);
  const reply = await server.call("inbox_show", { sources: ["file"], ...options });
  return { text: reply.text, pictures: picturesIn(reply) };
}

async function darkShare(picture: Buffer) {
  const pixels = await sharp(picture).greyscale().raw().toBuffer();
  return pixels.filter((level) => level < 128).length / pixels.length;
}

test.each(["scan-bw.pdf", "scan-strips.pdf", "scan-with-stamp.pdf", "receipt.tif"])(
  "%s is shown as a picture with its print",
  async (name) => {
    const id = await server.item(name, [[name, fixture(name), "receipt"]]);
    const pictures = picturesIn(await server.call("items_get", { id, find: "total" }));
    expect(pictures).toHaveLength(1);
    expect(await darkShare(pictures[0])).toSatisfy((share: number) => share > 0.002 && share < 0.3);
  },
);

test("a page that is asked for comes as text and as it looks, and crop zooms in on it", async () => {
  const file = await pdf(["Cover", await marked().png().toBuffer()], { size: [600, 300] });
  const first = await show(file, { page: 1 });
  expect(first.text).toContain("> Cover");
  expect(first.pictures).toHaveLength(1);
  const [whole] = (await show(file, { page: 2 })).pictures;
  expect(await look(whole)).toMatchObject({ width: 1024, height: 512, quarters: "red blue blue blue" });
  const [part] = (await show(file, { page: 2, crop: [25, 0, 75, 50] })).pictures;
  expect(await look(part)).toMatchObject({ width: 1024, quarters: "red blue red blue" });
});

test("a page of a text file has no picture", async () => {
  expect(await show(Buffer.from("Hello"), { page: 1 })).toEqual({
    text: expect.stringMatching(/> Hello$/),
    pictures: [],
  });
});

test("a scan after a covering letter is shown with it", async () => {
  const { text, pictures } = await show(await pdf(["Your receipt is enclosed.", await marked().png().toBuffer()]));
  expect(text).toContain("enclosed");
  expect(pictures).toHaveLength(1);
});

test("what is filled in is read, but no password and no empty field", async () => {
  const form = new PDFDocument().font("Helvetica").initForm();
  form.formText("Serial", 50, 50, 200, 20, { value: "Größe 7731" });
  form.formText("Dealer", 50, 80, 200, 20);
  form.formText("PIN", 50, 110, 200, 20, { value: "9999", password: true });
  form.textAnnotation(50, 140, 200, 20, "Bought in Leeds").end();
  const { text } = await show(await buffer(form));
  expect(text).toContain("> Serial: Größe 7731\n> Bought in Leeds");
  expect(text).not.toMatch(/Dealer|9999/);
  expect((await show(fixture("warranty-form.pdf"), { find: "ZX99120" })).text).toContain("> serial: ZX99120");
});
