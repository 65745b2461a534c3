import type { Account } from "../../support/homebox.ts";
import { allEntities, attachTo } from "../../support/records.ts";
import { someFile, someValues } from "./calls.ts";
import { type Dice, Impossible } from "./dice.ts";
import { ancestorsOf, contentsOf } from "./state.ts";

/** Something done straight in Homebox, behind the server's back. */
export type Action = (homebox: Account, dice: Dice) => Promise<unknown>;

export function attachFile(homebox: Account, dice: Dice, key = dice.subject("item")) {
  const { name, type, content } = someFile(dice);
  return attachTo(homebox, dice.seen.ids[key], { title: name, type, content });
}

const editItem: Action = (homebox, dice) => homebox.edit(dice.seen.ids[dice.subject("item")], someValues(dice));

const scheduleTask: Action = ({ api }, dice) => {
  const id = dice.seen.ids[dice.subject("item")];
  const name = dice.word("task");
  const scheduledDate = dice.day(dice.oneOf([-3, 200]));
  return api("POST", `/entities/${id}/maintenance`, { name, description: name, scheduledDate, cost: "0" });
};

const moveThing: Action = (homebox, dice) => {
  const { state, ids } = dice.seen;
  const key = dice.subject("item|place");
  const parent = dice.record("item|place", (other) => other !== key && !ancestorsOf(state, other).includes(key));
  return homebox.edit(ids[key], { parentId: ids[parent] });
};

const addItem: Action = ({ api }, dice) =>
  api("POST", "/entities", {
    name: dice.word("item"),
    quantity: 1,
    parentId: dice.seen.ids[dice.record("item|place")],
  });

const deleteItem: Action = ({ api }, dice) => {
  const key = dice.subject("item");
  if (contentsOf(dice.seen.state, key).length > 0) throw new Impossible();
  return api("DELETE", `/entities/${dice.seen.ids[key]}`);
};

/** What is most likely to make a preview wrong. */
export const meddling = [attachFile, editItem, deleteItem];
export const startingActions = [attachFile, attachFile, scheduleTask, scheduleTask];
export const ownerActions = [attachFile, attachFile, editItem, editItem, scheduleTask, moveThing, addItem, deleteItem];

/** A small home: two places, and a box that tips out its contents, with a full bag in it. */
export async function furnish(homebox: Account, dice: Dice): Promise<void> {
  const { api } = homebox;
  const seeded = await allEntities(homebox);
  for (const { id } of seeded) await api("DELETE", `/entities/${id}`);
  const tagIds = [];
  for (const _ of [1, 2]) tagIds.push((await api("POST", "/tags", { name: dice.word("tag") })).id);
  const place = async (parentId?: string) => {
    const body = { name: dice.word("place"), quantity: 1, parentId, entityTypeId: seeded[0].entityType.id };
    return (await api("POST", "/entities", body)).id;
  };
  const item = async (parentId: string, more: object = {}) => {
    const { id } = await api("POST", "/entities", { name: dice.word("item"), quantity: 5, parentId });
    await homebox.edit(id, { ...someValues(dice), ...more });
    return id;
  };
  const room = await place();
  const shelf = await place(room);
  const box = await item(shelf, { syncChildEntityLocations: true });
  await item(await item(box, { tagIds }));
  await item(room, { fields: [{ name: "Watts", type: "number", numberValue: 40 }] });
  await api("POST", "/entity-types", { name: dice.word("type") });
  await api("POST", "/templates", { name: dice.word("template") });
}
