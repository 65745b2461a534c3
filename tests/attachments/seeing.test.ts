import { readFile } from "node:fs/promises";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { heic, look, marked, noise, pdf, pdfBomb, phonePhoto, pixelBomb, solid } from "./samples.ts";
import { picturesIn, type Setup, setUp } from "./setup.ts";

let server: Setup;
beforeAll(async () => {
  server = await setUp({ env: { READONLY: "Y" } });
});
afterAll(() => server.close());

async function photoOf(id: string) {
  const reply = await server.call("items_photo_get", { id });
  expect(reply.content[0], reply.text).toMatchObject({ type: "image", mimeType: "image/jpeg" });
  return picturesIn(reply)[0];
}

describe("photos", () => {
  test("a phone's photo comes upright, at 1,024 px and without its position, with a link to the item", async () => {
    const id = await server.item("Bike", [["IMG_1.jpg", await phonePhoto(3000, 1500)]]);
    expect(await look(await photoOf("bike"))).toEqual({
      format: "jpeg",
      width: 512,
      height: 1024,
      hasMetadata: false,
      quarters: "blue red blue blue",
    });
    expect(await server.text("items_photo_get", { id })).toContain(`${server.homebox.url}/item/${id}`);
  });

  test.each(["png", "webp", "gif", "tiff", "avif"] as const)(
    "%s is shown as JPEG, whatever its name",
    async (format) => {
      const id = await server.item(format, [
        ["picture.bin", await marked(64, 32).toFormat(format).toBuffer(), "photo"],
      ]);
      expect(await look(await photoOf(id))).toMatchObject({
        format: "jpeg",
        width: 64,
        quarters: "red blue blue blue",
      });
    },
  );

  test("HEIC is shown as JPEG, with or without its extension", async () => {
    const named = await server.item("Lamp", [["IMG_2.HEIC", heic, "attachment"]]);
    const bare = await server.item("Vase", [["IMG_3", heic, "photo"]]);
    for (const id of [named, bare]) {
      const expected = { format: "jpeg", width: 128, hasMetadata: false, quarters: "red blue blue blue" };
      expect(await look(await photoOf(id))).toMatchObject(expected);
    }
  });

  test("what is transparent becomes white", async () => {
    const id = await server.item("Logo", [["logo.png", await noise(8, 8).ensureAlpha(0).png().toBuffer()]]);
    expect((await look(await photoOf(id))).quarters).toBe("white white white white");
  });

  test("a PDF filed as the primary photo is passed over, and read as a document", async () => {
    const id = await server.item("Kettle", [
      ["receipt.jpg", await pdf(["Total 39.90"]), "photo"],
      ["kettle.png", await solid("green"), "photo"],
    ]);
    expect((await look(await photoOf(id))).quarters).toBe("green green green green");
    expect(await server.text("items_get", { id, includeAttachments: "documents" })).toContain("Total 39.90");
  });

  test("a new primary photo shows at once", async () => {
    const id = await server.item("Chair", [
      ["a.png", await solid("red")],
      ["b.png", await solid("blue")],
    ]);
    expect((await look(await photoOf(id))).quarters).toMatch(/^red/);
    const [, second] = await server.filesOf(id);
    const change = { type: "photo", title: "b.png", primary: true };
    await server.homebox.api("PUT", `/entities/${id}/attachments/${second.id}`, change);
    expect((await look(await photoOf(id))).quarters).toMatch(/^blue/);
  });

  test("many photos that hardly compress come six to a page, within 1 MB", async () => {
    const photo = await noise(1024, 1024).jpeg().toBuffer();
    const id = await server.item(
      "Rug",
      Array.from({ length: 8 }, (_, index) => [`${index}.jpg`, photo]),
    );
    const first = await server.call("items_get", { id, includeAttachments: "all" });
    expect(picturesIn(first)).toHaveLength(6);
    expect(JSON.stringify(first.content).length).toBeLessThan(1_000_000);
    expect(first.text).toContain("6 of 8 pictures shown");
    expect(picturesIn(await server.call("items_get", { id, includeAttachments: "photos", page: 2 }))).toHaveLength(2);
  });

  test("no photo, a damaged one and a pixel bomb are errors that name the cause", async () => {
    const cases: [Buffer | undefined, string][] = [
      [undefined, "has no photo."],
      [(await noise(200, 200).jpeg().toBuffer()).subarray(0, 3000), "damaged or incomplete"],
      [heic.subarray(0, 200), "damaged or unusual HEIC"],
      [await pixelBomb(30_000, 30_000), "30000×30000, and the limit is 100 megapixels"],
    ];
    for (const [bytes, cause] of cases) {
      const id = await server.item("Broken", bytes ? [["photo.jpg", bytes]] : []);
      const reply = await server.call("items_photo_get", { id });
      expect(reply).toMatchObject({ isError: true, text: expect.stringContaining(cause) });
    }
  });
});

describe("documents", () => {
  let id: string;
  beforeAll(async () => {
    const pages = Array.from({ length: 40 }, (_, index) => `Chapter ${index + 1}\n${"Wipe the machine. ".repeat(90)}`);
    pages[1] = "Contents\nDescaling ... 31\nErrors ... 35";
    pages[30] = "Descaling\nDescale every 3 months. Fill the tank with 100 ml of descaler.";
    pages[34] = "Error E-05: the bat-\nteries are flat.";
    id = await server.item("Coffee machine", [
      ["manual.pdf", await pdf(pages), "manual"],
      ["notes.txt", "Entkalkungsprogramm läuft 20 Minuten.\n", "attachment"],
    ]);
  });

  test("find gives the pages that mention a word, best first, and no others", async () => {
    const text = await server.text("items_get", { id, find: "descaling" });
    expect(text).toContain('40 pages. Pages with "descaling", best first: 31, 2.');
    expect(text).toContain("[page 31]\n> Descaling\n> Descale every 3 months.");
    expect(text).not.toContain("Wipe the machine");
    expect(text).toContain('"notes.txt" (attachment): 1 page. No match for "descaling".');
  });

  test.each([
    ["how do I descale the machine", "100 ml of descaler"],
    ["e05", "[page 35]"],
    ["battery", "[page 35]"],
    ["ENTKALKUNG lauft", "20 Minuten"],
  ])("find %s", async (find, expected) => {
    expect(await server.text("items_get", { id, find })).toContain(expected);
  });

  test("page gives that page alone", async () => {
    const text = await server.text("items_get", { id, page: 7 });
    expect(text.match(/Chapter \d+/g)).toEqual(["Chapter 7"]);
    expect(await server.text("items_get", { id, page: 41 })).toContain("40 pages. No page 41");
  });

  test("with neither, the first pages come, and the reply says that there are more", async () => {
    const { text, content } = await server.call("items_get", { id, includeAttachments: "all" });
    expect(text).toMatch(/40 pages\. Showing the first \d+: give find or page for the rest\.\n\[page 1\]\n> Chapter 1/);
    expect(text.length).toBeLessThan(15_000);
    expect(new Set(content.map(({ type }) => type))).toEqual(new Set(["text"]));
  });

  test("a scanned or photographed receipt is shown as a picture, and a plain photo is not a document", async () => {
    const scanned = await server.item("Toaster", [
      ["scan.pdf", await pdf([await marked().jpeg().toBuffer()], { size: [600, 300] }), "receipt"],
      ["till.png", await solid("green"), "receipt"],
      ["toaster.png", await solid("blue"), "photo"],
    ]);
    const reply = await server.call("items_get", { id: scanned, find: "total" });
    const seen = await Promise.all(picturesIn(reply).map(look));
    expect(seen.map(({ quarters }) => quarters)).toEqual(["green green green green", "red blue blue blue"]);
    expect(reply.text).toContain("It has no text to search.");
  });

  test("locked, damaged and bomb PDFs are named with the cause, and the other files still show", async () => {
    const mixed = await server.item("Router", [
      ["locked.pdf", await pdf(["Secret"], { userPassword: "open sesame" })],
      ["damaged.pdf", "%PDF-1.7\nnothing follows"],
      ["bomb.pdf", await pdfBomb(700)],
      ["good.pdf", await pdf(["Hold reset for ten seconds"])],
    ]);
    const text = await server.text("items_get", { id: mixed, includeAttachments: "documents" });
    expect(text).toMatch(/"locked.pdf".*locked with a password/);
    expect(text).toMatch(/"damaged.pdf".*damaged/);
    expect(text).toMatch(/"bomb.pdf".*more than 2\d\d MB of memory/);
    expect(text).toContain("Hold reset for ten seconds");
  });

  test("a link is named and not followed", async () => {
    const linked = await server.item("Dishwasher");
    const link = { source_type: "link", external_id: "http://127.0.0.1:9/manual.pdf", attachment_type: "manual" };
    await server.homebox.api("POST", `/entities/${linked}/attachments/external`, link);
    const text = await server.text("items_get", { id: linked, includeAttachments: "all" });
    expect(text).toContain("a link, which was not followed: http://127.0.0.1:9/manual.pdf");
  });
});

describe("items_attachment_get", () => {
  test("shows a picture or a part of it, reads a PDF, and saves anything else", async () => {
    const photo = await phonePhoto();
    const firmware = Buffer.from([0, 1, 2, 255]);
    const id = await server.item("Printer", [
      ["a.jpg", photo],
      ["b.pdf", await pdf(["One", "Two"])],
      ["c.bin", firmware],
    ]);
    const [a, b, c] = (await server.filesOf(id)).map((file) => ({ id, attachmentId: file.id }));
    const saved = async (args: object) =>
      readFile((await server.text("items_attachment_get", args)).split("Saved to ")[1]);

    const [part] = picturesIn(await server.call("items_attachment_get", { ...a, crop: [50, 0, 100, 50] }));
    expect(await look(part)).toMatchObject({ width: 100, height: 200, quarters: "red red red red" });
    expect(await server.text("items_attachment_get", { ...b, page: 2 })).toMatch(
      /\[page 2\]\n> Two\nPage 2 as a picture:$/,
    );
    expect(await saved(c)).toEqual(firmware);
    expect(await saved({ id, attachmentId: "A.JPG", save: true })).toEqual(photo);
    expect((await server.call("items_attachment_get", { id, attachmentId: "b.pfd" })).text).toContain(
      'Did you mean "b.pdf"',
    );
  });
});
