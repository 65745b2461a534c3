import sharp from "sharp";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import jobs from "../fixtures/household/jobs.json" with { type: "json" };
import { type Home, NAMES_IN_MANY_SCRIPTS, startHome } from "../support/reports.ts";

const answerTo = (id: string) => jobs.find((job) => job.id === id)?.answer;
const groupsIn = (text: string) =>
  Object.fromEntries(
    [...text.matchAll(/^(.+): ([\d.]+) \(\d+\)$/gm)].map(([, label, total]) => [label, Number(total)]),
  );

describe("on the sample household", () => {
  let home: Home;
  beforeAll(async () => {
    home = await startHome({ household: true });
  });
  afterAll(() => home.close());

  test("spend at a vendor in a year names the items in the same call", async () => {
    const { total, items } = answerTo("vendor-year");
    for (const groupBy of [undefined, "vendor"]) {
      const reply = await home.text("reporting_spend_summary", { where: "vendor:REI bought:2023", groupBy });
      expect(reply).toContain(`Spent ${total} USD on 2 items.`);
      expect([...reply.matchAll(/^\d{3}-\d{3} (.+?) \|/gm)].map(([, name]) => name).sort()).toEqual(items);
    }
  });

  test("spend by room", async () => {
    const { total, byRoom } = answerTo("spend-by-room");
    const { text, content } = await home.call("reporting_spend_summary", { groupBy: "room" });
    expect(text).toContain(`Spent ${total} USD`);
    expect(groupsIn(text)).toEqual(byRoom);
    expect(content).toHaveLength(1);
  });

  test("spend by month", async () => {
    const { total, byMonth } = answerTo("spend-by-month");
    const reply = await home.text("reporting_spend_summary", { where: "bought:2022", groupBy: "month" });
    expect(reply).toContain(`Spent ${total} USD`);
    expect(Object.entries(groupsIn(reply))).toEqual(Object.entries(byMonth));
  });

  test.each(["vendor", "room", "place", "tag", "month", "year"])(
    "the groups by %s add up, also when cut",
    async (groupBy) => {
      const groups = groupsIn(await home.text("reporting_spend_summary", { groupBy, topN: 5 }));
      expect(Object.values(groups).reduce((sum, total) => sum + total, 0)).toBeCloseTo(44148.13, 1);
    },
  );
});

describe("counting", () => {
  let home: Home;
  beforeAll(async () => {
    const items = [
      {
        ref: "box",
        name: "Box",
        location: "Shed/Shelf",
        purchasePrice: 0.1,
        quantity: 3,
        purchaseDate: "2020-01-31",
        purchaseFrom: "=Corner shop",
      },
      {
        ref: "saw",
        name: "Saw",
        inside: "box",
        purchasePrice: 100,
        purchaseDate: "2020-03-01",
        purchaseFrom: "Müller",
        tags: ["Saws", "Red"],
      },
      {
        ref: "old",
        name: "Old saw",
        location: "Shed",
        purchasePrice: 20,
        purchaseDate: "2021-01-01",
        purchaseFrom: "muller ",
        archived: true,
      },
      { ref: "bike", name: "Bike", purchasePrice: 7, soldTo: "A neighbour", purchaseFrom: "Müller" },
      { ref: "rope", name: "Rope", location: "Shed" },
      { ref: "nails", name: "Nails", location: "Shed", purchasePrice: 5, quantity: 0, purchaseDate: "2019-05-05" },
    ];
    const tags = [{ name: "Tools" }, { name: "Saws", parent: "Tools" }, { name: "Red" }];
    home = await startHome({ household: { currency: "EUR", locations: ["Shed", "Shed/Shelf"], tags, items } });
  });
  afterAll(() => home.close());
  const summary = (args: object) => home.text("reporting_spend_summary", args);

  test("says how things that are gone, unpriced or used up were counted", async () => {
    expect(await summary({ groupBy: "year" })).toContain(
      "Spent 127.30 EUR on 5 items.\nIncludes 2 sold or archived (27.00). 1 with quantity 0 count as 0. Not counted: 1 with no price.",
    );
  });

  test("undated things have a group of their own, and a date filter says that it left them out", async () => {
    expect(groupsIn(await summary({ groupBy: "year" }))).toEqual({ 2019: 0, 2020: 100.3, 2021: 20, "(no date)": 7 });
    expect(await summary({ where: "vendor:muller bought:2020" })).toContain(
      "Not counted: 1 with no purchase date (7.00).",
    );
    expect(await summary({ where: "in:Shed bought:2020" })).not.toContain("no purchase date");
  });

  test("spellings of a vendor are one vendor", async () => {
    expect(Object.values(groupsIn(await summary({ groupBy: "vendor" })))).toEqual([127, 0.3, 0]);
  });

  test("a thing in a box counts for the box's place", async () => {
    expect(groupsIn(await summary({ groupBy: "place" }))).toEqual({
      "Shed/Shelf": 100.3,
      Shed: 20,
      "(no location)": 7,
    });
  });

  test("a thing with two tags is shared between them, and the reply says so", async () => {
    const reply = await summary({ groupBy: "tag" });
    expect(groupsIn(reply)).toEqual({ "Tools/Saws": 50, Red: 50, "(no tag)": 27.3 });
    expect(reply).toContain("shared equally");
  });

  test("the older arguments narrow it too, and with no grouping it gives four breakdowns as text", async () => {
    const shed = (await home.json("locations_list")).find(({ name }) => name === "Shed");
    const args = { startDate: "2020-01-31", endDate: "2021-01-01", locationIds: [shed.id], topN: 2 };
    const { text, content } = await home.call("reporting_spend_summary", args);
    expect(text).toContain("Spent 120.30 EUR on 3 items.");
    expect(text.match(/(?<=^By )\w+/gm)).toEqual(["room", "vendor", "tag", "year"]);
    expect(content).toHaveLength(1);
    expect(await summary({ tagIds: ["Tools"] })).toContain("Spent 100.00 EUR");
  });

  test("nothing bought draws nothing", async () => {
    const { content } = await home.call("reporting_spend_summary", { where: "name:Rope", charts: true });
    expect(content).toEqual([{ type: "text", text: "Spent 0.00 EUR on 0 items.\nNot counted: 1 with no price." }]);
  });

  test.each([
    [{ startDate: "03/04/2020" }, "startDate must be a real day"],
    [{ startDate: "2021-01-01", endDate: "2020-01-01" }, "is after endDate"],
    [{ tagIds: ["Tolls"] }, 'Did you mean "Tools"'],
    [{ where: "in:Shedd" }, 'Did you mean "Shed"'],
  ])("%j is refused", async (args, message) => {
    await expect(summary(args)).rejects.toThrow(message);
  });
});

test("a chart's bars are in proportion, and each has its name in its own script", async () => {
  const items = [...NAMES_IN_MANY_SCRIPTS, "</svg><b"].map((name, at) => ({
    ref: `r${at}`,
    name: "Thing",
    purchaseFrom: name,
    purchasePrice: 150 - at * 10,
  }));
  const home = await startHome({ household: { items } });
  const { content } = await home.call("reporting_spend_summary", { groupBy: "vendor", charts: true });
  await home.close();
  const { data, info } = await sharp(Buffer.from(content[1].data, "base64"))
    .raw()
    .toBuffer({ resolveWithObject: true });
  const rowAt = (y: number) => Array.from({ length: info.width }, (_, x) => data.subarray((y * info.width + x) * 3));
  const isBar = ([red, , blue]: Buffer) => blue - red > 100;
  const middles = items.map((_, at) => 116 + at * 34);
  const lengths = middles.map((y) => rowAt(y).filter(isBar).length);
  for (const [at, length] of lengths.entries())
    expect(length / lengths[0]).toBeCloseTo(items[at].purchasePrice / 150, 2);
  const namesDrawn = middles.map((y) => {
    const row = rowAt(y);
    return row
      .slice(0, row.findIndex(isBar))
      .flatMap(([red], x) => (red < 160 ? x : []))
      .join();
  });
  expect(new Set(namesDrawn.filter(Boolean)).size).toBe(items.length);
});

test("a stray year does not break the chart of months", async () => {
  const items = ["0202-01-01", "2020-02-02", "2999-12-31"].map((purchaseDate) => ({
    ref: purchaseDate,
    name: "Thing",
    purchaseDate,
    purchasePrice: 1,
  }));
  const home = await startHome({ household: { items } });
  const { content } = await home.call("reporting_spend_summary", { groupBy: "month", charts: true });
  await home.close();
  expect(content.map(({ type }) => type)).toEqual(["text", "image"]);
});
