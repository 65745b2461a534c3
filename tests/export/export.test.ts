import { readdir, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import ICAL from "ical.js";
import Papa from "papaparse";
import readWorkbook from "read-excel-file/node";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { localDay } from "../../src/base/dates.ts";
import { deliver } from "../../src/mcp/outputs.ts";
import { fieldNameOf, fieldTypesOf, splitList, splitPath, splitPaths, unguard } from "../../src/spreadsheet/format.ts";
import { connect } from "../support/client.ts";
import { type Home, startHome } from "../support/reports.ts";

const FORMULA = '=HYPERLINK("http://example.com","x")';
const NOTES = 'Line one\nline "two", <b>&; _x0041_ \u0007';
const household = {
  currency: "EUR",
  locations: ["Garage", "Garage/Tray"],
  tags: [{ name: "Tools" }, { name: "Nuts; bolts", parent: "Tools" }],
  items: [
    {
      ref: "box",
      name: "工具箱",
      location: "Garage/Tray",
      purchasePrice: 19.99,
      quantity: 3,
      purchaseDate: "2020-02-29",
      insured: true,
    },
    {
      ref: "saw",
      name: FORMULA,
      inside: "box",
      serialNumber: "00123",
      notes: NOTES,
      tags: ["Nuts; bolts"],
      warrantyExpires: "2031-01-01",
      warrantyDetails: `Parts; labour,\r\nEND:VEVENT ${"ü".repeat(90)}`,
      maintenance: [
        { name: "Sharpen", scheduledDate: "2030-12-31" },
        { name: "Oiled", scheduledDate: "2020-01-01", completedDate: "2020-01-02" },
      ],
    },
    {
      ref: "clock",
      name: "Clock",
      location: "Garage",
      purchaseDate: "1850-06-01",
      warrantyExpires: "2031-01-01",
      lifetimeWarranty: true,
    },
    {
      ref: "bike",
      name: "Bike",
      location: "Garage",
      purchasePrice: 300,
      soldTo: "@home",
      soldPrice: 100,
      warrantyExpires: "2031-01-01",
    },
  ],
};
const fields = [
  { name: "Colour", type: "text", textValue: "Red" },
  { name: "Colour", type: "text", textValue: "-Blue" },
  { name: "Lowest", type: "number", numberValue: -20 },
  { name: "Sharp", type: "boolean", booleanValue: false },
];

let home: Home;
beforeAll(async () => {
  home = await startHome({ household }, {}, async ({ api, edit, refs }) => {
    await edit(refs.saw, { fields });
    await edit((await api("GET", `/entities/${refs.box}`)).parent.id, { name: "In/out" });
  });
});
afterAll(() => home.close());

describe("CSV", () => {
  const rowsOf = async (where?: string, from = home) => {
    const { bytes } = await from.file("reporting_export", { format: "csv", where });
    const { data, errors } = Papa.parse<Record<string, string>>(bytes.toString(), {
      header: true,
      skipEmptyLines: true,
    });
    expect(errors).toEqual([]);
    return {
      bytes,
      rows: data,
      byRef: (ref: string) => data.find((row) => row["HB.import_ref"] === home.homebox.refs[ref]),
    };
  };

  test("opens in Excel as UTF-8, and no cell is a formula or loses its zeros", async () => {
    const { bytes, byRef } = await rowsOf();
    expect([...bytes.subarray(0, 3)]).toEqual([0xef, 0xbb, 0xbf]);
    expect(byRef("box")).toMatchObject({
      "HB.name": "工具箱",
      "HB.purchase_price": "19.99",
      "HB.purchase_date": "2020-02-29",
    });
    expect(byRef("saw")).toMatchObject({ "HB.name": `'${FORMULA}`, "HB.serial_number": "'00123", "HB.notes": NOTES });
  });

  test("keeps both custom fields of one name, and each field's type", async () => {
    const saw = (await rowsOf()).byRef("saw");
    const types = fieldTypesOf(saw["HB.custom_types"]);
    const read = Object.keys(saw)
      .filter((header) => header.startsWith("HB.field."))
      .map((header) => `${fieldNameOf(header)} ${types.get(header) ?? "text"} ${unguard(saw[header])}`);
    expect(read.sort()).toEqual(["Colour text -Blue", "Colour text Red", "Lowest number -20", "Sharp boolean false"]);
    expect(saw["HB.field.Lowest"]).toBe("-20");
  });

  test("keeps the containing item, the place and the tags' parents", async () => {
    const { byRef } = await rowsOf();
    expect(byRef("saw")["HB.parent_import_ref"]).toBe(home.homebox.refs.box);
    expect(byRef("box")["HB.parent_import_ref"]).toBe("");
    expect(splitPath(byRef("saw")["HB.location"])).toEqual(["Garage", "In/out"]);
    expect(splitList(byRef("saw")["HB.tags"])).toEqual(["Nuts; bolts"]);
    expect(splitPaths(byRef("saw")["HB.tag_paths"])).toEqual([["Tools", "Nuts; bolts"]]);
  });

  test("comes back the same through an import into an empty collection", async () => {
    const empty = await startHome({}, { READONLY: "N" });
    const { bytes, rows } = await rowsOf("is:any");
    const confirm = /confirm="([^"]+)"/.exec(await empty.text("items_import", { csv: bytes.toString() }))?.[1];
    await empty.text("items_import", { confirm });
    const copy = await rowsOf("is:any", empty);
    await empty.close();
    // UUIDs cannot be chosen, and a new account's own places already hold asset IDs.
    const facts = (row: Record<string, string>) =>
      Object.entries(row).filter(([header, cell]) => cell && !/import_ref|url|asset_id/.test(header));
    const items = (all: typeof rows) => all.filter((row) => row["HB.is_location"] === "false").map(facts);
    expect(items(copy.rows)).toEqual(items(rows));
  });

  test("holds what is owned, or with is:any everything", async () => {
    expect((await rowsOf()).rows).toHaveLength(3);
    const { rows, byRef } = await rowsOf("is:any");
    expect(byRef("bike")).toMatchObject({ "HB.sold_to": "'@home", "HB.sold_price": "100" });
    expect(rows.find((row) => row["HB.name"] === "In/out")).toMatchObject({
      "HB.is_location": "true",
      "HB.location": "Garage",
    });
  });
});

test("XLSX has real numbers and dates, and text stays text", async () => {
  const { bytes } = await home.file("reporting_export", { format: "xlsx" });
  const [
    {
      data: [titles, ...rows],
    },
    summary,
  ] = await readWorkbook(bytes);
  const [clock, box, saw] = rows.map((row) => Object.fromEntries(titles.map((title, at) => [title, row[at]])));
  expect(box).toMatchObject({
    Name: "工具箱",
    Quantity: 3,
    "Purchase price": 19.99,
    "Total (EUR)": 59.97,
    "Purchase date": new Date("2020-02-29"),
    Insured: true,
  });
  expect(saw).toMatchObject({
    Name: FORMULA,
    Location: expect.stringMatching(/^Garage \/ In.+out$/),
    Inside: "工具箱",
    "Serial number": "00123",
    Lowest: -20,
    Sharp: false,
  });
  expect(saw.Notes).toContain('Line one\nline "two", <b>&;');
  expect([saw.Colour, saw["Colour #2"]].sort()).toEqual(["-Blue", "Red"]);
  expect(clock["Purchase date"]).toBe("1850-06-01");
  expect(summary.data).toContainEqual(["Total", 3, 59.97, 59.97, 2]);
});

test("ICS has whole days, and ids that stay when a date moves", async () => {
  const eventsOf = async () => {
    const text = (await home.file("reporting_export", { format: "ics" })).bytes.toString();
    expect(text.split("\r\n").filter((line) => Buffer.byteLength(line) > 75 || /[\r\n]/.test(line))).toEqual([]);
    return new ICAL.Component(ICAL.parse(text)).getAllSubcomponents("vevent").map((event) => new ICAL.Event(event));
  };
  const events = await eventsOf();
  expect(
    events.map(({ summary, startDate, endDate, location }) => [summary, `${startDate}`, `${endDate}`, location]),
  ).toEqual([
    [`Warranty ends: ${FORMULA}`, "2031-01-01", "2031-01-02", "Garage/In/out/工具箱"],
    [`Sharpen: ${FORMULA}`, "2030-12-31", "2031-01-01", "Garage/In/out/工具箱"],
  ]);
  expect(events[0].description).toContain(`Parts; labour,\nEND:VEVENT ${"ü".repeat(90)}`);
  await home.homebox.edit(home.homebox.refs.saw, { warrantyExpires: "2032-03-04" });
  await expect.poll(async () => `${(await eventsOf())[0].startDate}`).toBe("2032-03-04");
  expect((await eventsOf()).map(({ uid }) => uid)).toEqual(events.map(({ uid }) => uid));
});

test("no file is written over, and none is written of nothing", async () => {
  const [first, second] = await Promise.all([1, 2].map(() => home.file("reporting_export", { format: "csv" })));
  expect(first.path).not.toBe(second.path);
  await expect(home.text("reporting_export", { where: "price:>9999" })).rejects.toThrow("No match");
  await expect(home.text("reporting_export", { where: "name:Clock", format: "ics" })).rejects.toThrow("no calendar");
  await expect(home.text("reporting_export", { where: "is:place" })).rejects.toThrow("only places match");
});

test("files are named for what they hold, in the data folder's exports", async () => {
  const { path } = await home.file("reporting_export", { format: "csv", where: "in:Garage" });
  expect(path).toBe(join(home.dataDir, "exports", `inventory-garage-${localDay()}.csv`));
});

test("a file has no name until it is whole, and what a crash left is cleared away", async () => {
  const folder = join(home.dataDir, "drafts");
  const list = () => readdir(join(folder, "exports"));
  const save = (data) => deliver({ name: "a.csv", mimeType: "text/csv", data }, folder, { remote: false });
  let midway: string[];
  async function* slowly() {
    yield "first";
    midway = await list();
    yield "last";
  }
  await save(slowly());
  expect(midway).toEqual([expect.stringMatching(/^\..*\.draft$/)]);
  const abandoned = join(folder, "exports", midway[0]);
  await writeFile(abandoned, "first");
  await utimes(abandoned, 0, 0);
  await save("again");
  expect((await list()).sort()).toEqual(["a-2.csv", "a.csv"]);
});

test("in XLSX a text field's number is a number, unless that would change it", async () => {
  const texts = ["60", "-2.5", "007", "1.10", "123456789012", "1e3"];
  const small = await startHome({ household: { items: [{ ref: "a", name: "Lamp" }] } }, {}, ({ edit, refs }) =>
    edit(refs.a, { fields: texts.map((textValue, at) => ({ name: `F${at}`, type: "text", textValue })) }),
  );
  const [{ data }] = await readWorkbook((await small.file("reporting_export", { format: "xlsx" })).bytes);
  await small.close();
  expect(texts.map((_, at) => data[1][data[0].indexOf(`F${at}`)])).toEqual([60, -2.5, ...texts.slice(2)]);
});

test("the built server gives each file by a link over HTTP, and draws charts, in a zone far from UTC", async () => {
  const server = await connect({ ...home.homebox.env, TZ: "Pacific/Auckland" }, { transport: "http" });
  const download = async (tool: string, args: object) => {
    const reply = await server.text(tool, args);
    expect(reply).not.toContain(server.dataDir);
    return Buffer.from(await (await fetch(/minutes: (\S+)/.exec(reply)?.[1])).arrayBuffer());
  };
  try {
    expect((await download("reporting_export", { format: "pdf" })).toString("latin1")).toMatch(
      /^%PDF.*NotoSansSC.*%%EOF\n$/s,
    );
    expect((await download("labels_generate_qr_sheet", { sheet: "dymo", webUrl: "nas.local" })).toString()).toMatch(
      /^%PDF/,
    );
    expect((await download("reporting_export", { format: "ics" })).toString()).toContain("DTSTART;VALUE=DATE:20301231");
    expect((await readWorkbook(await download("reporting_export", { format: "xlsx" })))[0].data[2]).toContainEqual(
      new Date("2020-02-29"),
    );
    expect((await server.call("reporting_spend_summary", { groupBy: "place", charts: true })).content[1].type).toBe(
      "image",
    );
  } finally {
    await server.close();
  }
});
