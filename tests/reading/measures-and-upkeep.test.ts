import fc from "fast-check";
import { expect, test } from "vitest";
import { addDays, localDay } from "../../src/base/dates.ts";
import { scaleOf } from "../../src/inventory/measures.ts";
import { sharedSession } from "../support/session.ts";

const { text } = await sharedSession();
const search = (args) => text("items_search", args);
const names = async (where, sort = "name") =>
  [...(await search({ where, sort })).matchAll(/^\d{3}-\d{3} (.*?) \| /gm)].map(([, name]) => name);
const item = (name, parent, price, values) => ({
  name,
  parent,
  price,
  bought: "2020-01-01",
  fields: Object.entries(values).map(([name, value]) => ({ name, value })),
});

await text("items_add", {
  items: [
    item("Anchor", "Boat/Locker", 400, { Weight: "15 kg", Grade: "VG", Bid: "$350", Size: "2 l" }),
    item("Jacket", "Boat/Cabin", 90, { Weight: "900 g", Grade: "VG+", Bid: "$120", Size: "3 kg" }),
    item("Pump", "Van/Locker", 0, { Weight: "2 lbs", Grade: "VG-", Bid: "$10" }),
  ],
});
await text("maintenance_log", { id: "Pump", name: "Seal", completedDate: "2024-05-01", cost: 30 });
await text("maintenance_log", { id: "Pump", name: "Hose", completedDate: "2025-05-01", cost: 12 });
await text("maintenance_log", { id: "Anchor", name: "Paint", completedDate: "2024-02-01", cost: 5 });
await text("maintenance_log", { id: "Jacket", name: "Inspect", scheduledDate: "2040-01-01", cost: 99 });

test.each([
  ["field.Weight:>1kg", ["Anchor"]],
  ["field.Weight:901g..1kg", ["Pump"]],
  ["field.Weight:0.9kg", ["Jacket"]],
  ["field.Grade:VG", ["Anchor"]],
  ["field.Grade:vg+", ["Jacket"]],
  ["field.Grade:VG*", ["Anchor", "Jacket", "Pump"]],
  ["field.Bid:>price", ["Jacket"]],
  ["price:>field.Bid", ["Anchor"]],
  ["in:*/Locker", ["Anchor", "Pump"]],
  ["no:maintenance", ["Jacket"]],
  ["maintenance:42", ["Pump"]],
  ["serviced:<2025", ["Anchor"]],
])("where %s", async (where, expected) => {
  expect(await names(where)).toEqual(expected);
});

test("units are converted to sum and to sort", async () => {
  expect(await search({ sum: "Weight" })).toContain("total 16.8072 kg");
  expect(await names("", "Weight")).toEqual(["Jacket", "Pump", "Anchor"]);
});

test("units of two kinds, or a bare number among several, are refused", async () => {
  await expect(search({ sum: "Size" })).rejects.toThrow("cannot be converted");
  await expect(search({ where: "field.Weight:>1" })).rejects.toThrow("Give each number a unit");
});

test("a length is the same in feet and in inches", () => {
  const { amountIn } = scaleOf("Length", ["1 ft", "1 in"]);
  const isSame = (feet) => amountIn(`${feet * 12} in`) === amountIn(`${feet} ft`);
  fc.assert(fc.property(fc.nat(10_000), isSame), { seed: 1 });
});

test("spend counts maintenance by the day on which it was done", async () => {
  const reply = await text("reporting_spend_summary", { where: "bought:2024", groupBy: "parent" });
  expect(reply).toContain("Maintenance cost 35.00 more, for 2 tasks");
  expect(reply).toContain("Van/Locker 30.00");
  expect(await text("reporting_spend_summary", { where: "in:Boat" })).toContain("495.00 in all");
});

test("adjust moves a price or a field's number, and is undone", async () => {
  const reply = await text("items_edit", { ids: ["Anchor", "Jacket"], adjust: { key: "Bid", by: "+10%" } });
  expect(await names('field.Bid:="$385" OR field.Bid:="$132"')).toEqual(["Anchor", "Jacket"]);
  await text("changes_undo", { change: /change="(\w+)"/.exec(reply)?.[1] });
  expect(await names('field.Bid:="$350"')).toEqual(["Anchor"]);
  const lowered = await text("items_edit", { ids: ["Jacket", "Pump"], adjust: { key: "price", by: -5 } });
  expect(lowered).toContain("90.00 → 85.00");
  expect(lowered).toContain("No number to adjust: Pump");
  await expect(text("items_edit", { ids: ["Jacket"], adjust: { key: "price", by: -86 } })).rejects.toThrow("fall");
  await expect(text("items_edit", { ids: ["Jacket"], adjust: { key: "Grade", by: 1 } })).rejects.toThrow("no plain");
});

test("one task is logged for all that a filter selects, after a preview", async () => {
  const preview = await text("maintenance_log", { where: "in:Boat", name: "Rinse", completedDate: "yesterday" });
  expect(await names("serviced:yesterday")).toEqual([]);
  await text("maintenance_log", { confirm: /confirm="(\w+)"/.exec(preview)?.[1] });
  expect(await names(`serviced:${addDays(localDay(), -1)}`)).toEqual(["Anchor", "Jacket"]);
});

test("a loan is due on the coming weekday", async () => {
  const week = [1, 2, 3, 4, 5, 6, 7].map((days) => addDays(localDay(), days));
  const friday = week.find((day) => new Date(day).getUTCDay() === 5);
  expect(await text("items_edit", { ids: ["Pump"], set: { lentTo: "Tom", dueBack: "Friday" } })).toContain(friday);
});
