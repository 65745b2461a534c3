import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { addDays, localDay, parseDay, parseDayRange } from "../../src/base/dates.ts";
import { findKey, KEYS } from "../../src/inventory/fields.ts";
import { sharedSession } from "../support/session.ts";

const { text, call, confirmed } = await sharedSession();
const rows = async (args) =>
  (await text("items_search", args)).split("\n").filter((line) => /^\d{3}-\d{3} /.test(line));
const names = async (args) => (await rows(args)).map((row) => /^\S+ (.*?) \| /.exec(row)[1]);
const refusal = async (tool, args) => {
  const reply = await call(tool, args);
  expect(reply.isError, reply.text).toBe(true);
  return reply.text;
};

await text("items_add", {
  items: [
    { name: "Chair", price: 200, quantity: 4, minStock: 10, lentTo: "Next door", dueBack: "2031-05-14" },
    { name: "Desk", price: 600, minStock: 0, lifetimeWarranty: true, bought: "today" },
    { name: "Lamp", price: 40, fields: [{ name: "Min stock", value: "2 boxes" }] },
    { name: "Rug" },
    { name: "Bike", soldTo: "A dealer", soldPrice: 90 },
  ],
});

test("no two keys share a name or an alias", () => {
  for (const key of KEYS) for (const name of [key.name, ...key.aliases]) expect(findKey(name), name).toBe(key);
});

test.each(KEYS.map(({ name }) => name))("%s sorts, shows, and splits things by has: and no:", async (name) => {
  expect(await names({ sort: `-${name}`, show: [name] })).toHaveLength(4);
  const having = await names({ where: `is:any has:${name}` });
  const lacking = await names({ where: `is:any no:${name}` });
  expect([...having, ...lacking].sort()).toEqual(await names({ where: "is:any", sort: "name" }));
});

test.each([
  ["worth:>500", ["Chair", "Desk"]],
  ["worth:>600", ["Chair"]],
  ["no:worth", ["Rug"]],
  ["minStock:<5", ["Desk", "Lamp"]],
  ["has:min_stock", ["Chair", "Desk", "Lamp"]],
  ["lentTo:door dueBack:2031-05", ["Chair"]],
  ["is:lifetimeWarranty", ["Desk"]],
  ["bought:today", ["Desk"]],
  ["bought:this-month", ["Desk"]],
  ["bought:>last-year", ["Desk"]],
  ["soldTo:dealer OR name:rug", ["Bike", "Rug"]],
  ["soldPrice:<100 price:0", ["Bike", "Rug"]],
])("where %s", async (where, expected) => {
  expect(await names({ where, sort: "name" })).toEqual(expected);
});

test("a key kept in a custom field sorts by its value, and shows as it was typed", async () => {
  expect(await names({ sort: "minStock" })).toEqual(["Desk", "Lamp", "Chair", "Rug"]);
  expect(await rows({ where: "name:lamp", show: ["minStock"] })).toEqual([
    expect.stringContaining("Min stock: 2 boxes"),
  ]);
});

test.each(["readAt", "typeId", "parentId", "imageId"])("%s is internal, and no key", async (name) => {
  expect(await refusal("items_search", { show: [name] })).toContain("There is no column");
  expect(await refusal("items_search", { sort: name })).toContain("There is no column");
  expect(await refusal("items_search", { where: `has:${name}` })).toContain("There is no has: or no: key");
});

test("a computed key cannot be set or cleared", async () => {
  expect(await refusal("items_edit", { ids: ["Rug"], set: { worth: 5 } })).toContain("worth");
  expect(await refusal("items_edit", { ids: ["Rug"], clear: ["worth"] })).toContain("cannot be cleared");
});

test("set and clear take the names that where does", async () => {
  await text("items_edit", { ids: ["Rug"], set: { maker: "Weavers", macAddress: "aa:bb:cc:00:11:22" } });
  expect(await names({ where: "manufacturer:weavers macAddress:AABBCC" })).toEqual(["Rug"]);
  expect(await refusal("items_edit", { ids: ["Rug"], set: { price: 1, purchasePrice: 2 } })).toContain("one key");
  await confirmed("items_edit", { where: "has:macAddress", clear: ["maker", "macAddress"] });
  expect(await names({ where: "has:maker OR has:macAddress" })).toEqual([]);
});

describe("days", () => {
  test("a report takes today", async () => {
    const spent = await text("reporting_spend_summary", { startDate: "today", endDate: "Today" });
    expect(spent).toContain("Spent 600.00 USD on 1 item.");
    expect(await text("reporting_agenda", { from: "today" })).toBe(
      await text("reporting_agenda", { from: localDay() }),
    );
  });

  test("a day is read however it is separated, and lies in its month and year", () => {
    const days = fc.integer({ min: 0, max: 60_000 }).map((count) => addDays("1900-01-01", count));
    const isRead = (day, separator, time) => {
      expect(parseDay(day.replace(/-0?/g, separator) + time)).toBe(day);
      for (const period of [day.slice(0, 4), day.slice(0, 7), day]) {
        const [first, last] = parseDayRange(period);
        const isWithin = [addDays(first, -1), first, last, addDays(last, 1)].map((end) => end.startsWith(period));
        expect(isWithin).toEqual([false, true, true, false]);
      }
    };
    const times = fc.constantFrom("", "T23:30:00-05:00", " 08:15");
    fc.assert(fc.property(days, fc.constantFrom("-", "/", "."), times, isRead), { seed: 1 });
  });

  test.each(["03/04/2024", "2023-02-29", "2023-13", "2023.5", "soon"])("%s is refused", (written) => {
    expect(parseDayRange(written)).toBeUndefined();
  });
});
