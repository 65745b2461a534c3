import { describe, expect, test } from "vitest";
import { named, session, sharedSession } from "../support/session.ts";

const { text, json, call, client, homebox, api } = await sharedSession({ household: true });
const { refs } = homebox;

describe("references", () => {
  test("a UUID, asset ID, link, path, tail or name all find the same thing", async () => {
    const { id, assetId } = await api("GET", `/entities/${refs.studfinder}`);
    const links = [`https://box.example/item/${id}`, `https://box.example/a/${assetId}`];
    const paths = [
      "Garage/Workshop/Workbench/Red toolbox/Stud finder",
      "red toolbox / STUD finder",
      "Red toolbox > Stud finder",
    ];
    for (const reference of [
      id,
      id.toUpperCase(),
      assetId,
      `#${Number(assetId.replace("-", ""))}`,
      ...links,
      ...paths,
      "stud finder",
    ]) {
      expect((await json("items_path", { id: reference })).at(-1).id, reference).toBe(id);
    }
  });

  test("a name may hold a slash, or be a number", async () => {
    expect(await text("items_get", { id: "Workshop/Ridgid wet/dry vac" })).toContain(
      "Ridgid wet/dry vac | Garage/Workshop",
    );
    expect((await json("items_path", { id: "12" })).at(-1).id).toBe(refs.twelve);
  });

  test("an ambiguous one lists the candidates", async () => {
    const { isError, text } = await call("items_get", { id: "Fire extinguisher" });
    expect(isError).toBe(true);
    expect(text).toMatch(
      /ambiguous.*\n.*Fire extinguisher \| (Garage|Kitchen).*\n.*Fire extinguisher \| (Garage|Kitchen)/,
    );
  });

  test("a mistyped UUID is suggested, not taken", async () => {
    const mistyped = refs.drill.replace(/.$/, (last) => (last === "0" ? "1" : "0"));
    expect((await call("items_get", { id: mistyped })).text).toContain(`Did you mean "${refs.drill}"`);
  });

  test("a read may go by the only search hit, and a write may not", async () => {
    expect(await text("items_get", { id: "eu2200i" })).toContain("Honda EU2200i");
    expect((await call("items_edit", { ids: ["eu2200i"], set: { notes: "x" } })).text).toContain(
      'Did you mean "Honda EU2200i"',
    );
  });

  test("things that share an asset ID are shown by UUID", async () => {
    const { text, call, homebox } = await session();
    await text("items_add", { items: [{ name: "Twin A" }, { name: "Twin B" }] });
    const a = await named(homebox, "Twin A");
    const b = await named(homebox, "Twin B");
    await homebox.edit(b.id, { assetId: a.assetId });
    await expect.poll(() => text("items_search", { q: "twin" })).toContain(`${a.id} Twin A`);
    expect((await call("items_get", { id: a.assetId })).text).toContain("ambiguous");
  });
});

describe("records", () => {
  test("items_get gives fields, maintenance and contents", async () => {
    const generator = await text("items_get", { id: refs.generator });
    for (const part of [
      "purchasePrice: 1099.00 USD",
      "serialNumber: EAMT-1507732",
      "- Watts: 2200",
      "Change oil | due 2027-02-01",
    ]) {
      expect(generator).toContain(part);
    }
    expect(await text("items_get", { id: "Red toolbox" })).toMatch(/Contains 6 items[\s\S]*Stud finder/);
  });

  test("the overview has the totals, places, tags and fields", async () => {
    const overview = await text("inventory_overview");
    expect(overview).toMatch(/^232 items owned, worth 42350.13 USD/);
    for (const part of ["Writing is on", "| 7512.11", "Electronics (22)", "MAC 7"]) expect(overview).toContain(part);
  });

  test("the tree and tags are resources", async () => {
    const read = async (uri: string) => (await client.readResource({ uri })).contents[0].text;
    expect(await read("homebox://tree")).toContain("Garage (56)\n  Bike Rack (7)");
    expect(await read("homebox://tags")).toContain("  Homelab (9)\n    Networking (4)");
  });

  test("a parent cycle hangs nothing", async () => {
    const { text, json, api, homebox } = await session({ standIn: true });
    await text("items_add", { items: [{ name: "Outer" }, { name: "Inner", parent: "Outer" }] });
    await api("PATCH", `/entities/${(await named(homebox, "Outer")).id}`, {
      parentId: (await named(homebox, "Inner")).id,
    });
    await expect.poll(() => text("items_search", { q: "inner" })).toContain("Outer | Outer/Inner");
    expect(await json("items_path", { id: "Inner" })).toHaveLength(2);
    expect(await text("locations_tree", { withItems: true })).toContain("Inner");
    expect(await text("items_edit", { ids: ["Outer"], set: { parent: "Garage" } })).toContain("→ Garage");
  });
});

describe("the baseline's reads", () => {
  const namesOf = ({ items }) => items.map(({ name }) => name);

  test("items_list counts and pages all of its searches together", async () => {
    const args = { q: "couch", alternateNames: ["sofa"], tagNames: ["halloween"] };
    const all = await json("items_list", args);
    expect(namesOf(all)).toEqual(expect.arrayContaining(["Gray sectional sofa", "Fog machine"]));
    expect(all).toMatchObject({ total: 3, matchedTags: [{ name: "Halloween" }], searchTerms: ["couch", "sofa"] });
    expect(await json("items_list", { ...args, pageSize: 2, page: 2 })).toMatchObject({
      total: 3,
      items: [all.items[2]],
    });
  });

  test("a tag matches by its whole name only, and tags is a strict filter", async () => {
    expect((await json("items_list", { q: "power" })).matchedTags).toEqual([]);
    expect(namesOf(await json("items_list", { q: "honda", tags: ["Yard"] }))).toEqual(["Honda HRX217"]);
    expect((await json("items_list", { q: "bicicleta" })).total).toBeGreaterThan(0);
    expect((await json("items_list", { parentIds: [refs.toolbox] })).total).toBe(6);
  });

  test("an empty list is not given, and part of a word matches", async () => {
    expect((await json("items_list", { tagNames: ["Halloween"], tags: [] })).total).toBe(2);
    expect((await json("items_list", { relatedTagIds: [], tagNames: [], parentIds: [] })).total).toBe(232);
    expect(namesOf(await json("items_list", { q: "driver" }))).toContain("Wera screwdrivers");
  });

  test("deepSearch keeps the outer query, and does not match ids", async () => {
    const filters = [{ field: "purchasePrice", operator: "gt", value: 1000 }];
    expect(await json("items_list", { q: "honda", deepSearch: { filters } })).toMatchObject({
      deepSearch: true,
      items: [{ serialNumber: "EAMT-1507732" }],
    });
    expect((await json("items_list", { deepSearch: { q: refs.drill.slice(0, 13) } })).total).toBe(0);
    const either = [
      { field: "Sheen", operator: "equals", value: "eggshell" },
      { field: "tags.name", operator: "equals", value: "fitness" },
    ];
    expect((await json("items_list", { deepSearch: { filters: either, match: "any" } })).total).toBe(3);
    expect((await call("items_list", { deepSearch: { includeArchived: true } })).text).toContain("needs q");
  });

  test("places and tags come with their items, and kinds are kept apart", async () => {
    expect((await json("locations_get", { id: "Garage/Shelf 1" })).items).toHaveLength(6);
    expect((await json("tags_get", { id: "Halloween" })).items).toHaveLength(2);
    const places = await json("locations_list");
    expect(places.find(({ name }) => name === "Pegboard").parentId).toBe(
      places.find(({ name }) => name === "Workshop").id,
    );
    expect((await call("locations_get", { id: refs.drill })).text).toContain("an item, not a place");
  });
});
