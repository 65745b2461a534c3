import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { edited, quantityBought, type Slots } from "../../src/changes/slots.ts";
import { allEntities, named, session, stateOf } from "../support/session.ts";

const fieldsOf = (record) => Object.fromEntries(record.fields.map(({ name, textValue }) => [name, textValue]));

describe("items", () => {
  test("gives each thing its own values over the shared ones, as one change", async () => {
    const { text, homebox, undo } = await session();
    await text("items_add", { items: ["Oar", "Sail", "Flare"].map((name) => ({ name, parent: "Boat", quantity: 4 })) });
    const before = await stateOf(homebox);
    const reply = await text("items_edit", {
      set: { purchaseFrom: "Chandler", fields: [{ name: "Deck", value: "fore" }] },
      addTags: ["Marine"],
      items: [
        { id: "Oar", set: { price: 30 }, parent: "Boat/Locker" },
        { id: "Sail", purchaseFrom: "Loft", fields: [{ name: "deck", value: "aft" }] },
        { id: "Flare", adjustQuantity: -1, expires: "2031-05" },
      ],
    });
    const { Oar, Sail, Flare } = (await stateOf(homebox)).things;
    expect(Oar).toMatchObject({ purchasePrice: 30, parent: "Locker", purchaseFrom: "Chandler", tags: ["Marine"] });
    expect([Sail.purchaseFrom, Sail.parent, fieldsOf(Sail)]).toEqual(["Loft", "Boat", { deck: "aft" }]);
    expect([Flare.quantity, fieldsOf(Flare)]).toEqual([3, { Deck: "fore", Expires: "2031-05" }]);
    await undo(reply);
    expect(await stateOf(homebox)).toEqual(before);
  });

  test("moves a thing out of a container that moves too, if it has a parent of its own", async () => {
    const { text, homebox } = await session();
    const inBag = ["Cap", "Pen"].map((name) => ({ name, parent: "Bag" }));
    await text("items_add", { items: [{ name: "Bag", parent: "Hold" }, ...inBag] });
    const items = [{ id: "Bag" }, { id: "Cap" }, { id: "Pen", parent: "Desk" }];
    await text("items_edit", { items, set: { parent: "Van" } });
    const { Bag, Cap, Pen } = (await stateOf(homebox)).things;
    expect([Bag.parent, Cap.parent, Pen.parent]).toEqual(["Van", "Bag", "Desk"]);
  });

  test("names every wrong entry, and changes nothing", async () => {
    const { text, call, writes } = await session();
    await text("items_add", { items: [{ name: "Oar" }, { name: "Sail" }] });
    const sent = writes().length;
    const items = [{ id: "Oar", notes: "a" }, { id: "Mast", notes: "b" }, { id: "Oar", notes: "c" }, { id: "Sail" }];
    expect((await call("items_edit", { items })).text).toMatch(
      /\[1\].*"Mast".*\n.*\[2\].*twice.*\n.*\[3\]: Nothing to/,
    );
    expect((await call("items_edit", { items, ids: ["Oar"] })).text).toContain("leave out ids");
    expect((await call("items_edit", { items: [{ id: "Oar", take: 1 }] })).text).toContain("a call of its own");
    expect(writes()).toHaveLength(sent);
  });
});

describe("replace", () => {
  test("reaches all that hold the text, sold ones too, and says which differ in case", async () => {
    const { text, homebox, undo } = await session();
    await text("items_add", {
      items: [{ name: "Box 1" }, { name: "Box of Box lids", soldTo: "Al" }, { name: "Xbox" }],
    });
    const before = await stateOf(homebox);
    const preview = await text("items_edit", { replace: { key: "name", from: "Box", to: "Crate $&" } });
    expect(preview).toContain('case or accents differ (1): "Xbox"');
    const reply = await text("items_edit", { confirm: /confirm="(\w+)"/.exec(preview)?.[1] });
    const names = Object.keys((await stateOf(homebox)).things);
    expect(names).toEqual(expect.arrayContaining(["Crate $& 1", "Crate $& of Crate $& lids", "Xbox"]));
    await undo(reply);
    expect(await stateOf(homebox)).toEqual(before);
  });

  test("shows a change at the end of a long text", async () => {
    const { text } = await session();
    await text("items_add", { items: [{ name: "Keys", notes: `${"Front door. ".repeat(20)}Held by Jones` }] });
    const reply = await text("items_edit", { ids: ["Keys"], replace: { key: "notes", from: "Jones", to: "Patel" } });
    expect(reply).toMatch(/notes: "….*Held by Jones" → "….*Held by Patel"/);
  });

  test("takes text out of a custom field, and refuses what cannot be meant", async () => {
    const { text, call, homebox } = await session();
    await text("items_add", { items: [{ name: "Rope", fields: [{ name: "Length", value: "approx. 12 m" }] }] });
    await text("items_edit", { ids: ["Rope"], replace: { key: "field.Length", from: "approx." } });
    expect(fieldsOf(await named(homebox, "Rope"))).toEqual({ Length: "12 m" });
    for (const [replace, complaint] of [
      [{ key: "name", from: "Rope" }, "name cannot be empty"],
      [{ key: "name", from: "Chain", to: "x" }, 'None has "Chain"'],
      [{ key: "tag", from: "a", to: "b" }, "tags_merge"],
      [{ key: "price", from: "1", to: "2" }, "Use set"],
      [{ key: "name", to: "x" }, "needs key and from"],
    ] as const) {
      expect(await call("items_edit", { ids: ["Rope"], replace })).toMatchObject({
        isError: true,
        text: expect.stringContaining(complaint),
      });
    }
  });
});

describe("Quantity bought", () => {
  test("keeps what was paid as stock is used, bought again and merged", async () => {
    const { text, homebox, undo, confirmed } = await session();
    const wine = { quantity: 6, purchasePrice: 10 };
    await text("items_add", {
      items: [
        { name: "Rioja", ...wine },
        { name: "Red", ...wine },
        { name: "Cork", quantity: 6 },
      ],
    });
    const bought = async (name) => fieldsOf(await named(homebox, name))["Quantity bought"];
    const first = await text("items_edit", { ids: ["Rioja", "Cork"], adjustQuantity: -2 });
    expect([await bought("Rioja"), await bought("Cork")]).toEqual(["6", undefined]);
    await text("items_edit", { ids: ["Rioja"], adjustQuantity: -1 });
    await undo(first);
    expect(await bought("Rioja")).toBe("6");
    await text("items_edit", { ids: ["Rioja", "Red"], adjustQuantity: 3 });
    expect([await bought("Rioja"), await bought("Red")]).toEqual(["9", undefined]);
    await confirmed("items_merge", { keep: "Red", duplicate: "Rioja", addQuantities: true });
    expect([(await named(homebox, "Red")).quantity, await bought("Red")]).toEqual([15, "18"]);
  });

  test("is the first quantity plus every rise, whatever the order", () => {
    const property = fc.property(fc.array(fc.integer({ min: -5, max: 5 }), { maxLength: 20 }), (steps) => {
      let slots: Slots = { name: "Wine", quantity: 100, purchasePrice: 3 };
      for (const adjustQuantity of steps) slots = edited(slots, { adjustQuantity });
      expect(quantityBought(slots)).toBe(steps.reduce((sum, by) => sum + Math.max(by, 0), 100));
    });
    fc.assert(property, { seed: 16 });
  });
});

describe("part of a stack", () => {
  test("of two takes at once that exceed it, the second leaves nothing behind", async () => {
    const { text, call, homebox } = await session();
    await text("items_add", { items: [{ name: "Chair", quantity: 6 }] });
    const ids = [(await named(homebox, "Chair")).id];
    const replies = await Promise.all(
      ["Al", "Bo"].map((lentTo) => call("items_edit", { ids, take: 4, set: { lentTo } })),
    );
    expect(replies.map(({ isError }) => isError).sort()).toEqual([false, true]);
    const chairs = (await allEntities(homebox)).filter(({ name }) => name === "Chair");
    expect(chairs.map(({ quantity }) => quantity).sort()).toEqual([2, 4]);
  });

  test("cannot be sold or lost by lowering the quantity", async () => {
    const { text, call } = await session();
    await text("items_add", { items: [{ name: "Chair", quantity: 6 }] });
    expect((await call("items_update", { id: "Chair", quantity: 2, soldTo: "Al" })).text).toContain(
      "items_edit take=2",
    );
    expect((await call("items_edit", { ids: ["Chair"], set: { quantity: 2, lost: "stolen" } })).text).toContain(
      "take=2",
    );
  });
});

describe("values as people give them", () => {
  test("a month becomes its first day, and the reply says so", async () => {
    const { text, homebox } = await session();
    const reply = await text("items_add", {
      items: [{ name: "Saw", purchaseDate: "March 2024", warrantyExpires: "1 year" }],
    });
    expect(reply).toContain('"March 2024" became 2024-03-01');
    expect(await named(homebox, "Saw")).toMatchObject({ purchaseDate: "2024-03-01", warrantyExpires: "2025-03-01" });
  });

  test('"/" is the top level, and any name can be a place', async () => {
    const { text, homebox } = await session();
    await text("items_add", {
      items: [
        { name: "Saw", parent: "Barn/Rack" },
        { name: "Awl", parent: "new: arrivals" },
      ],
    });
    await text("items_edit", { ids: ["Rack"], set: { parent: "/" } });
    const { Rack, Awl } = (await stateOf(homebox)).things;
    expect([Rack.parent, Awl.parent]).toEqual([undefined, "new: arrivals"]);
  });

  test("a new tag path nests, but a short pair is one name", async () => {
    const { text, homebox } = await session();
    await text("items_add", { items: [{ name: "Saw", tags: ["Gear/Power tools/Saws", "Gear/Hand", "A/V cables"] }] });
    const parents = Object.fromEntries((await stateOf(homebox)).tags.map((tag) => [tag[0], tag[3]]));
    expect(parents).toMatchObject({
      "Power tools": "Gear",
      Saws: "Power tools",
      Hand: "Gear",
      "A/V cables": undefined,
    });
  });

  test("an item with no place is said to be missing from the tree", async () => {
    const { text } = await session();
    const items = [{ name: "Saw" }, { name: "Barn", isPlace: true }, { name: "Awl", parent: "Barn" }];
    expect(await text("items_add", { items })).toContain("missing from Homebox's tree of locations: Saw.");
  });
});
