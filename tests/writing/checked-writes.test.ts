import { expect, test } from "vitest";
import { addDays } from "../../src/base/dates.ts";
import { allEntities, named, type Session, session, stateOf, tokenIn } from "../support/session.ts";

const pegs = Array.from({ length: 12 }, (_, n) => ({
  name: `Peg ${n}`,
  purchaseDate: "2024-03-01",
  purchasePrice: 1.25,
}));

/** From now on, Homebox stores something other than what a PUT sends. */
function distort({ proxy, api }: Session, changesTo: (sent) => object) {
  proxy.setRule(
    async ({ method, path, body }) =>
      method === "PUT" && {
        status: 200,
        body: await api("PUT", path.replace("/api/v1", ""), { ...body, ...changesTo(body) }),
      },
  );
}

async function editAll(opened: Session, changesTo: (sent) => object) {
  await opened.text("items_add", { items: pegs });
  const first = await stateOf(opened.homebox);
  const confirm = tokenIn(await opened.text("items_edit", { where: "name:peg", set: { notes: "Oak" } }));
  distort(opened, changesTo);
  return { first, reply: await opened.call("items_edit", { confirm }) };
}

test("a value that changes unasked is reported, stops the rest, and is restored by undo", async () => {
  const opened = await session();
  const { first, reply } = await editAll(opened, (sent) => ({ purchasePrice: Math.round(sent.purchasePrice) }));
  expect(reply.isError).toBe(true);
  expect(reply.text).toMatch(/not attempted[\s\S]*Partly: .*Homebox now holds purchasePrice as 1.00, not 1.25/);
  const rounded = (await allEntities(opened.homebox)).filter(({ purchasePrice }) => purchasePrice === 1);
  expect(rounded.length).toBeLessThanOrEqual(3);
  opened.proxy.setRule();
  await opened.undo(reply.text);
  expect(await stateOf(opened.homebox)).toEqual(first);
});

test("a date that slips by a day for no known reason is put right, and stops the rest", async () => {
  const opened = await session();
  const { first, reply } = await editAll(opened, (sent) => ({ purchaseDate: addDays(sent.purchaseDate, -1) }));
  expect(reply.text).toMatch(/not attempted[\s\S]*Homebox moved purchaseDate by a day, which was put right/);
  const { things } = await stateOf(opened.homebox);
  expect(pegs.map(({ name }) => things[name].purchaseDate)).toEqual(
    pegs.map(({ name }) => first.things[name].purchaseDate),
  );
});

test("a value that is stored otherwise than asked is reported as it is, and can be undone", async () => {
  const opened = await session();
  await opened.text("items_add", { items: [pegs[0]] });
  distort(opened, (sent) => ({ purchasePrice: Math.round(sent.purchasePrice) }));
  const { text } = await opened.call("items_edit", { ids: ["Peg 0"], set: { purchasePrice: 7.75 } });
  expect(text).toContain("purchasePrice: 1.25 → 8.00. Homebox now holds purchasePrice as 8.00, not 7.75.");
  opened.proxy.setRule();
  await opened.undo(text);
  expect((await named(opened.homebox, "Peg 0")).purchasePrice).toBe(1.25);
});

test("a new thing is checked too", async () => {
  const opened = await session();
  distort(opened, () => ({ purchasePrice: 0 }));
  const { text } = await opened.call("items_add", { items: pegs });
  expect(text).toMatch(/not attempted[\s\S]*Homebox now holds purchasePrice as \(none\), not 1.25/);
});

test("what someone else changes just before a PATCH is mentioned, and is not ours to undo", async () => {
  const { text, call, undo, proxy, homebox } = await session();
  await text("items_add", { items: [{ name: "Bolts", quantity: 5 }] });
  const { id } = await named(homebox, "Bolts");
  proxy.setRule(async ({ method }) => {
    if (method === "PATCH") await homebox.edit(id, { notes: "Mine" });
    return undefined;
  });
  const reply = await call("items_edit", { ids: ["Bolts"], adjustQuantity: -1 });
  expect(reply).toMatchObject({ isError: false, text: expect.stringContaining('Homebox now holds notes as "Mine"') });
  proxy.setRule();
  await undo(reply.text);
  expect(await named(homebox, "Bolts")).toMatchObject({ quantity: 5, notes: "Mine" });
});

test("fields of one name that come back in another order, as from PostgreSQL, are no difference", async () => {
  const { text, api, proxy, homebox } = await session();
  const { id } = await api("POST", "/entities", { name: "Case" });
  await homebox.edit(id, { fields: ["x", "y"].map((textValue) => ({ name: "Key", type: "text", textValue })) });
  proxy.setRule(async ({ method, body }) => {
    if (method !== "PUT") return undefined;
    const record = await api("PUT", `/entities/${id}`, body);
    return { status: 200, body: { ...record, fields: body.fields.toReversed() } };
  });
  expect(await text("items_edit", { ids: ["Case"], set: { notes: "Oak" } })).toContain('notes: (none) → "Oak"\n');
});
