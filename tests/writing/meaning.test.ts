import { describe, expect, test } from "vitest";
import { addDays, localDay } from "../../src/base/dates.ts";
import { upload } from "../support/homebox.ts";
import { allEntities, changeIn, named, session, stateOf, tokenIn } from "../support/session.ts";
import { eventually } from "../support/waiting.ts";

const failure = (cause: string) => ({ isError: true, text: expect.stringContaining(cause) });
const inDays = (days: number) => addDays(localDay(), days);

describe("moving things together with their container", () => {
  const items = [
    { name: "Bag", parent: "Shelf" },
    { name: "Pouch", parent: "Bag", isPlace: true },
    { name: "Pen", parent: "Pouch" },
    { name: "Map", parent: "Bag" },
    { name: "Lamp", parent: "Shelf" },
    { name: "Crate", parent: "Shelf" },
  ];
  const homes = async (homebox) => {
    const { things } = await stateOf(homebox);
    return ["Bag", "Pen", "Map", "Lamp", "Crate"].map((name) => things[name].parent);
  };

  test("a filter leaves a bag packed, and may match the destination too", async () => {
    const { text, homebox, undo } = await session();
    await text("items_add", { items });
    const before = await stateOf(homebox);
    const preview = await text("items_edit", { where: "in:Shelf", set: { parent: "Crate" } });
    expect(preview).toContain("Left inside a container that is selected too: 2 things.");
    const reply = await text("items_edit", { confirm: tokenIn(preview) });
    expect(await homes(homebox)).toEqual(["Crate", "Pouch", "Bag", "Crate", "Shelf"]);
    await undo(reply);
    expect(await stateOf(homebox)).toEqual(before);
  });

  test("by ids too, and the contents get the rest of the edit", async () => {
    const { text, homebox } = await session();
    await text("items_add", { items });
    await text("items_edit", { ids: ["Map", "Bag"], set: { parent: "Crate", insured: true } });
    expect(await named(homebox, "Map")).toMatchObject({ insured: true, parent: { name: "Bag" } });
    await text("items_edit", { ids: ["Pen", "Bag"], clear: ["parent"] });
    expect(await homes(homebox)).toEqual([undefined, "Pouch", "Bag", "Shelf", "Shelf"]);
  });
});

describe("logging work beside an open task", () => {
  async function withTask(task: object) {
    const opened = await session();
    await opened.text("items_add", { items: [{ name: "Boiler" }] });
    const log = (args: object) => opened.text("maintenance_log", { id: "Boiler", name: "Service", ...args });
    await log(task);
    const { id } = await named(opened.homebox, "Boiler");
    const entries = async () => {
      const all = await opened.api("GET", `/entities/${id}/maintenance?status=both`);
      const done = all.map((entry) => entry.completedDate).filter(Boolean);
      return { done: done.sort(), open: all.filter((entry) => !entry.completedDate).map((e) => e.scheduledDate) };
    };
    return { log, entries };
  }

  test.each([
    ["years ago", { scheduledDate: inDays(150) }, "2023-05-01"],
    ["years ago, and it repeats", { scheduledDate: inDays(150), repeatEvery: "1 year" }, "2023-05-01"],
    ["long before an overdue day", { scheduledDate: inDays(-10) }, inDays(-400)],
    ["a whole period before it is due", { scheduledDate: inDays(3), repeatEvery: "1 week" }, inDays(-4)],
  ])("work done %s is history", async (_, task, completedDate) => {
    const { log, entries } = await withTask(task);
    expect(await log({ completedDate })).toContain("stays open");
    expect(await entries()).toEqual({ done: [completedDate], open: [task.scheduledDate] });
  });

  test.each([
    ["early, today", inDays(150), inDays(0)],
    ["early, last week", inDays(150), inDays(-7)],
    ["about on time, long ago", "2023-06-01", "2023-05-20"],
    ["late", "2023-06-01", "2024-01-01"],
  ])("work done %s finishes it", async (_, scheduledDate, completedDate) => {
    const { log, entries } = await withTask({ scheduledDate });
    await log({ completedDate });
    expect(await entries()).toEqual({ done: [completedDate], open: [] });
  });

  test("work before the last that is logged is history, and a next date given with it moves the open task", async () => {
    const { log, entries } = await withTask({ completedDate: inDays(-2), scheduledDate: inDays(20) });
    await log({ completedDate: inDays(-9), scheduledDate: inDays(30) });
    expect(await entries()).toEqual({ done: [inDays(-9), inDays(-2)], open: [inDays(30)] });
  });
});

describe("appending to notes", () => {
  test("adds a line to what Homebox holds now, from beside set or inside it, and is undone", async () => {
    const { text, call, homebox, undo } = await session();
    await text("items_add", { items: [{ name: "Saw" }] });
    await text("items_edit", { ids: ["Saw"], appendNotes: "Blunt" });
    const { id, notes } = await named(homebox, "Saw");
    await homebox.edit(id, { notes: `${notes}, rusty` });
    const reply = await text("items_edit", { ids: ["Saw"], set: { appendNotes: "Sharpened" } });
    expect((await named(homebox, "Saw")).notes).toBe("Blunt, rusty\nSharpened");
    expect(await call("items_edit", { ids: ["Saw"], appendNotes: "x".repeat(990) })).toMatchObject(failure("too long"));
    await undo(reply);
    expect((await named(homebox, "Saw")).notes).toBe("Blunt, rusty");
  });

  test("each thing of a bulk edit keeps its own", async () => {
    const { text, confirmed, homebox } = await session();
    await text("items_add", { items: ["A", "B"].map((name) => ({ name, notes: name, parent: "Shed" })) });
    await confirmed("items_edit", { where: "in:Shed", appendNotes: "Oiled" });
    expect((await stateOf(homebox)).things).toMatchObject({ A: { notes: "A\nOiled" }, B: { notes: "B\nOiled" } });
  });

  test("no hint leads from adding or removing to replacing", async () => {
    const { call } = await session();
    const keys = "addNotes add_note notesAppend appendDescription addTags removeTags adjustQuantity extraFields";
    for (const key of keys.split(" ")) {
      for (const [tool, args] of [
        ["items_edit", { ids: ["x"], set: { [key]: "1" } }],
        ["items_update", { id: "x", [key]: "1" }],
      ] as const) {
        const { text } = await call(tool, args);
        expect(text).toContain("Unknown argument");
        expect(text).not.toMatch(/Did you mean.*"(notes|soldNotes|description|tags|tagIds|quantity|fields)"/);
      }
    }
  });
});

describe("taking part of a stack", () => {
  const chairs = {
    name: "Chair",
    parent: "Hall",
    quantity: 16,
    tags: ["Seating"],
    modelNumber: "C-1",
    serialNumber: "S77",
    purchasePrice: 20,
    purchaseDate: "2024-03-01",
    notes: "Oak",
    minStock: 2,
    fields: [
      { name: "Colour", value: "Red" },
      { name: "Quantity bought", value: "20" },
    ],
  };
  async function withChairs() {
    const opened = await session();
    await opened.text("items_add", { items: [chairs, { name: "Loft", isPlace: true }] });
    const { id } = await named(opened.homebox, "Chair");
    const records = async () => {
      const rows = (await allEntities(opened.homebox)).filter((row) => row.name === "Chair" && row.id !== id);
      return Promise.all([{ id }, ...rows].map((row) => opened.api("GET", `/entities/${row.id}`)));
    };
    return { ...opened, id, records };
  }
  const fieldsOf = ({ fields }) =>
    Object.fromEntries(fields.map((field) => [field.name, String(field[`${field.type}Value`])]));

  test("those sold get a record with the shared facts and files, and one undo joins them again", async () => {
    const { text, api, homebox, id, records, undo } = await withChairs();
    for (const type of ["photo", "receipt", "manual"]) {
      // A busy Homebox drops an upload, and answers as if it had not.
      await eventually(async () => {
        const { attachments } = await api("POST", `/entities/${id}/attachments`, upload(`${type}.txt`, type, { type }));
        expect(attachments.map((file) => file.type)).toContain(type);
      });
    }
    await text("maintenance_log", { id, name: "Wax", scheduledDate: "2040-01-01" });
    const before = await stateOf(homebox);
    const set = { soldTo: "Neighbour", soldPrice: 5 };
    const reply = await text("items_edit", { ids: [id], take: 4, set, appendNotes: "Collected" });

    expect(reply).toMatch(/For the 4 taken, .*soldTo: \(none\) → "Neighbour"/);
    const [left, taken] = await records();
    expect(left).toMatchObject({ quantity: 12, soldTo: "", serialNumber: "S77", notes: "Oak" });
    expect(left.assetId).toBe(before.things.Chair.assetId);
    expect(left.attachments).toHaveLength(3);
    expect(fieldsOf(left)).toEqual({ Colour: "Red", "Quantity bought": "16", "Min stock": "2" });
    expect(taken).toMatchObject({
      ...set,
      quantity: 4,
      serialNumber: "",
      modelNumber: "C-1",
      purchasePrice: 20,
      purchaseDate: "2024-03-01",
      notes: "Oak\nCollected",
      parent: { name: "Hall" },
      tags: [{ name: "Seating" }],
    });
    expect([left.assetId, ""]).not.toContain(taken.assetId);
    expect(fieldsOf(taken)).toEqual({ Colour: "Red", "Split from": left.assetId });
    expect(taken.attachments.map(({ type }) => type).sort()).toEqual(["photo", "receipt"]);
    expect(await api("GET", `/entities/${taken.id}/maintenance?status=both`)).toEqual([]);
    await undo(reply);
    expect(await stateOf(homebox)).toEqual(before);
  });

  test("the parts are no duplicates of the stack or of each other", async () => {
    const { text, confirmed, id, records } = await withChairs();
    await text("items_edit", { ids: [id], take: 2, set: { lentTo: "Club" } });
    await confirmed("items_edit", { where: `id:${id}`, take: 3, set: { parent: "Loft" } });
    expect((await records()).map(({ quantity }) => quantity).sort()).toEqual([11, 2, 3]);
    expect(await text("reporting_audit", {})).not.toMatch(/same (model|name)/);
    await text("items_add", { items: [{ name: "Chair", modelNumber: "C-1" }] });
    expect(await text("reporting_audit", {})).toMatch(/same model/);
  });

  test("an undo puts them back onto a stack that has changed since", async () => {
    const { text, id, records, undo } = await withChairs();
    const first = await text("items_edit", { ids: [id], set: { take: 4, soldTo: "Club" } });
    const second = await text("items_edit", { ids: [id], take: 2, set: { parent: "Loft" } });
    await undo(first);
    expect((await records()).map(({ quantity }) => quantity)).toEqual([14, 2]);
    await undo(second);
    const [stack, other] = await records();
    expect([stack.quantity, fieldsOf(stack)["Quantity bought"], other]).toEqual([16, "20", undefined]);
  });

  test("an undo never counts them twice when their own record has changed since", async () => {
    const { text, call, id, records, undo } = await withChairs();
    const reply = await text("items_edit", { ids: [id], take: 4, set: { lentTo: "Club" } });
    const later = await text("items_edit", { ids: [(await records())[1].id], appendNotes: "Scratched" });
    expect(await call("changes_undo", { change: changeIn(reply) })).toMatchObject(failure("items_merge keep="));
    expect((await records()).map(({ quantity }) => quantity)).toEqual([12, 4]);
    await undo(later);
    await undo(reply);
    expect((await records()).map(({ quantity }) => quantity)).toEqual([16]);
  });

  test("taking all is a plain edit", async () => {
    const { text, id, records } = await withChairs();
    await text("items_edit", { ids: [id], take: 16, set: { parent: "Loft" } });
    expect(await records()).toMatchObject([{ quantity: 16, parent: { name: "Loft" } }]);
  });

  test("what cannot be meant is refused, and a lower quantity beside a sale or loan points to take", async () => {
    const { call, homebox, id } = await withChairs();
    const before = await stateOf(homebox);
    for (const [args, cause] of [
      [{ take: 17 }, "is 16, so 17 cannot be taken"],
      [{ take: 0 }, "more than 0"],
      [{ take: 2, adjustQuantity: -2 }, "leave out quantity"],
      [{ take: 1, ids: [id, "Loft"] }, "one thing, not 2"],
      [{ take: 1, ids: ["Hall"] }, "no contents"],
      [{ set: { soldTo: "Club", quantity: 4 } }, "take=4"],
      [{ set: { lentTo: "Club", quantity: 4 } }, "take=4"],
      [{ set: { archived: true, quantity: 4 } }, "take=4"],
      [{ set: { soldPrice: 5 }, adjustQuantity: -3 }, "take=3"],
    ] as const) {
      expect(await call("items_edit", { ids: [id], ...args })).toMatchObject(failure(cause));
    }
    expect(await stateOf(homebox)).toEqual(before);
  });
});

test("a code in a custom field is matched as it is written, and an amount as a number", async () => {
  const { text } = await session();
  const codes = ["8944500102198304826", "8944500102198304834", "1.10", "1.1", "007", "7", "2027", "2027-05-01"];
  const items = codes.map((value, at) => ({ name: `Sim${at}`, fields: [{ name: "Code", value }] }));
  await text("items_add", { items });
  const found = async (value: string) => {
    const reply = await text("items_search", { where: `field.Code:${value}` });
    return codes.filter((_, at) => reply.includes(`Sim${at}`));
  };
  for (const code of codes) expect(await found(`="${code}"`)).toEqual([code]);
  for (const code of codes.slice(0, 6)) {
    expect(await found(`"${code}"`)).toEqual([code]);
    expect(await found(`=${code}`)).toEqual([code]);
  }
  for (const code of ["8944500102198304826", "007"]) expect(await found(code)).toEqual([code]);
  expect(await found("1.1")).toEqual(["1.10", "1.1"]);
  expect(await found("2..8")).toEqual(["007", "7"]);
});

test("an overlong list in a write is refused before anything is sent", async () => {
  const { text, call, writes } = await session();
  await text("items_add", { items: [{ name: "Saw" }] });
  const sent = writes().length;
  const names = Array.from({ length: 8000 }, (_, n) => `n${n}`);
  const fields = names.map((name) => ({ name, value: "x" }));
  const rawFields = names.map((name) => ({ name, type: "text", textValue: "x" }));
  for (const [tool, args] of [
    ["items_add", { items: [{ name: "Axe", fields }] }],
    ["items_add", { items: [{ name: "Axe", tags: names }] }],
    ["items_edit", { ids: ["Saw"], set: { fields } }],
    ...["addTags", "removeTags", "clear"].map((key) => ["items_edit", { ids: ["Saw"], [key]: names }] as const),
    ["items_update", { id: "Saw", fields: rawFields }],
    ["items_update", { id: "Saw", tagIds: names }],
    ["templates_create", { name: "Form", fields: rawFields }],
    ["items_import", { csv: "Name\nAxe", mapping: names.map((column) => ({ column, field: "ignore" })) }],
  ] as const) {
    expect(await call(tool, args), tool).toMatchObject(failure("has 8000 entries: the limit is"));
  }
  expect(writes()).toHaveLength(sent);
});
