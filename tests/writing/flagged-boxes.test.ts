import { expect, test } from "vitest";
import type { HomeboxOptions } from "../support/homebox.ts";
import { changeIn, named, session, stateOf } from "../support/session.ts";

const off = { syncChildEntityLocations: false };

/** A trunk and a tin in it, both with `syncChildEntityLocations` on. */
async function flagged(options?: HomeboxOptions) {
  const opened = await session(options);
  await opened.text("items_add", {
    items: [
      { name: "Trunk", parent: "Garage" },
      { name: "Tin", parent: "Trunk" },
      { name: "Coin", parent: "Tin" },
      { name: "Tray", parent: "Trunk", isPlace: true },
      { name: "Old hat", parent: "Trunk", archived: true },
    ],
  });
  for (const name of ["Tin", "Trunk"])
    await opened.homebox.edit((await named(opened.homebox, name)).id, { syncChildEntityLocations: true });
  opened.proxy.requests.length = 0;
  const things = async () => (await stateOf(opened.homebox)).things;
  return { ...opened, things, first: await things() };
}

test.each([{ notes: "Oak" }, { parent: "Attic" }])(
  "setting %o is one PUT that switches the flag off and says so, and undo leaves it off",
  async (set) => {
    const { text, undo, writes, things, first } = await flagged();
    const reply = await text("items_edit", { ids: ["Trunk"], set });
    expect(reply).toContain("Switched off its syncChildEntityLocations");
    expect(writes()).toMatchObject([{ method: "PUT", body: off }]);
    expect(await things()).toEqual({ ...first, Trunk: { ...first.Trunk, ...set, ...off } });
    await undo(reply);
    expect(await things()).toEqual({ ...first, Trunk: { ...first.Trunk, ...off } });
  },
);

test("the raw tools keep the contents in too", async () => {
  const { text, things, first } = await flagged();
  await text("items_patch", { id: "Trunk", parentId: "Attic" });
  await text("items_update", { id: "Tin", insured: true });
  expect(await things()).toEqual({
    ...first,
    Trunk: { ...first.Trunk, parent: "Attic", ...off },
    Tin: { ...first.Tin, insured: true, ...off },
  });
});

test("the flag stays on where nothing would be tipped out", async () => {
  const { text, things, first } = await flagged();
  await text("items_edit", { ids: ["Trunk"], adjustQuantity: 1 });
  expect(await text("items_edit", { ids: ["Tin"], clear: ["parent"] })).not.toContain("Switched off");
  expect(await things()).toEqual({
    ...first,
    Trunk: { ...first.Trunk, quantity: 2 },
    Tin: { ...first.Tin, parent: undefined },
  });
});

test("the flag stays on in a version that does not tip", async () => {
  const { text, things, first } = await flagged({ version: "v0.27.0" });
  const set = { notes: "Oak", parent: "Attic" };
  expect(await text("items_edit", { ids: ["Trunk"], set })).not.toContain("Switched off");
  expect(await things()).toEqual({ ...first, Trunk: { ...first.Trunk, ...set } });
});

test("a lost reply tips nothing out, and the flag is still mentioned", async () => {
  const { text, proxy, things, first } = await flagged();
  proxy.failNext(/PUT/, { cut: "after" });
  expect(await text("items_edit", { ids: ["Trunk"], set: { notes: "Oak" } })).toContain("Switched off");
  expect(await things()).toEqual({ ...first, Trunk: { ...first.Trunk, notes: "Oak", ...off } });
});

test("a copy has the flag, and can still be undone once an edit has switched it off", async () => {
  const { text, undo, things, first } = await flagged();
  const copy = await text("items_duplicate", { id: "Tin" });
  expect((await things())["Copy of Tin"].syncChildEntityLocations).toBe(true);
  await undo(await text("items_edit", { ids: ["Copy of Tin"], set: { notes: "Spare" } }));
  await text("changes_undo", { change: changeIn(copy) });
  expect(await things()).toEqual(first);
});
