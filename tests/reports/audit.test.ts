import { afterAll, beforeAll, describe, expect, test } from "vitest";
import jobs from "../fixtures/household/jobs.json" with { type: "json" };
import { upload } from "../support/homebox.ts";
import { type Home, sectionOf, startHome } from "../support/reports.ts";

const answerTo = (id: string) => jobs.find((job) => job.id === id)?.answer;

/** Each group's heading, and the names under it. */
const groupsIn = (reply: string) =>
  [...reply.matchAll(/^(\S.*):\n((?: .*\n?)+)/gm)].map(([, heading, rows]) => ({
    heading,
    names: [...rows.matchAll(/^ \S+ (.+?) \|/gm)].map(([, name]) => name),
  }));

describe("on the sample household", () => {
  let home: Home;
  beforeAll(async () => {
    home = await startHome({ household: true });
  });
  afterAll(() => home.close());

  test("things over 500 that are not insured or have no serial, dearest first", async () => {
    const rows = sectionOf(await home.text("reporting_audit", { where: "price:>500" }), "Valuables");
    const lacking = (gap: string) =>
      rows
        .filter((row) => row.at(-1).includes(gap))
        .map(([name]) => name)
        .sort();
    expect({ notInsured: lacking("not insured"), noSerial: lacking("no serial"), either: rows.length }).toEqual(
      answerTo("insurance-gaps"),
    );
    expect(rows.slice(0, 2).map(([name]) => name)).toEqual(["Furnace", "Gray sectional sofa"]);
  });

  test("things entered twice", async () => {
    const expected = answerTo("duplicate-serials").map(({ serial, items }) => ({
      heading: `Same serial ${serial}`,
      names: items,
    }));
    expect(groupsIn(await home.text("reporting_audit"))).toEqual(expected.reverse());
  });

  test("a twin outside the selection is still shown", async () => {
    const reply = await home.text("reporting_audit", { where: "in:Office/Closet", only: "duplicates" });
    expect(groupsIn(reply).map(({ names }) => names)).toEqual([
      ["Sony WH-1000XM4", "Sony noise cancelling headphones"],
    ]);
  });
});

test("what counts as a duplicate", async () => {
  const pairs: [isDuplicate: boolean, object, object][] = [
    [true, { name: "Camera", serialNumber: "ab-12 34" }, { name: "Nikon", serialNumber: "AB1234" }],
    [false, { name: "Sofa", serialNumber: "N/A" }, { name: "Table", serialNumber: "n/a" }],
    [true, { name: "DeWalt drill", modelNumber: "DCD-771" }, { name: "Drill, Dewalt DCD771", modelNumber: "dcd771" }],
    [true, { name: "Kitchen Aid mixer", modelNumber: "K45" }, { name: "KitchenAid mixxer", modelNumber: "K45" }],
    [
      false,
      { name: "Monitor", modelNumber: "U27", serialNumber: "S1" },
      { name: "Monitor", modelNumber: "U27", serialNumber: "S2" },
    ],
    [false, { name: "Disk 1", modelNumber: "WD80" }, { name: "Disk 2", modelNumber: "WD80" }],
    [
      false,
      { name: "Pump", modelNumber: "100", manufacturer: "Acme" },
      { name: "Pump", modelNumber: "100", manufacturer: "Zoeller" },
    ],
    [true, { name: "Café table" }, { name: "cafe table" }],
    [false, { name: "Smoke alarm" }, { name: "Smoke alarm", location: "Loft" }],
    [false, { name: "Phone", serialNumber: "P9" }, { name: "Old phone", serialNumber: "P9", archived: true }],
  ];
  const items = pairs.flatMap(([, ...pair], at) =>
    pair.map((item, side) => ({ ref: `${at}.${side}`, location: "Shed", ...item })),
  );
  const home = await startHome({ household: { locations: ["Shed", "Loft"], items } });
  const found = groupsIn(await home.text("reporting_audit", { only: "duplicates" })).map(({ names }) =>
    names.sort().join(),
  );
  await home.close();
  expect(found.sort()).toEqual(pairs.flatMap(([is, a, b]) => (is ? [a.name, b.name].sort().join() : [])).sort());
});

test("photos and receipts close their gaps, and the bar follows the currency", async () => {
  const items = [
    { ref: "tv", name: "TV", location: "Den", purchasePrice: 90_000, serialNumber: "T1", insured: true },
    { ref: "pc", name: "PC", location: "Den", purchasePrice: 200_000, serialNumber: "P1" },
    { ref: "cup", name: "Cup", location: "Den", purchasePrice: 900 },
  ];
  const home = await startHome(
    { household: { currency: "JPY", locations: ["Den"], items } },
    {},
    async ({ api, refs }) => {
      await api(
        "POST",
        `/entities/${refs.tv}/attachments`,
        upload("tv.jpg", "photo", { type: "photo", primary: "true" }),
      );
      await api("POST", `/entities/${refs.tv}/attachments`, upload("tv.txt", "receipt", { type: "receipt" }));
    },
  );
  const rows = sectionOf(await home.text("reporting_audit"), "Valuables over 50000");
  await home.close();
  expect(rows).toEqual([["PC", "Den", "200000", "not insured, no photo, no receipt"]]);
});

test("each fault is found, ranked by money, and ended by the call that is printed for it", async () => {
  const items = [
    { ref: "bag", name: "Bag", purchasePrice: 1 },
    { ref: "lens", name: "Lens", inside: "bag", purchasePrice: 400 },
    { ref: "a", name: "Crate", location: "Shed", purchasePrice: 300 },
    { ref: "b", name: "Tin", inside: "a" },
    { ref: "c", name: "Kettle", location: "Shed", purchasePrice: 150 },
    { ref: "d", name: "Toaster", location: "Shed", purchasePrice: 50 },
    { ref: "e", name: "Radio", location: "Shed", purchasePrice: 3, purchaseDate: "2999-01-01" },
    {
      ref: "f",
      name: "Fan",
      location: "Shed",
      purchasePrice: 2,
      purchaseDate: "2020-01-01",
      warrantyExpires: "2002-01-01",
    },
    { ref: "g", name: "Bike", location: "Shed", purchasePrice: 1, purchaseDate: "2020-01-01", soldDate: "2019-01-01" },
    { ref: "h", name: "Saw", location: "Shed", serialNumber: "X1" },
    { ref: "i", name: "Jigsaw", location: "Shed", serialNumber: "X1", purchasePrice: 2 },
  ];
  const household = { locations: ["Shed"], items };
  const home = await startHome({ household, standIn: true }, { READONLY: "N" }, async ({ api, edit, refs }) => {
    await edit(refs.d, { assetId: (await api("GET", `/entities/${refs.c}`)).assetId });
    await api("PATCH", `/entities/${refs.a}`, { parentId: refs.b });
  });
  const reply = await home.text("reporting_audit");
  expect(reply.match(/^.* at stake\):$/gm)).toEqual([
    "Items with no place (1, 401.00 at stake):",
    "Parent cycles (1, 300.00 at stake):",
    "Shared asset IDs (1, 200.00 at stake):",
    "Impossible dates (3, 6.00 at stake):",
    "Duplicates (1, 2.00 at stake):",
  ]);
  expect(groupsIn(reply).at(-1)?.names).toEqual(["Jigsaw", "Saw"]);
  for (const [, tool, json] of reply.matchAll(/Fix: (\w+) (.*)/g)) {
    const args = JSON.parse(json.replace("PLACE", "Shed").replace("YYYY-MM-DD", "2021-01-01"));
    const confirm = /confirm="([^"]+)"/.exec(await home.text(tool, args))?.[1];
    if (confirm) await home.text(tool, { ...args, arguments: { confirm } });
  }
  const after = await home.text("reporting_audit");
  await home.close();
  expect(after).not.toContain("at stake");
});
