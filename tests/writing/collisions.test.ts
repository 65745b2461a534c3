import { describe, expect, test } from "vitest";
import { allEntities, named, session } from "../support/session.ts";

const failure = (cause: string) => ({ isError: true, text: expect.stringContaining(cause) });

describe("a name that is taken", () => {
  test("is refused for a tag, naming the way to merge", async () => {
    const { call, api, writes } = await session();
    const tags = await api("GET", "/tags");
    const [keep, duplicate] = ["General", "Important"].map((wanted) => tags.find(({ name }) => name === wanted).id);
    expect(await call("tags_update", { id: "Important", name: " general" })).toMatchObject(
      failure(`tags_merge with keep="${keep}" and duplicate="${duplicate}"`),
    );
    expect(await call("tags_create", { name: "GENERAL" })).toMatchObject(failure(`tag "General" already (${keep})`));
    expect(writes()).toEqual([]);
  });

  test("is free under another parent, but the tag cannot then move beside its namesake", async () => {
    const { text, call } = await session();
    await text("tags_create", { name: "General", parentId: "Important" });
    expect(await call("tags_update", { id: "Important/General", parentId: null })).toMatchObject(failure("tags_merge"));
  });

  test("does not stop a change of case, or an edit to twins that Homebox holds already", async () => {
    const { json, api } = await session();
    expect(await json("tags_update", { id: "Important", name: "IMPORTANT" })).toMatchObject({ name: "IMPORTANT" });
    const { id } = await api("POST", "/tags", { name: "General" });
    expect(await json("tags_update", { id, name: "General", color: "#ff0000" })).toMatchObject({ color: "#ff0000" });
  });

  test.each([
    ["tags", "/tags"],
    ["entity_types", "/entity-types"],
    ["templates", "/templates"],
  ])("goes to only one of two %s calls at once", async (group, path) => {
    const { call, json, api } = await session();
    const { id } = await json(`${group}_create`, { name: "Spare" });
    const replies = await Promise.all([
      call(`${group}_create`, { name: "Gadget" }),
      call(`${group}_create`, { name: "Gadget" }),
      call(`${group}_update`, { id, name: "Gadget" }),
    ]);
    expect(replies.filter(({ text }) => text.includes('"Gadget" already'))).toHaveLength(2);
    expect((await api("GET", path)).filter(({ name }) => name === "Gadget")).toHaveLength(1);
  });
});

describe("another collection's name", () => {
  async function withCabin() {
    const opened = await session();
    await opened.text("items_add", { items: [{ name: "Kettle", parent: "Kitchen" }] });
    await opened.api("POST", "/groups", { name: "Cabin" });
    return opened;
  }

  test.each([
    ["items_edit", { ids: ["Kettle"], set: { parent: "Cabin/Kitchen" } }],
    ["items_edit", { where: "name:Kettle", set: { parent: "cabin" } }],
    ["items_add", { items: [{ name: "Axe", parent: "Cabin > Shed" }] }],
    ["items_remove", { ids: ["Kitchen"], moveContentsTo: "Cabin" }],
  ])("is not made a place by %s %j", async (tool, args) => {
    const { call, homebox } = await withCabin();
    const before = await allEntities(homebox);
    expect(await call(tool, args)).toMatchObject(failure('"Cabin" is another collection'));
    expect(await allEntities(homebox)).toEqual(before);
  });

  test("can be a place that is made on purpose", async () => {
    const { text, homebox } = await withCabin();
    await text("items_add", { items: [{ name: "Cabin", isPlace: true }] });
    await text("items_edit", { ids: ["Kettle"], set: { parent: "Cabin/Porch" } });
    expect((await named(homebox, "Porch")).parent.name).toBe("Cabin");
  });
});

describe("after a move in Homebox that raised no event, a ring is refused", () => {
  /** The mirror last saw the alcove at the top level. It is now in the bag, which is in the trunk. */
  async function withHiddenMove() {
    const opened = await session();
    const { text, proxy, homebox } = opened;
    await text("items_add", {
      items: [
        { name: "Trunk", parent: "Garage" },
        { name: "Bag", parent: "Trunk" },
        { name: "Alcove", isPlace: true },
      ],
    });
    const hide = async () => {
      await text("items_search", { where: "in:Garage" });
      proxy.muteWebSocket();
      await homebox.edit((await named(homebox, "Alcove")).id, { parentId: (await named(homebox, "Bag")).id });
    };
    return { ...opened, hide };
  }

  test.each([
    ["items_edit", { ids: ["Trunk"], set: { parent: "Alcove" } }],
    ["items_update", { id: "Trunk", parentId: "Alcove" }],
    ["items_patch", { id: "Trunk", parentId: "Alcove" }],
    ["locations_update", { id: "Garage", parentId: "Alcove" }],
  ])("by %s", async (tool, args) => {
    const { call, homebox, hide } = await withHiddenMove();
    await hide();
    expect(await call(tool, args)).toMatchObject(failure("inside itself"));
    expect((await named(homebox, "Trunk")).parent.name).toBe("Garage");
  });

  test("by an undo", async () => {
    const { text, undo, homebox, hide } = await withHiddenMove();
    await text("items_edit", { ids: ["Trunk"], set: { parent: "Alcove" } });
    const reply = await text("items_edit", { ids: ["Trunk"], set: { parent: "Garage" } });
    await hide();
    expect(await undo(reply)).toContain("inside itself");
    expect((await named(homebox, "Trunk")).parent.name).toBe("Garage");
  });

  test("by two moves of one change that are each harmless alone", async () => {
    const { text, undo, proxy, homebox } = await session();
    await text("items_add", {
      items: [
        { name: "Trunk", parent: "Attic" },
        { name: "Bag", parent: "Basement" },
      ],
    });
    const reply = await text("items_edit", { ids: ["Trunk", "Bag"], set: { parent: "Garage" } });
    await text("items_search", { where: "in:Garage" });
    proxy.muteWebSocket();
    await homebox.edit((await named(homebox, "Attic")).id, { parentId: (await named(homebox, "Bag")).id });
    await homebox.edit((await named(homebox, "Basement")).id, { parentId: (await named(homebox, "Trunk")).id });
    expect(await undo(reply)).toContain("inside itself");
  });
});
