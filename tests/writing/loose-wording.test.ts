import { expect, test } from "vitest";
import { localDay } from "../../src/base/dates.ts";
import { sharedSession } from "../support/session.ts";

const { text } = await sharedSession();
const record = (id) => text("items_get", { id });

await text("items_add", {
  items: [
    { name: "Boiler", parent: "Elm St/Flat 1/Scullery" },
    { name: "Boiler", parent: "Elm St/Flat 2/Scullery" },
    { name: "Screws 4x40", parent: "Elm St", quantity: 200 },
    { name: "Bar clamp", parent: "Elm St" },
    { name: "Spring clamp", parent: "Elm St" },
    { name: "Engine", parent: "Elm St", fields: [{ name: "Hours", value: "1240" }] },
    { name: "Boathouse", isPlace: true },
    { name: "Boathouse", isPlace: true, parent: "Elm St" },
  ],
});
await text("items_add", { items: [{ name: "Dinghy", parent: "Elm St/Boathouse" }] });

test("a path may leave levels out, if it still fits only one thing", async () => {
  await text("items_edit", { ids: ["Flat 2/Boiler"], set: { notes: "Noisy" } });
  expect(await record("Elm St/Flat 2/Scullery/Boiler")).toContain("Noisy");
  expect(await record("Flat 1/Boiler")).not.toContain("Noisy");
  await expect(text("items_edit", { ids: ["Elm St/Boiler"], set: { notes: "x" } })).rejects.toThrow("ambiguous");
  await expect(text("items_remove", { ids: ["Flat 1/Engine"] })).rejects.toThrow("There is no item");
});

test("a part of one item's name gives a preview, and a part of several is refused", async () => {
  const preview = await text("items_edit", { items: [{ id: "screws", adjustQuantity: -40 }] });
  expect(preview).toContain('"screws" is taken to be "Screws 4x40"');
  expect(await record("Screws 4x40")).toContain("quantity: 200");
  await text("items_edit", { confirm: /confirm="(\w+)"/.exec(preview)[1] });
  expect(await record("Screws 4x40")).toContain("quantity: 160");
  expect(await text("items_remove", { ids: ["screws"] })).toContain("nothing changed yet");
  await expect(text("items_remove", { ids: ["clamp"] })).rejects.toThrow("There is no item");
});

test("a question passes over an empty top-level namesake, and a move does not", async () => {
  expect(await text("items_search", { where: "in:Boathouse" })).toContain("Dinghy");
  expect(await record("Boathouse")).toContain("Dinghy");
  await expect(text("items_edit", { ids: ["Engine"], set: { parent: "Boathouse" } })).rejects.toThrow("ambiguous");
});

test("work finishes the open task that it rewords", async () => {
  await text("maintenance_log", { id: "Engine", name: "Oil change", scheduledDate: localDay() });
  await text("maintenance_log", { id: "Engine", name: "Changed oil", completedDate: localDay() });
  expect((await record("Engine")).match(/^- .*oil.*/gim)).toEqual([expect.stringMatching(/Oil change \| done/)]);
});

test("a preview of maintenance gives its days and cost", async () => {
  const task = { name: "Gas check", completedDate: "2025-03-01", cost: 90, repeatEvery: "12 months" };
  expect(await text("maintenance_log", { where: "name:Boiler", ...task })).toMatch(
    /completedDate 2025-03-01, cost 90\) \(2\).*\n.*scheduledDate 2026-03-01\) \(2\)/,
  );
});

test.each(["+10%", "-5 %", "+70"])("%s is not stored over a number", async (value) => {
  const set = { fields: [{ name: "Hours", value }] };
  await expect(text("items_edit", { ids: ["Engine"], set })).rejects.toThrow("adjust=");
  expect(await record("Engine")).toContain("Hours: 1240");
});
