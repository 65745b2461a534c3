import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { upload } from "../support/homebox.ts";
import { allEntities, changeIn, named, session, stateOf, tokenIn } from "../support/session.ts";

const failure = (cause: string) => ({ isError: true, text: expect.stringContaining(cause) });
const fieldsOf = (record) =>
  Object.fromEntries(record.fields.map((field) => [field.name, field[`${field.type}Value`]]));

const drill = {
  name: "Drill",
  parent: "Garage",
  tags: ["Power"],
  description: "Cordless",
  manufacturer: "Acme",
  modelNumber: "D-1",
  serialNumber: "0042",
  purchasePrice: 99.5,
  purchaseFrom: "Corner shop",
  purchaseDate: "2024-02-29",
  warrantyExpires: "2 years",
  insured: true,
  notes: "Chuck sticks",
  fields: [
    { name: "Volts", value: 18 },
    { name: "Case", value: true },
    { name: "Weight", value: 1.5 },
  ],
};

describe("adding", () => {
  test("eight things from a receipt get every value, a quantity of 1 and their own asset IDs, in order", async () => {
    const { text, homebox, undo } = await session();
    const before = await stateOf(homebox);
    const items = Array.from({ length: 8 }, (_, n) => ({
      ...drill,
      name: `Drill ${n}`,
      serialNumber: `S${n}`,
      parent: "Garage/Wall/Hook",
    }));
    const reply = await text("items_add", { items });
    const records = await Promise.all(items.map(({ name }) => named(homebox, name)));
    expect(records[7]).toMatchObject({
      quantity: 1,
      description: "Cordless",
      manufacturer: "Acme",
      serialNumber: "S7",
      purchasePrice: 99.5,
      warrantyExpires: "2026-02-28",
      parent: { name: "Hook" },
      tags: [{ name: "Power" }],
    });
    expect(fieldsOf(records[7])).toEqual({ Volts: "18", Case: "true", Weight: "1.5" });
    const assetIds = records.map(({ assetId }) => assetId);
    expect([...new Set(assetIds)].filter(Boolean).sort()).toEqual(assetIds);
    expect(reply).toMatch(/added.*tag "Power"[\s\S]*Wall \| new place in Garage/);
    await undo(reply);
    expect(await stateOf(homebox)).toEqual(before);
  });

  test("parallel calls share one new tag and place, and no asset ID", async () => {
    const { text, homebox, api } = await session();
    await Promise.all(
      Array.from({ length: 12 }, (_, n) =>
        text("items_add", { items: [{ name: `Peg ${n}`, parent: "Rail", tags: ["Wood"] }] }),
      ),
    );
    const things = await allEntities(homebox);
    expect(new Set(things.filter(({ name }) => name.startsWith("Peg")).map(({ assetId }) => assetId)).size).toBe(12);
    expect(things.filter(({ name }) => name === "Rail")).toHaveLength(1);
    expect((await api("GET", "/tags")).filter(({ name }) => name === "Wood")).toHaveLength(1);
    expect((await api("GET", "/entity-types")).filter(({ isLocation }) => !isLocation)).toHaveLength(1);
  });

  test("a likely duplicate is pointed out, and still added", async () => {
    const { text } = await session();
    await text("items_add", { items: [drill] });
    expect(await text("items_add", { items: [{ name: "Driver", serialNumber: "00-42" }] })).toMatch(
      /added[\s\S]*same serial as .* Drill/,
    );
  });

  test.each([
    [{ notes: "é".repeat(501) }, "notes is too long: 1002 bytes"],
    [{ fields: [{ name: "Long", value: "x".repeat(501) }] }, 'custom field "Long" is too long'],
    [{ purchaseDate: "03/04/2024" }, "purchaseDate must be a real day"],
    [{ warrantyExpires: "2 years" }, "needs a purchaseDate"],
    [{ quantity: -1 }, "quantity cannot be -1"],
    [{ parent: "Garrage" }, 'Did you mean "Garage"'],
    [{ parent: "livingroom" }, 'Did you mean "Living Room"'],
    [{ parent: "999-999" }, "There is no item or place"],
    [{ tags: ["Appliance"] }, 'Did you mean "Appliances"'],
    [{ parent: "Garage", location: "Attic" }, "one parent"],
  ])("%j is refused before anything is written", async (values, cause) => {
    const { call, writes } = await session();
    expect(
      await call("items_add", {
        items: [
          { name: "Fine", tags: ["New"] },
          { name: "Bad", ...values },
        ],
      }),
    ).toMatchObject(failure(cause));
    expect(writes()).toEqual([]);
  });

  test("the next in a series is no near miss", async () => {
    const { text, homebox } = await session();
    for (const place of ["Shelf 1", "Shelf 2", "Box A", "Box B"])
      await text("items_add", { items: [{ name: `In ${place}`, parent: `Garage/${place}` }] });
    expect((await named(homebox, "In Box B")).parent.name).toBe("Box B");
  });

  test("a deleted thing's asset ID is not handed on by us, and not acted on once Homebox has", async () => {
    const { text, call, confirmed, homebox, api } = await session();
    await text("items_add", { items: [{ name: "First" }] });
    const first = await named(homebox, "First");
    await confirmed("items_remove", { ids: [first.assetId], permanent: true });
    const stranger = await api("POST", "/entities", { name: "Stranger" });
    expect(stranger.assetId).toBe(first.assetId);
    await expect
      .poll(() => call("items_edit", { ids: [first.assetId], set: { notes: "x" } }))
      .toMatchObject(failure("changed hands"));
    await api("DELETE", `/entities/${stranger.id}`);
    await text("items_add", { items: [{ name: "Second" }] });
    expect((await named(homebox, "Second")).assetId).not.toBe(first.assetId);
  });
});

describe("adding into what the same call adds", () => {
  test("in any order, and by path", async () => {
    const { text, homebox } = await session();
    const items = [
      { name: "Oar", parent: "Boathouse" },
      { name: "Axe", parent: "Boathouse/Porch" },
      { name: "Boathouse", parent: "Garage", isPlace: true },
    ];
    await text("items_add", { items });
    expect((await named(homebox, "Oar")).parent.id).toBe((await named(homebox, "Boathouse")).id);
    expect(await text("items_search", { q: "axe" })).toContain("Axe | Garage/Boathouse/Porch");
  });

  test("an asset ID that is asked for goes to nothing else", async () => {
    const { text, homebox } = await session();
    await text("items_add", {
      items: [{ name: "A" }, { name: "B" }, { name: "C" }, { name: "D", assetId: "000-002" }],
    });
    expect((await allEntities(homebox)).filter(({ assetId }) => assetId === "000-002")).toMatchObject([{ name: "D" }]);
  });
});

describe("editing", () => {
  test("clear and show take an owner's field before a synonym of a key", async () => {
    const { text, homebox } = await session();
    await text("items_add", {
      items: [
        {
          ...drill,
          fields: [
            { name: "Brand", value: "Own" },
            { name: "Room", value: "7" },
          ],
        },
      ],
    });
    expect(await text("items_search", { show: ["Brand"] })).toContain("Brand: Own");
    await text("items_edit", { ids: ["Drill"], clear: ["Brand", "room"] });
    expect(await named(homebox, "Drill")).toMatchObject({
      manufacturer: "Acme",
      parent: { name: "Garage" },
      fields: [],
    });
  });

  test("a filter on files is checked live before a write", async () => {
    const { text, api, homebox } = await session();
    await text("items_add", { items: [drill, { name: "Saw" }] });
    await api(
      "POST",
      `/entities/${(await named(homebox, "Drill")).id}/attachments`,
      upload("r.txt", "paid", { type: "receipt" }),
    );
    const preview = await text("items_remove", { where: "no:receipt", permanent: true });
    expect(preview).toContain("Saw");
    expect(preview).not.toContain("Drill");
  });

  test("an empty or null value erases nothing, and only clear does", async () => {
    const { text, call, homebox } = await session();
    await text("items_add", { items: [drill] });
    const before = (await stateOf(homebox)).things.Drill;
    const blanks = {
      name: "",
      notes: null,
      parent: "",
      tags: [],
      purchasePrice: null,
      fields: [{ name: "Volts", value: "" }],
    };
    expect(await call("items_edit", { ids: ["Drill"], set: blanks })).toMatchObject(failure("only clear empties"));
    await text("items_edit", { ids: ["Drill"], set: { ...blanks, soldTo: "A neighbour" } });
    expect((await stateOf(homebox)).things.Drill).toEqual({ ...before, soldTo: "A neighbour" });
    await text("items_edit", { ids: ["Drill"], clear: ["notes", "parent", "tags", "volts", "serial"] });
    expect((await stateOf(homebox)).things.Drill).toMatchObject({
      notes: "",
      parent: undefined,
      tags: [],
      serialNumber: "",
      fields: { length: 2 },
    });
  });

  test("a move uses PATCH, and a key that we do not know survives a PUT", async () => {
    const { text, writes, proxy, homebox } = await session();
    await text("items_add", { items: [drill] });
    await text("items_edit", { ids: ["Drill"], set: { parent: "Attic" } });
    expect(writes().at(-1)).toMatchObject({ method: "PATCH", body: { parentId: expect.any(String) } });
    const record = await named(homebox, "Drill");
    proxy.setRule(
      ({ method, path }) =>
        method === "GET" && path.endsWith(record.id) && { status: 200, body: { ...record, colour: "teal" } },
    );
    await text("items_edit", { ids: ["Drill"], set: { notes: "Oiled" } });
    expect(writes().at(-1)).toMatchObject({ method: "PUT", body: { colour: "teal", notes: "Oiled" } });
  });

  test("lending, returning and using up stock", async () => {
    const { text, call, homebox } = await session();
    await text("items_add", { items: [drill, { name: "Screws", quantity: 10.3 }] });
    await text("items_edit", { ids: ["Drill"], set: { lentTo: "Next door", dueBack: "2031-05-01" } });
    expect(await text("items_search", { where: "is:lent" })).toContain("lent to Next door, due 2031-05-01");
    await text("items_edit", { ids: ["Drill"], clear: ["lentTo"] });
    expect(fieldsOf(await named(homebox, "Drill"))).toEqual({ Volts: "18", Case: "true", Weight: "1.5" });
    expect(await text("items_edit", { ids: ["Screws"], adjustQuantity: -7.1, set: { minStock: 4 } })).toContain(
      "quantity: 10.3 → 3.2",
    );
    expect(await text("items_search", { where: "is:low" })).toContain("low: 3.2 of min 4");
    expect(await call("items_edit", { ids: ["Screws"], adjustQuantity: -4 })).toMatchObject(
      failure("cannot be taken away"),
    );
  });

  test("a cycle is refused, also one that the mirror has not seen yet", async () => {
    const { text, call, api, homebox, proxy } = await session();
    await text("items_add", { items: [{ name: "Crate" }, { name: "Tin", parent: "Crate" }, { name: "Bag" }] });
    expect(await call("items_edit", { ids: ["Crate"], set: { parent: "Tin" } })).toMatchObject(
      failure("inside itself"),
    );
    expect(await call("items_edit", { ids: ["Crate"], set: { parent: "Crate/New pocket" } })).toMatchObject(
      failure("inside itself"),
    );
    const bag = await named(homebox, "Bag");
    const tin = await named(homebox, "Tin");
    proxy.setRule(
      async ({ path }) =>
        void (path.endsWith(bag.id) && (await api("PATCH", `/entities/${tin.id}`, { parentId: bag.id }))),
    );
    expect(await call("items_edit", { ids: ["Bag"], set: { parent: tin.id } })).toMatchObject(failure("inside itself"));
    expect((await named(homebox, "Bag")).parent).toBeUndefined();
  });

  test("where previews; its token applies once, alone, and lapses when a thing changes", async () => {
    const { text, call, homebox, writes } = await session();
    await text("items_add", { items: ["A", "B"].map((name) => ({ name, parent: "Garage" })) });
    const count = writes().length;
    const preview = () => text("items_edit", { where: "in:Garage", set: { notes: "ours" }, addTags: ["Fresh"] });
    const stale = await preview();
    expect(stale).toContain("Can be undone for 90 days");
    await homebox.edit((await named(homebox, "A")).id, { notes: "theirs" });
    expect(await call("items_edit", { confirm: tokenIn(stale) })).toMatchObject(failure('lapsed: "A" changed'));
    expect(writes()).toHaveLength(count);
    const confirm = tokenIn(await preview());
    const replies = await Promise.all([call("items_edit", { confirm }), call("items_edit", { confirm })]);
    expect(replies.filter(({ isError }) => !isError)).toHaveLength(1);
    expect(await named(homebox, "B")).toMatchObject({ notes: "ours", tags: [{ name: "Fresh" }] });
  });

  test("more than the bulk limit is refused", async () => {
    const { text, call } = await session({}, { MAX_BULK_ACTION_ITEMS: "2" });
    for (const name of ["A", "B", "C"]) await text("items_add", { items: [{ name }] });
    expect(await call("items_edit", { where: "quantity:1", set: { insured: true } })).toMatchObject(
      failure("at most 2"),
    );
  });

  test("dates a day early are shifted only by a previewed change", async () => {
    const { text, confirmed, homebox } = await session();
    await text("items_add", { items: [drill] });
    expect(await text("items_shift_dates", { ids: ["Drill"], days: 1 })).toContain(
      "purchaseDate: 2024-02-29 → 2024-03-01",
    );
    expect((await named(homebox, "Drill")).purchaseDate).toBe("2024-02-29");
    await confirmed("items_shift_dates", { where: "has:bought", days: 1 });
    expect(await named(homebox, "Drill")).toMatchObject({
      purchaseDate: "2024-03-01",
      warrantyExpires: "2026-03-01",
      soldDate: "",
    });
  });

  test("after any edits, what was not named is unchanged, and undoing them all restores the first state", async () => {
    const { text, call, homebox, api } = await session();
    await text("items_add", { items: [drill, { name: "Case", parent: "Attic" }, { name: "Bit", parent: "Case" }] });
    const { id } = await named(homebox, "Drill");
    const box = await named(homebox, "Case");
    await api("POST", `/entities/${id}/attachments`, upload("manual.txt", "Read me"));
    await homebox.edit(box.id, {
      fields: ["x", "y"].map((textValue) => ({ name: "Twice", type: "text", textValue })),
    });
    const words = fc.string({ unit: "grapheme", minLength: 1, maxLength: 12 }).filter((word) => word.trim() !== "");
    const day = fc
      .date({ min: new Date("1990-01-01"), max: new Date("2040-01-01"), noInvalidDate: true })
      .map((date) => date.toISOString().slice(0, 10));
    const set = fc.record(
      {
        notes: words,
        serialNumber: words,
        soldTo: words,
        purchaseDate: day,
        purchasePrice: fc.nat(1e6).map((cents) => cents / 100),
        quantity: fc.constantFrom(0, 9),
        insured: fc.boolean(),
        archived: fc.boolean(),
        parent: fc.constantFrom("Garage", "Office", "Cellar/Rack"),
        fields: fc.tuple(
          fc.record({ name: fc.constantFrom("Volts", "Hue"), value: fc.oneof(words, fc.integer(), fc.boolean()) }),
        ),
      },
      { requiredKeys: [] },
    );
    const edit = fc.record({
      name: fc.constantFrom("Drill", "Case"),
      set,
      clear: fc.subarray(["description", "manufacturer", "warrantyExpires"]),
      addTags: fc.subarray(["General", "Brand new"]),
    });

    for (const edits of fc.sample(fc.array(edit, { minLength: 2, maxLength: 5 }), { seed: 7, numRuns: 8 })) {
      const first = await stateOf(homebox);
      const changes = [];
      let last = first;
      for (const { name, ...args } of edits) {
        const { text: reply } = await call("items_edit", { ids: [name], ...args });
        expect(reply).toMatch(/Change \w+|Nothing (was changed|to change)/);
        if (reply.includes("Change ")) changes.unshift(changeIn(reply));
        const now = await stateOf(homebox);
        const { fields: [field] = [], ...plain } = args.set;
        const unnamed = (thing) => ({ ...thing, fields: thing.fields.filter((held) => held.name !== field?.name) });
        const cleared = Object.fromEntries(args.clear.map((key) => [key, ""]));
        const tags = [...new Set([...last.things[name].tags, ...args.addTags])].sort();
        expect(unnamed(now.things[name])).toEqual(
          unnamed({
            ...last.things[name],
            ...plain,
            ...cleared,
            tags,
            parent: plain.parent?.split("/").at(-1) ?? last.things[name].parent,
          }),
        );
        expect(now.things.Bit).toEqual(first.things.Bit);
        last = now;
      }
      for (const change of changes) await text("changes_undo", { change });
      expect(await stateOf(homebox)).toEqual(first);
    }
  });
});

describe("maintenance", () => {
  const entriesOf = async (homebox) => (await stateOf(homebox)).things.Drill.maintenance;

  test("finishing a repeating task keeps its details and books the next, once", async () => {
    const { text, homebox, undo } = await session();
    await text("items_add", { items: [drill] });
    await text("maintenance_log", {
      id: "Drill",
      name: "Oil chuck",
      scheduledDate: "2026-08-01",
      cost: 4.5,
      repeatEvery: "6 months",
    });
    const before = await entriesOf(homebox);
    const finish = () => text("maintenance_log", { id: "Drill", name: "oil CHUCK", completedDate: "2026-08-31" });
    const reply = await finish();
    expect(await finish()).toContain("Nothing was changed");
    expect(await entriesOf(homebox)).toMatchObject([
      { name: "Oil chuck", completedDate: "", scheduledDate: "2027-02-28", description: "Repeats every 6 months" },
      { completedDate: "2026-08-31", scheduledDate: "2026-08-01", cost: "4.5" },
    ]);
    await undo(reply);
    expect(await entriesOf(homebox)).toEqual(before);
  });

  test("the same call twice at once books once", async () => {
    const { text, call, homebox } = await session();
    await text("items_add", { items: [drill] });
    await Promise.all(
      [1, 2].map(() =>
        call("maintenance_log", { id: "Drill", name: "Oil", completedDate: "2026-01-01", repeatEvery: "1 year" }),
      ),
    );
    expect(await entriesOf(homebox)).toHaveLength(2);
  });

  test("one call finishes and rebooks, and a near miss of an open task is suggested", async () => {
    const { text, call, homebox } = await session();
    await text("items_add", { items: [drill] });
    await text("maintenance_log", { id: "Drill", name: "Replace brushes", scheduledDate: "2026-01-01" });
    expect(await call("maintenance_log", { id: "Drill", name: "brushes", completedDate: "2026-02-01" })).toMatchObject(
      failure('"Replace brushes"'),
    );
    await text("maintenance_log", {
      id: "Drill",
      name: "Replace brushes",
      completedDate: "2026-02-01",
      scheduledDate: "2026-09-01",
    });
    expect(await entriesOf(homebox)).toMatchObject([
      { scheduledDate: "2026-09-01" },
      { completedDate: "2026-02-01", scheduledDate: "2026-01-01" },
    ]);
  });
});
