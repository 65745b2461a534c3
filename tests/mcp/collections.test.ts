import { expect, test } from "vitest";
import { changeIn, session, tokenIn } from "../support/session.ts";

async function withCabin(env = {}) {
  const opened = await session({}, env);
  await opened.text("items_search");
  const { id } = await opened.api("POST", "/groups", { name: "Lake Cabin" });
  const namesInCabin = async () =>
    (await opened.api("GET", "/entities", undefined, { "x-tenant": id })).items.map(({ name }) => name);
  return { ...opened, cabinId: id, namesInCabin };
}

test("a call works in the collection that it names, and in no other", async () => {
  const { text, json, cabinId, namesInCabin } = await withCabin();
  await text("items_add", { items: [{ name: "Kettle" }] });
  await text("items_add", { collection: "lake cabin", items: [{ name: "Axe", parent: "Shed", purchasePrice: 40 }] });
  expect(await namesInCabin()).toEqual(["Axe"]);
  expect(await text("items_search", { collection: cabinId })).toMatch(/^1 item, worth 40.00.*\n.*Axe \| Shed/);
  expect(await text("items_search")).toMatch(/^1 item.*\n.*Kettle/);
  const inside = await json("tools_read", { name: "locations_list", arguments: { collection: "Lake Cabin" } });
  expect(JSON.stringify(inside)).toContain("Shed");
  expect(await json("tools_read", { name: "locations_list", collection: "Lake Cabin" })).toEqual(inside);
});

test("a token and a change id find their own collection", async () => {
  const { text, call, namesInCabin } = await withCabin();
  await text("items_add", { collection: "Lake Cabin", items: [{ name: "Axe" }] });
  const confirm = tokenIn(await text("items_remove", { collection: "Lake Cabin", ids: ["Axe"], permanent: true }));
  const change = changeIn(await text("items_remove", { confirm }));
  expect(await namesInCabin()).toEqual([]);
  expect(await text("changes_list", { change })).toContain("Axe");
  await text("changes_undo", { change });
  expect(await namesInCabin()).toEqual(["Axe"]);
  expect((await call("items_remove", { confirm })).text).toContain("already used");
});

test("someone else's collection is refused, with the choices", async () => {
  const { call, homebox } = await withCabin();
  const { id } = await (await homebox.addUser()).api("GET", "/groups");
  const reply = await call("items_search", { collection: id });
  expect(reply).toMatchObject({ isError: true, text: expect.stringMatching(/in no collection.*"Lake Cabin"/) });
});

test("a read-only server cannot write in another collection either", async () => {
  const { call, namesInCabin } = await withCabin({ READONLY: "Y" });
  expect((await call("items_add", { collection: "Lake Cabin", items: [{ name: "Axe" }] })).text).toContain("read-only");
  expect(await namesInCabin()).toEqual([]);
});
