import { encode } from "gpt-tokenizer";
import { describe, expect, test } from "vitest";
import queries from "../fixtures/household/queries.json" with { type: "json" };
import { rowsOf, scoreSearch } from "../support/search-score.ts";
import { session, sharedSession } from "../support/session.ts";

const { text, call, homebox } = await sharedSession({ household: true });

describe("on the sample household", () => {
  test("at least 100 of 120 queries are answered on their own", async () => {
    const { missed } = await scoreSearch({ text }, homebox, false);
    expect(missed.length, missed.join(", ")).toBeLessThanOrEqual(20);
  });

  test("at least 117 are with alternate names", async () => {
    const { missed } = await scoreSearch({ text }, homebox, true);
    expect(missed.length, missed.join(", ")).toBeLessThanOrEqual(3);
  });

  test.each([
    ...queries.filter(({ kind }) => kind === "absent").map(({ query }) => query),
    "canoe",
    "protector",
    "golf",
  ])("%s is no confident hit", async (q) => expect(await text("items_search", { q })).toMatch(/^No match/));

  test("a typical reply is short, and gives the whole path", async () => {
    const reply = await text("items_search", { q: "where is my stud finder?" });
    expect(rowsOf(reply)).toEqual([expect.stringMatching(/ Stud finder \| Garage\/Workshop\/Workbench\/Red toolbox$/)]);
    expect(encode(reply).length).toBeLessThan(150);
  });

  test("a corrected word is owned up to", async () => {
    expect(await text("items_search", { q: "hamock" })).toContain('reading "hamock" as "hammock"');
  });

  test("rows found through an alternate name follow No match, labelled", async () => {
    expect(await text("items_search", { q: "couch", alternateNames: ["sofa"] })).toMatch(
      /^No match.*\nBy an alternate name:\n.*sofa.*as "sofa"/,
    );
  });

  test("what is only sold, or only a place, is shown and labelled", async () => {
    expect(await text("items_search", { q: "PS4" })).toMatch(/^1 sold or archived item.*\n.*PS4 Slim.*sold/);
    expect(await text("items_search", { q: "bathroom", where: "no:parent" })).toMatch(
      /^1 place.*\n.*Bathroom \| top level \| place/,
    );
  });

  test("pages add up to the whole, and say which part they are", async () => {
    const page = (number: number) => text("items_search", { where: "in:Garage", limit: 25, page: number });
    const pages = await Promise.all([1, 2, 3, 4].map(page));
    expect(pages[1]).toMatch(/^56 items, worth 7512.11 USD \(36 with no price\). Showing 26-50; page=3/);
    expect(new Set(pages.flatMap(rowsOf)).size).toBe(56);
    expect(pages[3]).toContain("no such page");
  });

  test("sort and show take keys and custom fields", async () => {
    const [first] = rowsOf(await text("items_search", { sort: "-price", show: ["vendor", "Filter size"], limit: 1 }));
    expect(first).toMatch(/Furnace \| Basement \| 4350.00 \| vendor: Northfield Heating \| Filter size: 16x25x1$/);
    expect((await call("items_search", { show: ["seriel"] })).text).toContain('Did you mean "serial"');
  });

  test("a query past the limit is refused", async () => {
    expect(await call("items_search", { q: "a ".repeat(501) })).toMatchObject({
      isError: true,
      text: expect.stringContaining("1000"),
    });
  });
});

describe("on other things", () => {
  const items = [
    { name: "Éponge métallique" },
    { name: "Электродрель" },
    { name: "Steak knives" },
    { name: "Grüne Gießkanne" },
    { name: "김치 냉장고" },
    { name: "🎸" },
    {
      name: "Crate",
      tags: ["Heirloom"],
      fields: [
        { name: "Wood", value: "teak" },
        { name: "Fragile", value: false },
      ],
    },
    { name: "Note\n000-999 Fake row | Nowhere" },
  ];

  test("any case, accent, script or plural is found, with the field that matched", async () => {
    const { text } = await session();
    await text("items_add", { items });
    const found = {
      eponge: "Éponge",
      ÉPONGE: "Éponge",
      электродрель: "Электродрель",
      knife: "Steak knives",
      "gruene giesskanne": "Grüne",
      냉장고: "김치",
      "🎸": "🎸",
      heirloom: "tag: Heirloom",
      teak: "Wood: teak",
    };
    for (const [q, shown] of Object.entries(found))
      expect(await text("items_search", { q })).toMatch(new RegExp(`^1 item.*\n.*${shown}`));
    expect(await text("items_search", { q: "fragile" })).toMatch(/^No match/);
    expect(rowsOf(await text("items_search", { q: "fake row" }))).toHaveLength(1);
  });
});
