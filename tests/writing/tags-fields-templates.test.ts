import { describe, expect, test } from "vitest";
import { named, session, stateOf } from "../support/session.ts";

const fieldsOf = (record) => Object.fromEntries(record.fields.map(({ name, textValue }) => [name, textValue]));
const textFields = (values) => Object.entries(values).map(([name, textValue]) => ({ name, type: "text", textValue }));

describe("tags_merge", () => {
  test("reaches sold and archived things, child tags and templates, and is undone whole", async () => {
    const { text, api, json, homebox, confirmed, undo } = await session();
    await api("POST", "/tags", { name: "Werkzeug", color: "#ff0000", description: "Useful life 8 years" });
    const items = [
      { name: "Saw", tags: ["Werkzeug", "Gear"], soldTo: "Al" },
      { name: "Awl", tags: ["Werkzeug/Hand"], archived: true },
      { name: "Axe", tags: ["Gear/Hand", "Werkzeug/Sharp"] },
    ];
    await text("items_add", { items });
    await text("templates_create", { name: "Tool", defaultTagIds: ["Werkzeug"] });
    const templateTags = async () => (await json("templates_get", { id: "tool" })).defaultTags.map(({ name }) => name);
    const before = await stateOf(homebox);

    const reply = await confirmed("tags_merge", { keep: "Gear", duplicate: "Werkzeug" });
    const { things, tags } = await stateOf(homebox);
    expect([things.Saw.tags, things.Awl.tags, things.Axe.tags]).toEqual([["Gear"], ["Hand"], ["Hand", "Sharp"]]);
    expect(tags.filter(([name]) => /Gear|Hand|Sharp|Werkzeug/.test(name))).toEqual([
      ["Gear", "#ff0000", "Useful life 8 years", undefined],
      ["Hand", "", "", "Gear"],
      ["Sharp", "", "", "Gear"],
    ]);
    expect(await templateTags()).toEqual(["Gear"]);
    await undo(reply);
    expect(await stateOf(homebox)).toEqual(before);
    expect(await templateTags()).toEqual(["Werkzeug"]);
  });

  test("joins two of one name, and a tag with its own child", async () => {
    const { text, api, homebox, confirmed, undo } = await session();
    const keep = (await api("POST", "/tags", { name: "Gear" })).id;
    const duplicate = (await api("POST", "/tags", { name: "Gear" })).id;
    await api("POST", "/tags", { name: "Kit", parentId: duplicate });
    await text("items_add", { items: [{ name: "Saw", tags: [duplicate] }] });
    const before = await stateOf(homebox);
    await undo(await confirmed("tags_merge", { keep, duplicate }));
    expect(await stateOf(homebox)).toEqual(before);
    const { parentId } = (await api("GET", "/tags")).find(({ name }) => name === "Kit");
    const reply = await confirmed("tags_merge", { keep: "Kit", duplicate: parentId });
    expect((await stateOf(homebox)).things.Saw.tags).toEqual(["Kit"]);
    await undo(reply);
    expect(await stateOf(homebox)).toEqual(before);
  });
});

describe("an undo makes no twins", () => {
  test.each(["tags", "entity_types", "templates"])("of deleted %s", async (group) => {
    const { text, json, confirmed, undo } = await session();
    await text(`${group}_create`, { name: "Gear" });
    const deleted = await confirmed(`${group}_delete`, { id: "Gear" });
    await text(`${group}_create`, { name: "gear" });
    expect(await undo(deleted)).toContain('it is now "Gear (restored)"');
    expect(JSON.stringify(await json(`${group}_list`))).not.toContain('"Gear"');
  });

  test("of a renamed tag", async () => {
    const { text, undo } = await session();
    await text("tags_create", { name: "Gear" });
    const renamed = await text("tags_update", { id: "Gear", name: "Kit" });
    await text("tags_create", { name: "Gear" });
    expect(await undo(renamed)).toContain('because there is a tag "Gear" now');
  });
});

describe("fields_rename", () => {
  const field = (name, value) => ({ name, value });

  test("reaches every thing and template, keeps types, and is undone whole", async () => {
    const { text, json, homebox, confirmed, undo } = await session();
    const items = [
      { name: "Saw", soldTo: "Al", fields: [{ name: "Colour", value: 7, type: "number" }] },
      { name: "Awl", archived: true, fields: [field("colour", "red"), field("Color", "red")] },
    ];
    await text("items_add", { items });
    await text("templates_create", { name: "Tool", fields: textFields({ Colour: "grey", Size: "" }) });
    const before = await stateOf(homebox);
    const reply = await confirmed("fields_rename", { from: "Colour", to: "Color" });
    const { Saw, Awl } = (await stateOf(homebox)).things;
    expect(Saw.fields).toMatchObject([{ name: "Color", type: "number", numberValue: 7 }]);
    expect(fieldsOf(Awl)).toEqual({ Color: "red" });
    expect(fieldsOf(await json("templates_get", { id: "Tool" }))).toMatchObject({ Color: "grey" });
    await undo(reply);
    expect(await stateOf(homebox)).toEqual(before);
    await confirmed("fields_rename", { from: "colour", to: "COLOUR" });
    expect(fieldsOf(await named(homebox, "Saw"))).toEqual({ COLOUR: "7" });
  });

  test("refuses to lose a value, and a field that nothing has", async () => {
    const { text, call } = await session();
    await text("items_add", { items: [{ name: "Awl", fields: [field("Colour", "red"), field("Color", "blue")] }] });
    expect((await call("fields_rename", { from: "Colour", to: "Color" })).text).toMatch(/Awl.*"red".*"blue"/);
    expect((await call("fields_rename", { from: "Colur", to: "Hue" })).text).toContain("Did you mean");
  });
});

test("a template fills in what is not given, by its name or through a type", async () => {
  const { text, call, homebox } = await session();
  await text("items_add", { items: [{ name: "Cellar", isPlace: true }] });
  await text("tags_create", { name: "Drink" });
  await text("templates_create", {
    name: "Bottle",
    defaultQuantity: 6,
    defaultManufacturer: "Muga",
    defaultLocationId: "Cellar",
    defaultTagIds: ["Drink"],
    fields: textFields({ Vintage: "", Size: "75 cl" }),
  });
  await text("entity_types_create", { name: "Wine", defaultTemplateId: "Bottle" });
  const rioja = { name: "Rioja", quantity: 2, tags: ["Spain"], fields: [{ name: "vintage", value: "2019" }] };
  expect(await text("items_add", { template: "bottle", items: [rioja] })).toContain('from the template "Bottle"');
  await text("items_add", { items: [{ name: "Cava", type: "Wine" }, { name: "Saw" }] });
  const { Rioja, Cava, Saw } = (await stateOf(homebox)).things;
  expect(Rioja).toMatchObject({ quantity: 2, manufacturer: "Muga", parent: "Cellar", tags: ["Drink", "Spain"] });
  expect(fieldsOf(Rioja)).toEqual({ Vintage: "2019", Size: "75 cl" });
  expect([Cava.quantity, Cava.entityType, fieldsOf(Cava)]).toEqual([6, "Wine", { Vintage: "", Size: "75 cl" }]);
  expect(Saw.manufacturer).toBe("");
  expect((await call("items_add", { template: "Botle", items: [{ name: "x" }] })).text).toContain('mean "Bottle"');
});
