import { expect, test } from "vitest";
import { session } from "../support/session.ts";

test("a sale shows what it brought, and can be chosen by its date", async () => {
  const { text } = await session();
  await text("items_add", {
    items: [
      { name: "Canoe", purchasePrice: 900, soldPrice: 300, soldDate: "2023-08-27" },
      { name: "Oar", purchasePrice: 40, soldPrice: 15.5, soldDate: "2024-01-02" },
      { name: "Pump" },
    ],
  });
  expect(await text("items_search", { where: "is:sold" })).toContain("bought for 940.00 USD, with sales of 315.50 USD");
  const ofTheYear = await text("items_search", { where: "sold:2023" });
  expect(ofTheYear).toMatch(/^1 sold .*\n.* Canoe \| no place \| 900.00 \| sold for 300.00 on 2023-08-27$/);
  expect(await text("items_search", { where: "soldDate:>2023 OR name:Pump" })).toMatch(/^1 item.*; 1 sold/);
  expect(await text("items_edit", { ids: ["Pump"], set: { soldPrice: 5 } })).toContain("No soldDate is recorded.");
});

test("each row says which alternative it met", async () => {
  const { text } = await session();
  await text("items_add", {
    items: [
      { name: "Anvil", serialNumber: "A1" },
      { name: "Banjo", insured: true },
      { name: "Cello" },
      { name: "Drum", insured: true, serialNumber: "D1" },
    ],
  });
  for (const where of ["-is:insured OR no:serial", "quantity:1 (NOT is:insured OR -has:serial)"]) {
    const rows = (await text("items_search", { where })).split("\n").slice(1);
    expect(rows.map((row) => row.replace(/^\S+ | \| no place/g, ""))).toEqual([
      "Anvil | not insured",
      "Banjo | no serial",
      "Cello | not insured | no serial",
    ]);
  }
});

test("no minimums is told apart from nothing low", async () => {
  const { text } = await session();
  await text("items_add", { items: [{ name: "Fuse", quantity: 9 }] });
  expect(await text("items_search", { where: "is:low" })).toContain("no minimums recorded");
  await text("items_edit", { ids: ["Fuse"], set: { minStock: 2 } });
  expect(await text("items_search", { where: "is:low" })).toBe("No match with is:low.");
});

test("a receipt is counted by its items, and totalled", async () => {
  const { text } = await session();
  const items = [
    { name: "Hinge", quantity: 3, purchasePrice: 1.1, parent: "Barn/Chest", tags: ["Brass"] },
    { name: "Latch", purchasePrice: 4.25 },
  ];
  const reply = await text("items_add", { items });
  expect(reply).toMatch(/^Add 2 things: 2 applied\./);
  expect(reply).toContain("come to 7.55 USD");
});

test("three letters of a long word make no guess", async () => {
  const { text } = await session();
  await text("items_add", { items: [{ name: "Tablet, 9th gen" }, { name: "Tea" }] });
  expect(await text("items_search", { q: "generator" })).not.toContain("Tablet");
  expect(await text("items_search", { q: "teapot" })).toMatch(/Guesses.*\n.* Tea /);
});

test("maintenance that is done is totalled, and what is only booked is not", async () => {
  const { text, call } = await session();
  await text("items_add", { items: [{ name: "Van" }, { name: "Moped" }] });
  for (const entry of [
    { id: "Van", name: "Tyres", completedDate: "2023-03-01", cost: 400.1 },
    { id: "Van", name: "Oil", completedDate: "2024-03-01", cost: 80.2 },
    { id: "Van", name: "Brakes", scheduledDate: "2099-01-01", cost: 300 },
    { id: "Moped", name: "Wash", completedDate: "2024-05-01" },
  ]) {
    await text("maintenance_log", entry);
  }
  await text("items_remove", { ids: ["Van"] });
  expect(await text("reporting_maintenance")).toMatch(/^3 tasks done, costing 480.30 USD \(1 with no cost\)\.\n.*Wash/);
  expect(await text("reporting_maintenance", { where: "id:Van", done: "2024" })).toMatch(
    /^1 task done, costing 80.20 USD\.\n.* Van .*\| Oil \| 2024-03-01 \| 80.20$/,
  );
  expect(await call("reporting_maintenance", { done: "spring" })).toMatchObject({ isError: true });
  expect(await text("tools_search", { q: "maintenance cost history" })).toMatch(/^[^\n]*\n?reporting_maintenance/);
});

test("a minimum typed in Homebox is read with its comma", async () => {
  const { text } = await session();
  const stock = (name, quantity, value) => ({ name, quantity, fields: [{ name: "Min stock", value }] });
  const items = [stock("Screws", 300, "1,000"), stock("Rice", 0.2, "0,5"), stock("Rope", 3, "2,75 m")];
  await text("items_add", { items });
  expect(await text("items_search", { where: "is:low" })).toMatch(/^2 items.*\n.*Rice.*min 0.5\n.*Screws.*min 1000$/);
});

test("a remark in the place of a serial makes no duplicate", async () => {
  const { text } = await session();
  const serials = {
    Washer: "not visible",
    Piano: "not visible",
    Fridge: "keine",
    Bike: "keine",
    Fan: "QX-ZK",
    Blower: "QXZK",
  };
  await text("items_add", { items: Object.entries(serials).map(([name, serialNumber]) => ({ name, serialNumber })) });
  const reply = await text("reporting_audit", { only: "duplicates" });
  expect(Object.keys(serials).filter((name) => reply.includes(name))).toEqual(["Fan", "Blower"]);
});
