import { shelf } from "../attachments/samples.ts";
import { session } from "../support/session.ts";

/** A pantry with a tin in it, and a shed with a crate. */
export async function pantry(env = {}, transport = "memory") {
  const home = await session({}, env, { transport });
  const { api } = home;
  const entityTypeId = (await api("GET", "/entity-types")).find((type) => type.isLocation).id;
  const add = async (name: string, parentId?: string, more = {}) =>
    (await api("POST", "/entities", { name, parentId, quantity: 1, ...more })).id;
  const ids = {
    pantry: await add("Pantry", undefined, { entityTypeId }),
    shed: await add("Shed", undefined, { entityTypeId }),
  };
  const things = [
    ["kettle", "Copper kettle", "pantry"],
    ["jars", "Jars", "pantry", { quantity: 12 }],
    ["scales", "<b>Scales</b>", "pantry"],
    ["tin", "Tin", "pantry"],
    ["cutter", "Cutter", "tin"],
    ["crate", "Crate", "shed"],
    ["funnel", "Funnel", "crate"],
    ["corks", "Corks", "shed", { quantity: 20 }],
  ];
  for (const [key, name, parent, more] of things) ids[key] = await add(name, ids[parent], more);
  const record = (key: string) => api("GET", `/entities/${ids[key]}`);
  return { ...home, ids, add, record };
}

/** A photo of QR codes, side by side. */
export function photoOf(...texts: string[]) {
  return shelf(texts.map((text, at) => ({ format: "QRCode", text, x: 14 + at * 24, y: 50 })));
}

export const labelOf = (id: string) => `http://nas.local/item/${id}`;
