// biome-ignore-all lint/suspicious/noExplicitAny: tests read Homebox's replies freely

import { readFile } from "node:fs/promises";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { fieldValue } from "../../src/inventory/thing.ts";
import { type Setup, setUp, tagsOf } from "./setup.ts";

async function exported({ text }: Setup, format: string, where = "is:any") {
  return readFile(/\/.*\.(csv|xlsx)/.exec(await text("reporting_export", { format, where }))?.[0] ?? "");
}

/** All that a record holds, with names in place of ids. */
async function contentsOf({ held, homebox }: Setup) {
  const tags = await homebox.api("GET", "/tags");
  const tagPath = (id: string): string[] => {
    const tag = tags.find((other: any) => other.id === id);
    return tag ? [...tagPath(tag.parentId), tag.name] : [];
  };
  // A new account's rooms have no asset ID, and are the same on both sides.
  return [...(await held()), ...(await held(true))]
    .filter(({ assetId }) => assetId)
    .map(({ id, createdAt, updatedAt, children, attachments, totalPrice, syncChildEntityLocations, ...record }) => ({
      ...record,
      parent: record.parent?.assetId,
      entityType: [record.entityType.name, record.entityType.isLocation],
      tags: record.tags.map((tag: any) => tagPath(tag.id)).sort(),
      fields: record.fields.map((field: any) => JSON.stringify([field.name, field.type, fieldValue(field)])).sort(),
    }));
}

/** What exports tend to lose. */
async function addAwkwardThings({ homebox: { api, edit } }: Setup) {
  const add = async (name: string, more: object) =>
    edit((await api("POST", "/entities", { name, quantity: 1 })).id, more);
  const place = (await api("GET", "/entity-types")).find((type: any) => type.isLocation).id;
  const vehicle = await api("POST", "/entity-types", { name: "Vehicle", isLocation: false });
  const tag = (name: string, parentId?: string) => api("POST", "/tags", { name, parentId });
  const outer = await tag("In/out");
  const semicolon = await tag("Nuts; bolts");
  const inner = await tag("Spare", outer.id);
  const namesake = await tag("Spare");
  const van = await add("Van", { entityTypeId: vehicle.id });
  const glovebox = await add("Glove/box", { entityTypeId: place, parentId: van.id, description: "Sticks" });
  const field = (name: string, type: string, value: unknown) => ({ name, type, [`${type}Value`]: value });
  await add("=1+1", {
    parentId: glovebox.id,
    quantity: 1.125,
    serialNumber: "007",
    modelNumber: "N/A",
    description: "'+quoted",
    notes: ' two\r\nlines, "quoted" ',
    purchaseDate: "1890-03-04",
    tagIds: [semicolon.id, inner.id, namesake.id],
    fields: [
      field("Key", "text", "1"),
      field("Key", "number", -2),
      field("Ok", "boolean", false),
      field("Min stock", "text", "1,000"),
      field("Due back", "text", "1/2/2027"),
      field("Price", "text", ""),
    ],
  });
  for (const twin of [1, 2])
    await add("Total", { parentId: (await add("Bin", { entityTypeId: place })).id, quantity: twin - 1 });
}

describe("our own export", () => {
  test.each(["csv", "xlsx"])("as %s imports into an empty collection with nothing lost", async (format) => {
    const from = await setUp({ household: true });
    const to = await setUp();
    await addAwkwardThings(from);
    const file = await exported(from, format);
    expect(await from.preview(file)).toMatch(/^Nothing to import/);
    await to.load(file);
    // A line end in a workbook is a plain line feed.
    const lineEnds = (record: any) =>
      format === "xlsx" ? { ...record, notes: record.notes.replace("\r\n", "\n") } : record;
    expect(await contentsOf(to)).toEqual((await contentsOf(from)).map(lineEnds));
  });

  test("without places keeps each item's asset ID and container", async () => {
    const from = await setUp({ household: true });
    const to = await setUp();
    await to.load(await exported(from, "csv", "-is:place"));
    const copies = new Map((await to.held()).map(({ assetId, name, path }) => [assetId, `${path}/${name}`]));
    const originals = (await from.held()).filter(({ assetId }) => copies.has(assetId));
    expect(originals).toHaveLength(copies.size);
    for (const { assetId, name, path } of originals) expect(copies.get(assetId)).toBe(`${path}/${name}`);
  });

  test("edited in a spreadsheet, with rows added, updates and creates without duplicating", async () => {
    const own = await setUp();
    await own.load("Name,Place,Tags,Notes\nSaw,Shed,Old; Sharp,Keep\nAxe,Shed,,");
    const { data } = Papa.parse<Record<string, string>>(String(await exported(own, "csv", "in:Shed")), {
      header: true,
      skipEmptyLines: true,
    });
    const [axe, saw] = data;
    const changed = { ...saw, "HB.name": "Hacksaw", "HB.location": "Garage", "HB.tags": "Sharp", "HB.notes": "" };
    expect(await own.refusal(Papa.unparse([axe, { ...axe, "HB.name": "Adze" }]))).toContain(
      "Row 3: it has the id of row 2",
    );
    const shown = await own.load(
      Papa.unparse([axe, changed, { "HB.name": "Adze", "HB.location": "Shed" }], { delimiter: ";" }),
    );
    expect(shown).toContain("3 rows: 1 to create, 1 to update, 1 unchanged.");
    const items = await own.held();
    expect(items).toMatchObject([
      { name: "Hacksaw", path: "Garage", notes: "Keep" },
      { name: "Axe" },
      { name: "Adze", path: "Shed" },
    ]);
    expect(tagsOf(items[0])).toEqual(["Sharp"]);
  });

  test("renames a place only together with the locations that name it", async () => {
    const own = await setUp();
    await own.load("Name,Place\nSaw,Shed");
    const csv = String(await exported(own, "csv"));
    expect(await own.refusal(csv.replace("\nShed,", "\nBarn,"))).toMatch(
      /it is in "Shed", which row \d+ moves or renames/,
    );
    expect(await own.load(csv.replaceAll("Shed", "Barn"))).toContain("0 to create, 1 to update");
    expect(await own.held()).toMatchObject([{ path: "Barn" }]);
  });
});

describe("Homebox's own export", () => {
  test("changes nothing where it came from, and keeps places and asset IDs elsewhere", async () => {
    const from = await setUp({ household: true });
    const to = await setUp();
    const csv = await from.homebox.api("GET", "/entities/export");
    expect(await from.preview(csv)).toMatch(/^Nothing to import/);
    expect(await from.preview(`${csv},,Garage,,,,,Oil can`)).toContain("1 to create, 0 to update");
    await to.load(csv);
    const outline = (records: any[]) =>
      records
        .filter(({ assetId }) => assetId)
        .map(({ assetId, name, purchasePrice }) => [assetId, name, purchasePrice]);
    for (const places of [true, false])
      expect(outline(await to.held(places))).toEqual(outline(await from.held(places)));
  });
});
