import { startHomebox } from "../support/homebox.ts";
import { using } from "./support.ts";

export interface Owned {
  name: string;
  /** A path of places, or the name of an item listed earlier. */
  in?: string;
  mac?: string;
  [key: string]: unknown;
}

/** A Homebox that holds these items and no others. */
export async function homeboxWith(items: Owned[], places: string[] = []) {
  const homebox = await using(startHomebox());
  const { api, edit } = homebox;
  for (const { id } of await api("GET", "/entities/tree")) await api("DELETE", `/entities/${id}`);
  const types = await api("GET", "/entity-types");
  const placeType =
    types.find((type) => type.isLocation) ??
    (await api("POST", "/entity-types", { name: "Location", isLocation: true }));
  const ids = new Map<string, string>();
  const place = async (path?: string): Promise<string | undefined> => {
    if (!path || ids.has(path)) return ids.get(path ?? "");
    const parts = path.split("/");
    const name = parts.pop();
    const parentId = await place(parts.join("/"));
    return ids.set(path, (await api("POST", "/entities", { name, parentId, entityTypeId: placeType.id })).id).get(path);
  };
  for (const path of places) await place(path);
  for (const { name, in: where, mac, ...values } of items) {
    const { id } = await api("POST", "/entities", { name, quantity: 1, parentId: await place(where) });
    await edit(id, { ...values, ...(mac && { fields: [{ name: "MAC address", type: "text", textValue: mac }] }) });
    ids.set(name, id);
  }
  /** Each item as `name | parent | serial`. */
  const listing = async () => {
    const { items: rows } = await api("GET", "/entities?includeArchived=true");
    const records = await Promise.all(rows.map(({ id }) => api("GET", `/entities/${id}`)));
    return records.map(({ name, parent, serialNumber }) => `${name} | ${parent?.name ?? ""} | ${serialNumber}`).sort();
  };
  return { ...homebox, ids, listing };
}
