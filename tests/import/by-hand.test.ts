import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fieldsOf, setUp, tagsOf } from "./setup.ts";

const sample = (name: string) => readFileSync(new URL(`../fixtures/spreadsheets/${name}`, import.meta.url));
const gist = (item) => `${item.path}: ${item.name} ${item.purchasePrice}`;
const IN_ROOMS = ["Garage: Ladder 80", "Kitchen: Kettle 20", "Kitchen: Toaster 30"];

describe("the shape of a sheet", () => {
  test.each([
    ["room-bands.xlsx", IN_ROOMS],
    ["room-once.xlsx", [...IN_ROOMS, "Garage: Saw 15"]],
    ["totals-row.xlsx", ["Den: Television 1000", "Office: Printer 300"]],
    ["sheet-per-room.xlsx", ["Garage: Ladder 80", "Garage: Lamp 45", "Kitchen: Lamp 20", "Kitchen: Toaster 30"]],
    ["things.ods", ["Kitchen: Toaster 0"]],
    ["old.xls", [": Toaster 30"]],
  ])("%s", async (file, expected) => {
    const { load, held } = await setUp();
    await load(sample(file));
    expect((await held()).map(gist).sort()).toEqual(expected.toSorted());
  });

  test.each([
    ["rooms' names", "Item,Price\nKitchen,\nToaster,30\nKettle,20\nGarage,\nLadder,80"],
    ["a table for each room", "Kitchen\nItem,Price\nToaster,30\nKettle,20\n\nGarage\nItem,Price\nLadder,80"],
    [
      "rooms in their own column",
      "Room,Item,Price\nKitchen,,\n,Toaster,30\n,Kettle,20\nKitchen total,,50\nGarage,,\n,Ladder,80",
    ],
    [
      "a total that adds up",
      "Item,Room,Price\nToaster,Kitchen,30\nKettle,Kitchen,20\nLadder,Garage,80\nTotal of all we own,,130",
    ],
  ])("with %s", async (_, csv) => {
    const { load, held } = await setUp();
    await load(csv);
    expect((await held()).map(gist).sort()).toEqual(IN_ROOMS);
  });

  test("tables side by side are all read, each under its own title", async () => {
    const { load, held } = await setUp();
    await load("Kitchen,,,Garage,\nItem,Price,,Item,Price\nToaster,30,,Ladder,80\nKettle,20,,,");
    expect((await held()).map(gist).sort()).toEqual(IN_ROOMS);
  });

  test.each([
    ["Device name,Quantity of item,Cost per item\nRouter,5,20", "Router | no place | quantity 5, purchasePrice 20.00"],
    ["Item,Description\n1,Sofa\n2,Lamp", "row 2: Sofa |"],
    ["Part number,Description\nM5 nut,https://example.com/nuts", "row 2: M5 nut |"],
    ["Model,Qty\niMac,2", "goes by its description or model: row 2"],
    ["Name,Counted qty\nNail,90", 'counts as 1. To change that, map "Counted qty"'],
    ["Part,No.\nNail,2\nBolt,2", 'map "No."'],
    ["Item,Price\nSnug,\nSofa,300", 'If it is a heading, end it with a colon: row 2 ("Snug")'],
    ["Item,Price\nPower tools:,\nSaw,30", "Saw | no place | quantity 1, purchasePrice 30.00, tag Power tools"],
    ["Item,Price\nSnug:,\nSofa,300\nBox 4:,\nSaw,30", "Sofa | in Snug"],
  ])("the preview of %j", async (csv, expected) => {
    const { preview } = await setUp();
    expect(await preview(csv)).toContain(expected);
  });

  test.each([
    ["Nr,Esine,Description\n1,Saha,Old and rusty\n2,Kirves,New", '{"column":"Esine","field":"name"}'],
    ["617,Generator,Onan\n142,Chainsaw,Stihl", "no row of headings"],
  ])("names are not guessed in %j", async (csv, expected) => {
    const { refusal } = await setUp();
    expect(await refusal(csv)).toContain(expected);
  });

  test("a thing with only a name is no heading, and a blank room is not always the one above", async () => {
    const { load, held } = await setUp();
    await load("Item,Room,Price\nHammer,,\nSaw,Shed,10\nDrill,,\nAxe,,5");
    expect((await held()).map(gist).sort()).toEqual([": Axe 5", ": Drill 0", ": Hammer 0", "Shed: Saw 10"]);
  });

  test("headings beside a column of rooms are tags", async () => {
    const { load, held } = await setUp();
    await load("Item,Room\nTools:,\nSaw,Shed");
    expect((await held()).map((item) => [item.path, tagsOf(item)])).toEqual([["Shed", ["Tools"]]]);
  });

  test("arrows divide a path, and some slashes do not", async () => {
    const { load, held } = await setUp();
    const whole = ["Living/Dining room", "Bin 1/4 inch", "A/V cabinet", "Bath w/ shower"];
    await load(["Name,Room", ...[...whole, "Cellar->Rack A/Tin"].map((room) => `Thing,${room}`)].join("\n"));
    expect((await held(true)).map(({ name }) => name)).toEqual(
      expect.arrayContaining([...whole, "Cellar", "Rack A", "Tin"]),
    );
  });

  test("a book's date is no purchase, and a heading can name a custom field", async () => {
    const { load, held } = await setUp();
    await load("Title,Date,Acquired,Seen,field.Replacement value,Expires\nA Field Guide,1994,,yes,40,May 2031");
    const [book] = await held();
    expect([book.purchaseDate, fieldsOf(book)]).toEqual(["", { "Replacement value": "40", Expires: "2031-05" }]);
  });
});

describe("an awkward cell", () => {
  test.each([
    ["Price", "-5", "is negative"],
    ["Bought", "2023-02-30", "is no likely date"],
    ["Bought", "15/03/2566", "is no likely date"],
    ["Insured", "maybe", "is neither yes nor no"],
    ["Model", "3.01043E+13", "was rounded by a spreadsheet"],
    ["Serial", "Authenticity_2D=AZ:AAAA1111", "is a shop's label, not a serial number"],
    ["Notes", "#REF!", "is a spreadsheet's error"],
    ["Tags", "é".repeat(200), "is too long for a name"],
    ["Place", "x".repeat(300), "is too long for a name"],
  ])("under %s is left empty, named and kept", async (heading, text, flaw) => {
    const { load, held } = await setUp();
    expect(await load(`Name,${heading}\nSaw,${text}\nAxe,`)).toContain(
      `"${heading}" ${flaw}, and is left empty: row 2`,
    );
    const [saw, axe] = await held();
    expect(fieldsOf(saw)).toEqual({ [`${heading} (as written)`]: text });
    for (const key of [
      "purchasePrice",
      "purchaseDate",
      "insured",
      "modelNumber",
      "serialNumber",
      "notes",
      "tags",
      "path",
    ])
      expect(saw[key]).toEqual(axe[key]);
  });

  test("that is too long is shortened, and none of it is lost", async () => {
    const { load, held } = await setUp();
    const [name, notes] = ["Trowel, soft grip; ".repeat(20).trim(), "é🙂".repeat(300)];
    await load(`Name\tNotes\n${name}\t${notes}`);
    const [item] = await held();
    expect(item).toMatchObject({ name: `${name.slice(0, 252)}…`, description: name });
    expect(
      item.fields
        .map((field) => field.textValue)
        .sort()
        .join(""),
    ).toHaveLength(notes.length);
  });

  test("in a column of both date orders is empty only if it could be either", async () => {
    const { load, held } = await setUp();
    expect(await load("Name,Bought\nA,13/01/2020\nB,01/14/2020\nC,03/04/2020")).toContain("two ways");
    expect((await held()).map((item) => item.purchaseDate)).toEqual(["2020-01-13", "2020-01-14", ""]);
  });

  test("replaces no stored value, and a year finds the thing bought in it", async () => {
    const { load, preview } = await setUp();
    await load("Name,Bought,Price,Notes\nSofa,2019-05-06,800,Red\nSofa,2021-02-03,900,Blue");
    const again = `Name,Bought,Price,Notes,Warranty months\nSofa,Feb 2021,about 5,${"x".repeat(1200)},\nSofa,2019,ask,#REF!,`;
    expect(await preview(again)).toMatch(/^Nothing to import/);
    expect(await preview("Name,Bought\nSofa,2015")).toContain("1 to create");
  });

  test("never stops a file, and never makes a second import change anything", async () => {
    const { load } = await setUp();
    const cell = fc.constantFrom(
      "",
      "2019",
      "May 2020",
      "2021-03-04",
      "ask",
      "-1",
      "~5",
      "7",
      "#REF!",
      "x".repeat(1100),
    );
    const row = fc.tuple(fc.constantFrom("Saw", "Axe", "n".repeat(300)), cell, cell, cell, cell, cell);
    for (const [at, rows] of fc
      .sample(fc.array(row, { minLength: 1, maxLength: 4 }), { seed: 18, numRuns: 12 })
      .entries()) {
      const lines = rows.map(([name, ...cells]) => [`${at} ${name}`, ...cells].join(","));
      expect(await load(["Name,Bought,Total,Qty,Notes,Warranty until", ...lines].join("\n"))).toContain(
        `${rows.length} to create`,
      );
    }
  });
});
