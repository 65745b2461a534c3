import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { utils, write } from "@e965/xlsx";
import { strToU8, unzipSync, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import writeExcelFile from "write-excel-file/node";
import { runCli } from "../support/server.ts";
import { setUp } from "./setup.ts";

const SHEET = "xl/worksheets/sheet1.xml";

const workbook = (sheets: Record<string, unknown[][]>) =>
  writeExcelFile(Object.entries(sheets).map(([sheet, data]) => ({ sheet, data }))).toBuffer();

function patched(bytes: Uint8Array, path: string, change: (xml: string) => string) {
  const parts = unzipSync(bytes);
  return zipSync({ ...parts, [path]: strToU8(change(Buffer.from(parts[path]).toString())) });
}

describe("workbooks", () => {
  const day = (text: string) => ({ value: new Date(text), format: "dd/mm/yyyy" });

  test("keep their numbers and dates, and fill merged cells", async () => {
    const { load, held, preview } = await setUp({ transport: "stdio" });
    const file = await workbook({
      Cover: [["Our things"]],
      House: [
        ["Inventory"],
        [],
        ["Room", "Item", "Price", "Bought", "Serial", "Insured"],
        [{ value: "Shed", rowSpan: 2 }, "Saw", 1.234, day("2023-04-03"), 123456789012, true],
        [null, "Axe", 0.1 + 0.2, "13/04/2023", "007", false],
      ],
      Cabin: [["Item"], ["Oar"]],
    });
    expect(await load(file, { sheet: "House" })).toContain('Sheets read: "House". Not read: "Cover", "Cabin".');
    expect(await held()).toMatchObject([
      {
        name: "Saw",
        path: "Shed",
        purchasePrice: 1.234,
        purchaseDate: "2023-04-03",
        serialNumber: "123456789012",
        insured: true,
      },
      { name: "Axe", path: "Shed", purchasePrice: 0.3, purchaseDate: "2023-04-13", serialNumber: "007" },
    ]);
    expect(await preview(file, { sheet: "cabin" })).toContain("row 2: Oar");
    const hidden = patched(file, "xl/workbook.xml", (xml) => xml.replace('name="House"', '$& state="hidden"'));
    expect(await preview(hidden)).toContain("row 2: Oar");
  });

  test.each(["ods", "xls"] as const)("in %s keep their dates, letters and hidden sheets", async (bookType) => {
    const { load, held } = await setUp();
    const book = utils.book_new();
    const bought = { t: "n", v: 45_019, z: "m/d/yy" };
    utils.book_append_sheet(
      book,
      utils.aoa_to_sheet([
        ["Item", "Price", "Bought"],
        ["Säge Пила", 1.234, bought],
      ]),
      "Shed",
    );
    utils.book_append_sheet(book, utils.aoa_to_sheet([["Item"], ["Secret"]]), "Old");
    book.Workbook = { Sheets: [{ Hidden: 0 }, { Hidden: 1 }] };
    let file = write(book, { bookType, type: "buffer" });
    // As LibreOffice hides a sheet.
    const style =
      '<style:style style:name="off" style:family="table"><style:table-properties table:display="false"/></style:style>';
    const hide = (xml: string) =>
      xml
        .replace("</office:automatic-styles>", `${style}$&`)
        .replace(/(table:name="Old" table:style-name=)"\w+"/, '$1"off"');
    if (bookType === "ods") file = patched(file, "content.xml", hide);
    expect(await load(file)).toContain('Hidden, so not read: "Old"');
    expect(await held()).toMatchObject([
      { name: "Säge Пила", path: "Shed", purchasePrice: 1.234, purchaseDate: "2023-04-03" },
    ]);
  });

  test("have each sheet read as a room, less summaries and other tables", async () => {
    const { load, held, preview } = await setUp();
    const file = await workbook({
      Summary: [
        ["Item", "Price"],
        ["Everything", 65],
      ],
      "Jo's corner": [
        ["Item", "Price", "Bought"],
        ["Lamp", 20, "13/04/2023"],
      ],
      Boat: [
        ["Bought", "Item", "Price"],
        ["03/04/2023", "Lamp", "ask"],
      ],
      Shops: [
        ["Name", "Phone", "Street"],
        ["Acme", "1", "High Street"],
      ],
    });
    const shown = await load(file);
    expect(shown).toContain('Not read: "Summary", "Shops"');
    expect(shown).toContain('row 2 of "Boat" ("ask")');
    expect(await held()).toMatchObject([
      { path: "Jo's corner", purchasePrice: 20 },
      { path: "Boat", purchaseDate: "2023-04-03" },
    ]);
    expect(await preview(file, { sheet: "Jo's corner" })).toMatch(/^Nothing to import/);
    expect(await preview(file, { mapping: [{ column: "(sheet)", field: "tags" }] })).toContain("tag Boat");
  });

  test("count days from 1904 where they say so, and name an error's cell", async () => {
    const { preview } = await setUp({ transport: "stdio" });
    const file = await workbook({
      Items: [
        ["Item", "Bought", "Price"],
        ["Saw", day("2020-01-01"), 5],
      ],
    });
    for (const flag of ["1", "true"]) {
      const old = patched(file, "xl/workbook.xml", (xml) =>
        xml.replace(/<workbookPr[^>]*>/, "").replace("<sheets", `<workbookPr date1904="${flag}"/>$&`),
      );
      expect(await preview(old)).toContain("purchaseDate 2024-01-02");
    }
    const broken = patched(file, SHEET, (xml) =>
      xml.replace(/<c r="C2".*?<\/c>/, '<c r="C2" t="e"><f>1/0</f><v>#DIV/0!</v></c>'),
    );
    expect(await preview(broken)).toContain('"Price" is no number, and is left empty: row 2 ("#DIV/0!")');
  });
});

describe("limits", () => {
  test("a zip bomb is refused, whether or not it admits its size", async () => {
    const { refusal, preview } = await setUp({ transport: "stdio" });
    const file = await workbook({ Items: [["Item"], ["Saw"]] });
    const bomb = Buffer.from(
      zipSync({ ...unzipSync(file), [SHEET]: [new Uint8Array(110 << 20).fill(32), { level: 1 }] }),
    );
    expect(await refusal(bomb)).toContain("the limit is 100 MB");
    const size = Buffer.from(new Uint32Array([110 << 20]).buffer);
    for (let at = bomb.indexOf(size); at >= 0; at = bomb.indexOf(size)) bomb.writeUInt32LE(1000, at);
    expect(await refusal(bomb)).toContain("Unpacked, the workbook is larger than it says: the limit is 100 MB");
    const far = patched(file, SHEET, (xml) =>
      xml.replace('<row r="2"', '<row r="1048576"').replace('r="A2"', 'r="XFD1048576"'),
    );
    expect(await refusal(far)).toContain("the limit is 1,000");
    expect(await preview(file)).toContain("1 to create");
  });

  test("20,000 rows are taken, and one more is not", async () => {
    const { refusal, preview } = await setUp();
    const csv = `Name${"\nSaw".repeat(20_000)}`;
    expect(await preview(csv)).toContain("20000 to create");
    expect(await refusal(`${csv}\nAxe`)).toContain("the limit is 20,000");
  });

  test.each([
    ["the limit is 50 MB", () => Buffer.alloc(51 << 20, "a")],
    ["the limit is 5 million", () => Buffer.from(`Name,Price\n${",".repeat(6e6)}`)],
    ["the limit is 1 million", () => Buffer.from(`Name${",a".repeat(99)}\n`.repeat(10_100))],
    ["the limit is 32,767", () => Buffer.from(`Name,Place\nSaw,${"a/".repeat(20_000)}`)],
    ["the limit is 100 tags", () => Buffer.from(`Name\tTags\nSaw\t${"a;".repeat(101)}`)],
    ["the limit is 1,000", () => Buffer.from(`Name${",a".repeat(1000)}`)],
    ["damaged", () => Buffer.from("d0cf11e0a1b11ae1", "hex")],
    ["no XLSX or ODS workbook", () => zipSync({ "letter.xml": strToU8("<a/>") })],
    ["damaged", async () => (await workbook({ Items: [["Item"]] })).subarray(0, 500)],
    ["no text in UTF-8", () => Buffer.from("89504e470d0a1a0a0000000d4948445200000001", "hex")],
  ])("%s", async (message, make) => expect(await (await setUp()).refusal(await make())).toContain(message));

  test("the tool reads only the allowed folders", async () => {
    const { call } = await setUp();
    expect((await call("items_import", { source: import.meta.filename })).text).toContain(
      "outside the allowed folders",
    );
  });
});

test("the command previews a file from anywhere, and applies it after a yes", async () => {
  const { homebox, inbox, held } = await setUp();
  const path = join(inbox, ".hidden, folder", "my things.csv");
  await mkdir(join(path, ".."));
  const run = async (rows: string, args: string[], input = "", READONLY = "N") => {
    await writeFile(path, `What it is,Bought\n${rows}`);
    return runCli(["import", path, "--map", "What it is=name", ...args], { ...homebox.env, READONLY }, { input });
  };
  expect(await run("Saw,3/4/2020", ["--yes"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("dateOrder"),
  });
  expect(await run("Saw,", ["--yes"], "", "Y")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("READONLY=N"),
  });
  for (const answer of ["", "n\n"])
    expect((await run("Saw,", [], answer)).stdout).toMatch(/1 to create.*Nothing was changed/s);
  expect(await held()).toEqual([]);
  expect(await run("Saw,3/4/2020", ["dateOrder=dmy"], "y\n")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("changes_undo"),
  });
  expect((await run("Axe,", ["--yes"])).code).toBe(0);
  expect((await run("Axe,", ["--yes"])).stdout).toMatch(/^Nothing to import/);
  expect(await held()).toMatchObject([{ name: "Saw", purchaseDate: "2020-04-03" }, { name: "Axe" }]);
});
