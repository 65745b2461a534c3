import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Failure } from "../../src/base/failure.ts";
import { parseWhere } from "../../src/inventory/where/syntax.ts";
import jobs from "../fixtures/household/jobs.json" with { type: "json" };
import { sampleHousehold } from "../support/homebox.ts";
import { session, sharedSession } from "../support/session.ts";

const { text, call } = await sharedSession({ household: true });
const answer = (id: string) => jobs.find((job) => job.id === id).answer;
const namesIn = (reply: string) => [...reply.matchAll(/^\d{3}-\d{3} (.*?) \| /gm)].map(([, name]) => name).sort();
const names = async (where: string) => namesIn(await text("items_search", { where, limit: 500 }));
const owned = sampleHousehold.items.filter((item) => !item.archived && !item.soldDate);

describe("an owner's questions", () => {
  test.each([
    ["garage-worth", "in:Garage"],
    ["tag-family-worth", "tag:Electronics"],
    ["insured-total", "is:insured"],
    ["total-worth", ""],
  ])("%s", async (id, where) => {
    const { items, value } = answer(id);
    expect(await text("items_search", { where })).toContain(`${items} items, worth ${value.toFixed(2)} USD`);
  });

  test("insurance gaps", async () => {
    expect(await names("price:>500 -is:insured")).toEqual(answer("insurance-gaps").notInsured.toSorted());
    expect(await names("price:>500 no:serial")).toEqual(answer("insurance-gaps").noSerial.toSorted());
    expect(await names("price:>500 (-is:insured OR no:serial)")).toHaveLength(answer("insurance-gaps").either);
    expect(await names("is:insured no:price")).toEqual(answer("insured-total").withoutPrice.toSorted());
  });
});

describe("keys", () => {
  test.each([
    ["vendor:REI bought:2023", (item) => item.purchaseFrom === "REI" && item.purchaseDate?.startsWith("2023")],
    ["vendor:lowes,costco", (item) => ["Lowe's", "Costco"].includes(item.purchaseFrom)],
    ["vendor:“Home Depot”", (item) => item.purchaseFrom === "Home Depot"],
    ["bought:2022-05..2022-06", (item) => /^2022-0[56]/.test(item.purchaseDate)],
    ["bought:>2024", (item) => item.purchaseDate >= "2025"],
    ["bought:<=2018-04", (item) => item.purchaseDate < "2018-05"],
    ["price:$1,000..*", (item) => item.purchasePrice >= 1000],
    ["price >= 1099 AND NOT is:insured", (item) => item.purchasePrice >= 1099 && !item.insured],
    ["quantity:>5", (item) => item.quantity > 5],
    ['field."Capacity (L)":>100', (item) => item.fields?.["Capacity (L)"] > 100],
    ["field.fragile:yes", (item) => item.fields?.Fragile === true],
    ["has:field.MAC", (item) => item.fields?.MAC],
    ['parent:"Red toolbox"', (item) => item.inside === "toolbox"],
    ["name:batteries", (item) => /\bbatter(y|ies)\b/i.test(item.name)],
    ["name:flash*", (item) => /\bflash/i.test(item.name)],
    ["name:=flashlight", (item) => item.name === "Flashlight"],
    ["model:dcd-791", (item) => item.modelNumber?.includes("DCD791")],
    ["no:tag has:maker", (item) => !item.tags && item.manufacturer],
  ])("%s", async (where, isMeant) => {
    const expected = owned.filter(isMeant).map(({ name }) => name);
    expect(expected.length).toBeGreaterThan(0);
    expect(await names(where)).toEqual(expected.sort());
  });

  test("is: widens the scope only for its own branch", async () => {
    const sold = sampleHousehold.items.filter((item) => item.soldDate).map(({ name }) => name);
    const inMudroom = owned
      .filter((item) => (item.location ?? item.inside).match(/^Mudroom|^gobag/))
      .map(({ name }) => name);
    expect(await names("is:sold OR in:Mudroom")).toEqual([...sold, ...inMudroom].sort());
    expect(await text("items_search", { where: "is:place in:Garage" })).toMatch(/^7 places/);
  });

  test("a word in a vendor's name is a whole word", async () => {
    const { text } = await session();
    await text("items_add", {
      items: [
        { name: "Jack", purchaseFrom: "Harbor Freight" },
        { name: "Tent", purchaseFrom: "REI Co-op" },
      ],
    });
    expect(namesIn(await text("items_search", { where: "vendor:rei" }))).toEqual(["Tent"]);
  });

  test.each([
    ["vender:REI", 'Did you mean "vendor"'],
    ["in:Garrage", 'Did you mean "Garage"'],
    ["tag:Electronic", 'Did you mean "Electronics"'],
    ["is:insurd", 'Did you mean "insured"'],
    ["insured:maybe", "takes true or false"],
    ["field.Wats:1", 'Did you mean "Watts"'],
    ['in:"Fire extinguisher"', "ambiguous"],
    ["price:cheap", "needs a number"],
    ["price:12,50", "12.50 for one amount"],
    ["bought:03/04/2024", "needs a date"],
    ["bought:2023-02-30", "needs a date"],
    ["price:20..10", "runs backwards"],
    ["(tag:Tools", "never closed"],
    ['name:"open', "never closed"],
    ["tag:Tools)", "never opened"],
    ["tag: Tools", "no value"],
    ["tag:Tools OR", "nothing where a condition belongs"],
    ["(".repeat(200), "nesting"],
  ])("%s is an error, not an empty result", async (where, cause) => {
    expect(await call("items_search", { where })).toMatchObject({
      isError: true,
      text: expect.stringContaining(cause),
    });
  });
});

describe("properties", () => {
  const pieces = [
    "(",
    ")",
    '"',
    "'",
    "-",
    ":",
    ",",
    "..",
    "*",
    " ",
    " OR ",
    "NOT ",
    ">",
    "=",
    "\\",
    "field.",
    "has:",
    "is:",
    "in:",
    "price:",
    "bought:",
    "Garage",
    "1",
    "2023",
    "é",
    "constructor",
    "__proto__",
  ];
  const soup = fc.array(fc.constantFrom(...pieces), { maxLength: 10 }).map((parts) => parts.join(""));

  test("any text parses or fails plainly", () => {
    const parsesOrFails = (source: string) => {
      try {
        return parseWhere(source).kind !== undefined;
      } catch (error) {
        return error instanceof Failure;
      }
    };
    fc.assert(fc.property(fc.oneof(soup, fc.string({ unit: "binary" })), parsesOrFails), { seed: 1, numRuns: 5000 });
  });

  test("no filter or reference ends in an internal error", async () => {
    for (const source of fc.sample(soup, { seed: 2, numRuns: 400 })) {
      const replies = [
        await call("items_search", { where: source }),
        await call("items_search", { q: source }),
        await call("items_path", { id: source }),
      ];
      for (const reply of replies) expect(reply.text, source).not.toMatch(/internal|unexpected/i);
    }
  });

  test("quoted text is read back as it was", () => {
    const isText = (value: string) => value.trim() !== "";
    const roundTrips = (value: string) =>
      expect(parseWhere(`name:"${value.replace(/["\\]/g, "\\$&")}"`).values[0].text).toBe(value);
    fc.assert(
      fc.property(fc.string({ unit: "grapheme" }).filter(isText), (value) => void roundTrips(value)),
      { seed: 3 },
    );
  });

  test("and, or and not agree with the sets that they combine", async () => {
    const terms = ["in:Garage", "tag:Tools", "price:>100", "has:serial", "is:insured", "bought:2022"];
    const count = async (where: string) =>
      Number(/^(\d+) items?,/.exec(await text("items_search", { where, limit: 0 }))?.[1] ?? 0);
    for (const [a, b] of fc.sample(fc.tuple(fc.constantFrom(...terms), fc.constantFrom(...terms)), {
      seed: 4,
      numRuns: 15,
    })) {
      expect(await count(`${a} OR ${b}`)).toBe((await count(a)) + (await count(b)) - (await count(`${a} ${b}`)));
      expect(await count(`-(${a} OR ${b})`)).toBe(owned.length - (await count(`${a} OR ${b}`)));
    }
  });
});
