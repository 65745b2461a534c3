import { readFileSync } from "node:fs";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import expected from "../fixtures/spreadsheets/expected.json" with { type: "json" };
import { fieldsOf, setUp, tagsOf } from "./setup.ts";

const sample = (name: string) => readFileSync(new URL(`../fixtures/spreadsheets/${name}`, import.meta.url));

function resaved(name: string) {
  const text = sample(name)
    .toString()
    .replace(/^\ufeff/, "")
    .replaceAll("\r\n", "\n");
  const delimiter = name.endsWith("tsv") ? "\t" : name.includes("europe") ? ";" : ",";
  const rows = Papa.parse<string[]>(text, { delimiter }).data;
  const headerAt = name.includes("title") ? 2 : 0;
  const recased = (change: (text: string) => string) => Papa.unparse(rows.with(headerAt, rows[headerAt].map(change)));
  const utf16 = Buffer.from(`\ufeff${text}`, "utf16le");
  return Object.entries({
    ...Object.fromEntries([",", ";", "\t", "|"].map((other) => [other, Papa.unparse(rows, { delimiter: other })])),
    "quotes everywhere": Papa.unparse(rows, { quotes: true }),
    "a space after each separator": Papa.unparse(rows, { delimiter: ", ", quotes: true }),
    "a line that names the separator": `sep=${delimiter}\n${text}`,
    "a code fence": `\`\`\`csv\n${text}\n\`\`\``,
    CRLF: text.replaceAll("\n", "\r\n"),
    CR: text.replaceAll("\n", "\r"),
    "mixed line ends": text.replace("\n", "\r\n"),
    "upper case": recased((heading) => heading.toUpperCase()),
    "lower case": recased((heading) => heading.toLowerCase()),
    decomposed: text.normalize("NFD"),
    "UTF-16 LE": utf16,
    "UTF-16 BE": Buffer.from(utf16).swap16(),
    "Windows-1252": Buffer.from(text, "latin1"),
  }).map(([form, content]) => [form, Buffer.from(content)] as const);
}

const files = Object.entries(expected);

describe.each(files.filter(([, result]) => "items" in result))("%s", (name, { items, neverStored = [] }) => {
  test("gives its expected items, however it was saved", async () => {
    const { load, preview, held } = await setUp();
    const stored = (text: string) =>
      text.slice(text.indexOf("To create"), text.indexOf("Can be undone")).replace(/row \d+|colour/gi, "");
    const plain = stored(await preview(sample(name)));
    for (const [form, bytes] of resaved(name)) expect(stored(await preview(bytes)), form).toBe(plain);
    expect(await held()).toEqual([]);

    await load(sample(name));
    const records = await held();
    expect(records.map((record) => ({ ...record, parent: record.parent?.name }))).toMatchObject(items);
    for (const secret of neverStored) expect(JSON.stringify(records)).not.toContain(secret);
    for (const [form, bytes] of resaved(name)) expect(await preview(bytes), form).toMatch(/^Nothing to import/);
  });
});

test("dates that could go either way are refused, with how to say which", async () => {
  const { refusal, load, held } = await setUp();
  for (const [, bytes] of resaved("ambiguous-dates.csv"))
    expect(await refusal(bytes)).toMatch(
      /"03\/04\/2023" in row \d could be day-first .* or month-first .*dateOrder="dmy"/,
    );
  expect(await held()).toEqual([]);
  await load(sample("ambiguous-dates.csv"), { dateOrder: "dmy" });
  expect((await held()).map((item) => item.purchaseDate)).toEqual(["2023-04-03", "2023-06-05"]);
});

test("a price in words and a serial too long for Homebox are named, and the rest comes in", async () => {
  const { load, preview, held } = await setUp();
  expect(await load(sample("bad-row.csv"))).toMatch(
    /"Price" is no number.* row 3 \("about twenty"\).*\n"Serial" is too long.* row 4/,
  );
  expect((await held()).map((item) => [item.purchasePrice, item.serialNumber])).toEqual([
    [18, "A1"],
    [0, "B2"],
    [9, ""],
  ]);
  for (const [, bytes] of resaved("bad-row.csv")) expect(await preview(bytes)).toMatch(/^Nothing to import/);
});

describe("other programs' columns", () => {
  test("Homebox before its prefix", async () => {
    const { load, held } = await setUp();
    await load(
      "Import Ref,Location,Labels,Quantity,Name,Description,Insured,Serial Number,Model Number,Manufacturer,Notes,Purchase From,Purchased Price,Purchased Time,Lifetime Warranty,Warranty Expires,Warranty Details,Sold To,Sold Price,Sold Time,Sold Notes\n" +
        'A,Garage,"Nuts, bolts;Tools",2,Relay,Blue,TRUE,S1,M1,Zooz,Spare,Amazon,39.95,10/13/2021,,1/2/2023,,Pat,5,0001-01-01,Worn',
    );
    const [relay] = await held();
    expect(relay).toMatchObject({
      path: "Garage",
      quantity: 2,
      insured: true,
      purchasePrice: 39.95,
      soldPrice: 5,
      soldDate: "",
    });
    expect(relay).toMatchObject({ purchaseDate: "2021-10-13", warrantyExpires: "2023-01-02", purchaseFrom: "Amazon" });
    expect(tagsOf(relay)).toEqual(["Nuts, bolts", "Tools"]);
  });

  test("Sortly, whose value is that of all units", async () => {
    const { load, held } = await setUp();
    await load(
      "Entry Name,Sortly ID (SID),Main Folder,Subfolder-level2,Subfolder-level1,Quantity,Value,Tags,Purchase Date,Expiry Date\n" +
        'Glue,S9,Shed,In/out,Top,4,10.00,"Craft, DIY",03/04/2024 09:00AM,28/08/2025 01:26PM',
    );
    const [glue] = await held();
    expect(glue).toMatchObject({
      path: "Shed/Top/In/out",
      parent: { name: "In/out" },
      purchasePrice: 2.5,
      purchaseDate: "2024-04-03",
    });
    expect([tagsOf(glue), fieldsOf(glue)]).toEqual([
      ["Craft", "DIY"],
      { "Sortly ID": "S9", "Expiry date": "2025-08-28" },
    ]);
  });

  test("Snipe-IT, where an asset may have no name", async () => {
    const { load, held } = await setUp();
    await load(
      "Name,Asset Tag,Category,Supplier,Manufacturer,Location,Order Number,Model,Model Number,Asset Notes,Purchase Date,Purchase Cost,Warranty\n" +
        ',ICC-1,Laptops,CDW,Lenovo,Office,77,ThinkPad X1,20XW,Dented,2022-01-31,"1,399.00",13',
    );
    const [laptop] = await held();
    expect(laptop).toMatchObject({ name: "ThinkPad X1", modelNumber: "20XW", purchaseFrom: "CDW", notes: "Dented" });
    expect(laptop).toMatchObject({ purchasePrice: 1399, warrantyExpires: "2023-02-28", tags: [{ name: "Laptops" }] });
    expect(fieldsOf(laptop)).toEqual({ "Asset tag": "ICC-1", "Order number": "77", Model: "ThinkPad X1" });
  });

  test("Amazon's older report, where two orders of a product are two things", async () => {
    const { load, held } = await setUp();
    const report =
      "Order Date,Order ID,Title,Category,Seller,Purchase Price Per Unit,Quantity\n01/15/19,1-1,Fuse,,Amazon.com,$11.17,2\n";
    await load(report);
    await load(`${report}01/15/19,1-2,Fuse,,Amazon.com,$9.00,1`);
    expect(await held()).toMatchObject([
      { purchasePrice: 11.17, quantity: 2, purchaseDate: "2019-01-15" },
      { purchasePrice: 9 },
    ]);
  });
});
