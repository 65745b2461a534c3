import fc from "fast-check";
import { expect, test } from "vitest";
import { parseJson, toJson } from "../../src/homebox/json.ts";
import { named, session } from "../support/session.ts";

async function withLamp(fields: object[]) {
  const opened = await session();
  const { id } = await opened.api("POST", "/entities", { name: "Lamp", quantity: 1 });
  await opened.homebox.edit(id, { fields });
  const held = async () =>
    Object.fromEntries((await named(opened.homebox, "Lamp")).fields.map((field) => [field.name, field]));
  const set = (values: object) =>
    opened.text("items_edit", {
      ids: ["Lamp"],
      set: { fields: Object.entries(values).map(([name, value]) => ({ name, value })) },
    });
  const isFound = async (where: string) => (await opened.text("items_search", { where })).includes("Lamp");
  return { ...opened, id, held, set, isFound };
}

const watts = { name: "Watts", type: "number", numberValue: 40 };
const dimmable = { name: "Dimmable", type: "boolean", booleanValue: false };

test("new fields are text, which the web app shows, and still compare as numbers and as yes or no", async () => {
  const { text, set, held, isFound } = await withLamp([]);
  await set({ Watts: 40, Dimmable: true });
  await text("items_edit", { ids: ["Lamp"], set: { minStock: 2 } });
  expect(await held()).toMatchObject({
    Watts: { type: "text", textValue: "40" },
    Dimmable: { type: "text", textValue: "true" },
    "Min stock": { type: "text", textValue: "2" },
  });
  for (const where of ["field.Watts:>9", "field.Dimmable:yes", "is:low"]) expect(await isFound(where)).toBe(true);
  expect(await isFound("field.Dimmable:no")).toBe(false);
});

test("a typed field keeps its type and gets its value as text too, also from an undo", async () => {
  const { set, held, undo } = await withLamp([watts, dimmable]);
  const reply = await set({ Watts: 60, Dimmable: true });
  expect(await held()).toMatchObject({
    Watts: { type: "number", numberValue: 60, textValue: "60" },
    Dimmable: { type: "boolean", booleanValue: true, textValue: "true" },
  });
  await undo(reply);
  expect(await held()).toMatchObject({
    Watts: { ...watts, textValue: "40" },
    Dimmable: { ...dimmable, textValue: "false" },
  });
});

test("what the owner types in the web app wins, and outlasts an edit", async () => {
  const { text, held, isFound } = await withLamp([
    { ...watts, textValue: "7.5" },
    { ...dimmable, textValue: "Yes" },
    { name: "Bulbs", type: "number", numberValue: 3, textValue: "a few" },
  ]);
  const first = await held();
  for (const where of ["field.Watts:<8", "field.Dimmable:true", "field.Bulbs:few"])
    expect(await isFound(where)).toBe(true);
  await text("items_edit", { ids: ["Lamp"], set: { notes: "Brass" } });
  expect(await held()).toEqual(first);
});

test("a number too long for JavaScript keeps every digit through edits, a delete and their undoing", async () => {
  const iccid = "8944500102198304826";
  const { text, set, undo, confirmed, homebox, id } = await withLamp([]);
  const request = (path: string, init?: RequestInit) =>
    fetch(`${homebox.url}/api/v1/entities/${path}`, {
      ...init,
      headers: { authorization: `Bearer ${homebox.apiKey}`, "content-type": "application/json" },
    });
  const body = `{"name":"Lamp","fields":[{"name":"ICCID","type":"number","numberValue":${iccid}}]}`;
  await request(id, { method: "PUT", body });
  const stored = async () =>
    /"numberValue":(\d+)/.exec(await (await request((await named(homebox, "Lamp")).id)).text());

  await text("items_edit", { ids: ["Lamp"], set: { notes: "Brass" } });
  expect((await stored())?.[1]).toBe(iccid);
  expect(await text("items_get", { id: "Lamp" })).toContain(`ICCID: ${iccid}`);
  const reply = await set({ ICCID: "8944500102198304827" });
  expect((await stored())?.[1]).toBe("8944500102198304827");
  await undo(reply);
  await undo(await confirmed("items_remove", { ids: ["Lamp"], permanent: true }));
  expect((await stored())?.[1]).toBe(iccid);
});

test("any 64-bit number, and any text that looks like one, goes back as it came", () => {
  const number = fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n });
  const lookalike = fc.constantFrom('{"numberValue":12345678901234567890}', ',"numberValue":"5"', "\\", '"');
  fc.assert(
    fc.property(number, fc.array(lookalike), (numberValue, pieces) => {
      const sent = `{"textValue":${JSON.stringify(pieces.join(""))},"numberValue":${numberValue}}`;
      expect(toJson(parseJson(sent))).toBe(sent);
    }),
    { seed: 1 },
  );
});

test("numbers kept as text sort as numbers, and a field that says false is not found by its name", async () => {
  const { text } = await session();
  const items = [1.5, -3, 1.25, -20].map((value) => ({
    name: `Weight ${value}`,
    fields: [
      { name: "Kilos", value },
      { name: "Fragile", value: value === 1.5 },
    ],
  }));
  await text("items_add", { items });
  expect((await text("items_search", { sort: "Kilos" })).match(/(?<=Weight )\S+/g)).toEqual([
    "-20",
    "-3",
    "1.25",
    "1.5",
  ]);
  expect((await text("items_search", { q: "fragile" })).match(/(?<=Weight )\S+/g)).toEqual(["1.5"]);
});

test("a new field has a type if it is given one", async () => {
  const { text, held } = await withLamp([]);
  await text("items_edit", { ids: ["Lamp"], set: { fields: [{ name: "Watts", value: 40, type: "number" }] } });
  expect((await held()).Watts).toMatchObject({ ...watts, textValue: "40" });
});
