import fc from "fast-check";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { fieldsOf, setUp, tagsOf, tokenIn } from "./setup.ts";

describe("a row finds its thing again", () => {
  test("by its import ref, and a blank asset ID leaves the label as it is", async () => {
    const { load, held } = await setUp();
    await load("HB.import_ref,HB.asset_id,HB.name,HB.location\nsaw-1,,Saw,Shed\nsaw-1,,Saw,Shed\naxe-1,,Axe,Shed");
    const [{ id, assetId }] = await held();
    await load("HB.import_ref,HB.asset_id,HB.name,HB.location\nsaw-1,,Hacksaw,Garage");
    expect(await held()).toMatchObject([{ id, assetId, name: "Hacksaw", path: "Garage" }, { name: "Axe" }]);
  });

  test("by asset ID or serial, even when it has moved or has no name in the row", async () => {
    const { load, held } = await setUp();
    await load("Name,Place,Serial\nCordless drill,Shed,AB-123456\nSaw,Shed,");
    const [, saw] = await held();
    await load(`Name,Place,Serial,Asset ID,Price\nMakita drill,Garage,ab123456,,\n,,,${saw.assetId},7`);
    expect(await held()).toMatchObject([
      { name: "Makita drill", path: "Garage" },
      { name: "Saw", path: "Shed", purchasePrice: 7 },
    ]);
  });

  test("by name and place, in any case, and a blank cell erases nothing", async () => {
    const { load, held } = await setUp();
    await load("Name,Place,Price,Notes,Tags,Min stock\nCrêpe pan,Kitchen/Shelf,12,Worn,Pans,2");
    await load("Name,Place,Price,Notes,Tags,Min stock,Qty\nCREPE PAN,shelf,,,Iron,,3");
    const [pan, ...others] = await held();
    expect(pan).toMatchObject({
      name: "Crêpe pan",
      path: "Kitchen/Shelf",
      purchasePrice: 12,
      notes: "Worn",
      quantity: 3,
    });
    expect([tagsOf(pan), fieldsOf(pan), others]).toEqual([["Iron", "Pans"], { "Min stock": "2" }, []]);
  });

  test("equal rows are counted", async () => {
    const { load, held } = await setUp();
    await load(`Name,Place,Price${"\nChair,Kitchen,10".repeat(2)}`);
    expect(await load(`Name,Place,Price${"\nChair,Kitchen,12".repeat(3)}`)).toContain("1 to create, 2 to update");
    expect((await held()).map(({ purchasePrice }) => purchasePrice)).toEqual([12, 12, 12]);
  });

  test("a location may name another row, before or after it", async () => {
    const { load, held } = await setUp();
    await load("Name,Place\nBit,Toolbox/Tray\nHammer,Garage/Toolbox\nToolbox,Garage\nShed,Shed\nRake,Shed");
    expect(Object.fromEntries((await held()).map(({ name, path }) => [name, path]))).toEqual({
      Toolbox: "Garage",
      Bit: "Garage/Toolbox/Tray",
      Hammer: "Garage/Toolbox",
      Shed: "Shed",
      Rake: "Shed",
    });
    expect((await held(true)).map(({ name }) => name)).not.toContain("Toolbox");
  });

  test("though the same file makes another place of the name that it gave", async () => {
    const { load, held } = await setUp();
    await load("Name,Place\nVase,Attic/Shelf");
    await load("Name,Place,Tags\nLamp,Shelf,a; b\nLamp,Attic/Shelf,a\nPen,Office/Shelf,");
    expect((await held()).map(({ path }) => path)).toEqual([
      "Attic/Shelf",
      "Attic/Shelf",
      "Attic/Shelf",
      "Office/Shelf",
    ]);
  });

  test("whatever a file holds, importing it again changes nothing", async () => {
    const cell = (...values: string[]) => fc.constantFrom("", ...values);
    const row = fc.tuple(
      fc.constantFrom("Box", "box", "Saw", "Tray"),
      cell("", "Garage", "Shed/Top", "Box", "Garage/Box", "Top"),
      cell("1", "2"),
      cell("0", "5"),
      cell("", "S1", "SN-123456"),
      cell("", "", "000-002", "000-050"),
      cell("a", "a; b"),
    );
    const file = fc.array(row, { minLength: 2, maxLength: 8, size: "max" });
    let imported = 0;
    for (const files of fc.sample(fc.tuple(file, file), { seed: 6, numRuns: 20 })) {
      const { call, text } = await setUp();
      const csvs = files.map((rows) =>
        Papa.unparse([["Name", "Place", "Qty", "Price", "Serial", "Asset ID", "Tags"], ...rows]),
      );
      for (const csv of csvs) {
        const first = await call("items_import", { csv });
        if (first.isError) expect(first.text).toMatch(/form a ring|could be|belongs to|is ambiguous|inside itself/);
        if (!tokenIn(first.text)) continue;
        await text("items_import", { confirm: tokenIn(first.text) });
        expect((await call("items_import", { csv })).text, csvs.join("\n\n")).toMatch(/^Nothing to import/);
        imported++;
      }
    }
    expect(imported).toBeGreaterThan(20);
  });
});

describe("a wrong thing is never overwritten", () => {
  test.each([
    ["another place", "Name,Place,Price\nDrill,Attic,9"],
    ["another serial", "Name,Place,Serial\nDrill,Shed,654321"],
    ["another purchase", "Name,Place,Bought\nDrill,Shed,2024-01-01"],
    ["the same serial by chance", "Name,Place,Serial\nKettle,Shed,123456"],
    ["an order for its namesake", "Name,Order ID,Price\nSaw,1-1,9"],
    ["a thing that is sold", "Name,Place,Price\nBike,Shed,9"],
    [
      "another collection's asset ID",
      "HB.name,HB.asset_id,HB.url\nKettle,000-100,/item/6e1f0d52-0b0e-4c57-9d0a-0c4b7f1e2a33",
    ],
  ])("%s makes a new thing", async (_, csv) => {
    const { load, held } = await setUp();
    await load(
      "Name,Place,Serial,Bought,Asset ID,Sold to\nDrill,Shed,123456,2020-01-01,000-100,\nBike,Shed,,,,Pat\nSaw,Shed,,,,",
    );
    const before = await held();
    expect(await load(csv)).toContain("1 to create, 0 to update");
    expect((await held()).slice(0, 3)).toEqual(before);
  });

  test("an asset ID or a short ref under another name is refused, unless trusted", async () => {
    const { load, refusal, held } = await setUp();
    await load("Name,Asset ID,Import ref\nDrill,000-100,1");
    expect(await refusal("Name,Import ref\nKettle,1")).toContain('Import ref "1" belongs to "Drill", not "Kettle"');
    expect(await refusal("Name,Asset ID\nKettle,100")).toMatch(/000-100 belongs to "Drill".*trustIds=true/);
    await load("Name,Asset ID\nKettle,100", { trustIds: true });
    expect(await held()).toMatchObject([{ name: "Kettle", assetId: "000-100" }]);
  });

  test("a row or a place that could be several is refused", async () => {
    const { load, refusal } = await setUp();
    await load("Name,Place,Price\nLamp,Office/Shelf,1\nLamp,Attic/Shelf,2");
    expect(await refusal("Name,Price\nLamp,3")).toMatch(
      /Row 2: it could be any of several.*Office\/Shelf.*Attic\/Shelf/,
    );
    expect(await refusal("Name,Place\nVase,Shelf")).toMatch(/Row 2: the place "Shelf" is ambiguous/);
    expect(await refusal("Name,Place,Price\nLamp,Office/Shelf,3\nLamp,Office/Shelf,4")).toContain("it or another row");
  });
});
