import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { addMonths, localDay, standardDate } from "../../src/base/dates.ts";
import { KEYS } from "../../src/inventory/fields.ts";
import { measureIn } from "../../src/inventory/measures.ts";
import { session, sharedSession } from "../support/session.ts";

const { text, call, json } = await sharedSession();
const search = (args) => text("items_search", args);
const names = async (where) =>
  [...(await search({ where, sort: "name" })).matchAll(/^\d{3}-\d{3} (.*?) \| /gm)].map(([, name]) => name);
const counts = async (args) =>
  Object.fromEntries(
    [...(await search(args)).matchAll(/^(\S.*?): (\d+) items?,/gm)].map(([, label, n]) => [label, +n]),
  );
const fields = (values) => Object.entries(values).map(([name, value]) => ({ name, value }));
const yearsAgo = (years) => addMonths(localDay(), -12 * years);

await text("items_add", {
  items: [
    {
      name: "Barolo",
      parent: "Flat/Cellar/Rack",
      price: 30,
      quantity: 6,
      maker: "Vietti",
      tags: ["Wine", "Red"],
      fields: fields({ Volume: "0,75 l", "Drink by": "2031", Year: "2016", CO2: "3" }),
    },
    {
      name: "Port",
      parent: "Flat/Cellar",
      price: 100,
      maker: "vietti ",
      tags: ["Wine"],
      fields: fields({ Volume: "1.5 l", Expiry: "2031-05", Weight: "2 kg" }),
    },
    {
      name: "Flour",
      parent: "Flat/Pantry",
      quantity: 0,
      fields: fields({ "Best before": "March 2020", Weight: "500 g" }),
    },
    {
      name: "Brompton M6L",
      parent: "Flat",
      price: 200,
      insured: true,
      bought: yearsAgo(2),
      replacementCost: 1000,
      usefulLife: "8 years",
    },
    {
      name: "Desk",
      parent: "Flat/Study",
      price: 600,
      bought: yearsAgo(20),
      usefulLife: "10",
      fields: fields({ Colour: "oak", Expires: "03/04/2031" }),
    },
    { name: "Spade", parent: "Allotment", price: 0.375, quantity: 2 },
    { name: "Camera", parent: "Flat/Study", price: 500, lost: "stolen" },
    { name: "Sofa", price: 300, soldPrice: 100 },
    { name: "Heirloom", soldPrice: 900 },
    { name: "new: arrivals", parent: "Allotment/Box stack", isPlace: true },
  ],
});

describe("groups", () => {
  test("a place that holds most things is opened into rooms, whatever the filter", async () => {
    expect(await counts({ groupBy: "room" })).toEqual({ Cellar: 2, Pantry: 1, Study: 1, Flat: 1, Allotment: 1 });
    expect(await counts({ groupBy: "room", where: "tag:Wine" })).toEqual({ Cellar: 2 });
    expect(await text("inventory_overview")).toContain("\n  Cellar (2) [Rack (1)] | 280.00");
  });

  test("spellings of a value are one group, and things with none come under their own", async () => {
    expect(Object.values(await counts({ groupBy: "maker" }))).toEqual([4, 2]);
    expect(await counts({ groupBy: "expires.year" })).toEqual({ 2020: 1, 2031: 2, "(no date)": 3 });
    expect(await counts({ groupBy: "room,tag", where: "in:Cellar" })).toEqual({
      "Cellar · Wine": 2,
      "Cellar · Red": 1,
    });
  });

  test("an owner's field named like a grouping is theirs when spelled their way", async () => {
    expect(await counts({ groupBy: "Year", where: "tag:Red" })).toEqual({ 2016: 1 });
    expect(await search({ groupBy: "year" })).toContain("field.Year");
  });

  test("sort and limit pick the first things of each group", async () => {
    const reply = await search({ groupBy: "room", sort: "-price", limit: 1 });
    expect(reply).toMatch(/Cellar: 2 items, worth 280.00 USD \| 7 units\n {2}\S+ Port /);
    expect(reply).not.toContain("Barolo");
  });

  test.each(KEYS.filter(({ name }) => name !== "tag").map(({ name }) => name))(
    "by %s, each thing is in one group",
    async (groupBy) => {
      const groups = await counts({ groupBy, where: "-is:sold -is:lost" });
      expect(Object.values(groups).reduce((sum, count) => sum + count)).toBe(6);
    },
  );
});

test.each([
  [{ sum: "price" }, "total 1080.75 USD, average 98.25 USD a unit (1 with no number)"],
  [{ sum: "Volume", groupBy: "room" }, "7 units | Volume: total 2.25 l (6 l if times quantity), average 1.13 l"],
  [{ sum: "age" }, "average 11 years (4 with no number)"],
  [{ sum: "soldPrice" }, "total 1000.00 USD"],
  [{ sum: "value", where: "id:Brompton" }, "estimated value: total 750.00 USD"],
  [{ sum: "value", where: "id:Desk" }, "total 60.00 USD"],
  [{ sum: "value" }, "3 count at full cost"],
  [{ where: "is:sold" }, "the 1 with both prices cost 300.00 USD and made 100.00 USD, a loss of 200.00 USD"],
  [{ where: "is:lost" }, `500.00 | lost (stolen, ${localDay()})`],
  [{ q: "spade" }, "2 × 0.375"],
  [{ where: "expires:<2040" }, 'Not compared: 1 whose "Expires" is no plain date or number, such as "03/04/2031"'],
  [{ where: 'in:"Box stack"' }, "is:place gives 1 place"],
  [{ where: "in:Cellar in:Study" }, "write in:A,B"],
])("%j says %s", async (args, expected) => {
  expect(await search(args)).toContain(expected);
});

test.each([
  ["field.Expiry:<2031-12-31", ["Port"]],
  ["expires:2031-05-14", ["Barolo", "Port"]],
  ["expires:>2031-05", ["Barolo"]],
  ['"field.Drink by":<2032', ["Barolo"]],
  ['"Drink by"<2031', []],
  ["is:expired", ["Flour"]],
  ["is:low OR is:empty", ["Flour"]],
  ["is:place is:empty in:Allotment", ["Box stack", "new: arrivals"]],
  ['is:place id:"new: arrivals"', ["new: arrivals"]],
  ["price:100,200", ["Brompton M6L", "Port"]],
  ["quantity:2,6", ["Barolo", "Spade"]],
  ["price:1,000", []],
  ["insured:true", ["Brompton M6L"]],
  ["sold:yes parent:/", ["Heirloom", "Sofa"]],
  ["CO2:>2", ["Barolo"]],
  ["colour:oak|ash", ["Desk"]],
  ["Volume:>1", ["Port"]],
  ["tag:Wine name!=Port", ["Barolo"]],
  ["age:>10", ["Desk"]],
  ["age:18mo..3y", ["Brompton M6L"]],
  ["bought:>today-3y", ["Brompton M6L"]],
  ["lost:stolen", ["Camera"]],
])("where %s", async (where, expected) => {
  expect(await names(where)).toEqual(expected);
});

test.each([
  [{ where: "field.Weight:>1" }, "several units"],
  [{ sum: "Colour" }, "holds no numbers"],
  [{ sum: "maker" }, "sum takes a number"],
  [{ where: "field.Colour:>5" }, "cannot be compared"],
  [{ where: "purchase-date:2020" }, "no where key"],
  [{ where: "tag:>Wine" }, "cannot be >"],
  [{ groupBy: "makr" }, 'Did you mean "maker"'],
])("%j is refused", async (args, cause) => {
  expect(await call("items_search", args)).toMatchObject({ isError: true, text: expect.stringContaining(cause) });
});

test("expires writes the field that the thing has, and a tag gives its things a useful life", async () => {
  const home = await session();
  await home.text("tags_create", { name: "Tech", description: "Gadgets. Useful life 4 years." });
  const tea = { name: "Tea", fields: fields({ "Best before": "2030" }) };
  await home.text("items_add", {
    items: [tea, { name: "Phone", price: 800, bought: yearsAgo(2), tags: ["Tech/Phones"] }],
  });
  await home.text("items_edit", { ids: ["Tea"], set: { expires: "May 2032" } });
  expect(await home.text("items_search", { q: "tea", show: ["fields"] })).toMatch(/fields: Best before: 2032-05$/);
  expect(await home.text("items_search", { where: "value:400" })).toContain("Phone");
});

test("spend is what was paid, also after stock is used up, in the currency's decimals", async () => {
  const items = [{ ref: "wine", name: "Wine", purchasePrice: 1.375, quantity: 6 }];
  const home = await session({ household: { currency: "KWD", items } });
  await home.text("items_edit", { ids: ["Wine"], adjustQuantity: -2 });
  expect(await home.text("reporting_spend_summary", { groupBy: "maker" })).toContain("Spent 8.250 KWD");
  expect(await home.text("items_search", {})).toContain("worth 5.500 KWD");
});

test("items_field_values gives the values of a number field", async () => {
  const items = [{ ref: "lamp", name: "Lamp", fields: { Watts: 60 } }];
  expect(await (await session({ household: { items } })).json("items_field_values", { field: "Watts" })).toEqual([
    "60",
  ]);
  expect(await json("items_field_values", { field: "volume" })).toEqual(["0,75 l", "1.5 l"]);
});

test("pages of items_list that would not fit a reply still give every item once", async () => {
  const home = await session({ household: true });
  const ids = [];
  let reply = { nextPage: 1 };
  while (reply.nextPage) {
    reply = await home.json("items_list", { pageSize: 200, page: reply.nextPage });
    ids.push(...reply.items.map(({ id }) => id));
  }
  expect(reply.pageSize).toBeLessThan(200);
  expect([ids.length, new Set(ids).size]).toEqual([reply.total, reply.total]);
});

test("a number is read as each country writes it, with its unit", () => {
  const isRead = (cents, locale, unit) => {
    const written = (cents / 100).toLocaleString(locale, { minimumFractionDigits: 2 });
    expect(measureIn(`${written} ${unit}`)).toEqual({ amount: cents / 100, unit });
  };
  const locales = fc.constantFrom("en", "de", "fr", "de-CH");
  fc.assert(fc.property(fc.integer({ min: -1e9, max: 1e9 }), locales, fc.constantFrom("", "kg", "€", "m2"), isRead), {
    seed: 1,
  });
  expect(["2027-05", "2 x 4", "1/2", "1.2.3", "n/a"].filter(measureIn)).toEqual([]);
});

test.each([
  ["March 2024", "2024-03"],
  ["03/2024", "2024-03"],
  ["5 Sept 2024", "2024-09-05"],
  ["March 5th, 2024", "2024-03-05"],
  ["Batch 2024", undefined],
])("%s is the date %s", (written, date) => {
  expect(standardDate(written)).toBe(date);
});
