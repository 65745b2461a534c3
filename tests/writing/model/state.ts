import type { Account } from "../../support/homebox.ts";
import { allEntities } from "../../support/records.ts";

/**
 * All that an owner can see in Homebox, as plain values. A record's key is the first word of its name, which never
 * changes, so a thing that is deleted and brought back under a new UUID is the same thing:
 *
 *     itemAbc          { name, parent: "placeDef", notes, "tag tagGhi": true, "field Hue": "red", … }
 *     itemAbc/fileJkl  { name, type, content }
 *     itemAbc/taskMno  { name, scheduledDate, … }
 */
export type State = Record<string, Values>;
export type Values = Record<string, string | number | boolean | undefined>;

export interface Difference {
  key: string;
  slot: string;
  from: Values[string];
  to: Values[string];
}

export interface Seen {
  state: State;
  /** Homebox's UUID for each key. */
  ids: Record<string, string>;
  /** Things between the two requests that make them, which are not in `state`. */
  halfMade: string[];
}

export const keyOf = (name: string) => name.split(" ")[0];
export const holderOf = (key: string) => key.split("/")[0];
export const isThing = (key: string) => /^(item|place)\w+$/.test(key);
export const partsOf = (state: State, key: string) => Object.keys(state).filter((part) => part.startsWith(`${key}/`));
export const contentsOf = (state: State, key: string) => Object.keys(state).filter((one) => state[one].parent === key);

/** Nearest first. In a cycle, the thing itself is among them. */
export function ancestorsOf(state: State, key: string): string[] {
  const above: string[] = [];
  for (let at = state[key]?.parent as string; at && !above.includes(at); at = state[at]?.parent as string)
    above.push(at);
  return above;
}

/** An empty value and a missing one are the same. */
export function differences(before: State, after: State): Difference[] {
  return Object.keys({ ...before, ...after }).flatMap((key) =>
    Object.keys({ ...before[key], ...after[key] })
      .map((slot) => ({ key, slot, from: before[key]?.[slot] || undefined, to: after[key]?.[slot] || undefined }))
      .filter(({ from, to }) => from !== to),
  );
}

export function inWords({ key, slot, from, to }: Difference): string {
  return `${key} ${slot}: ${JSON.stringify(from) ?? "(none)"} → ${JSON.stringify(to) ?? "(none)"}`;
}

/** Homebox's own bookkeeping, and the flag that a write switches off. */
const UNSEEN = /^(id|assetId|\w+Id|\w+At|itemID|itemName|itemCount|totalPrice|syncChildEntityLocations)$/;
const contents = new Map<string, string>();

function plainValues(record: object): Values {
  const isPlain = ([slot, value]) => value && value !== "0" && typeof value !== "object" && !UNSEEN.test(slot);
  return Object.fromEntries(Object.entries(record).filter(isPlain));
}

function thingValues(record): Values {
  const values: Values = { ...plainValues(record), parent: record.parent && keyOf(record.parent.name) };
  for (const tag of record.tags ?? []) values[`tag ${keyOf(tag.name)}`] = true;
  for (const { name, type, textValue, numberValue } of record.fields ?? []) {
    // It holds an asset ID, which the model does not follow.
    if (name === "Split from") continue;
    const value = type === "text" ? textValue : `number ${textValue || numberValue}`;
    values[`field ${name}`] = [values[`field ${name}`], value].filter(Boolean).sort().join(" + ");
  }
  return values;
}

/** Reads the state straight from Homebox. A second record with one key is kept under that key and a star. */
export async function look(homebox: Account): Promise<Seen> {
  const { api } = homebox;
  const seen: Seen = { state: {}, ids: {}, halfMade: [] };
  const note = (key: string, id: string, values: Values) => {
    if (key in seen.state) return note(`${key}*`, id, values);
    seen.state[key] = values;
    seen.ids[key] = id;
  };
  const [rows, entries, tags, types, templates] = await Promise.all([
    allEntities(homebox),
    ...["/maintenance?status=both", "/tags", "/entity-types", "/templates"].map((path) => api("GET", path)),
  ]);
  for (const record of await Promise.all(rows.map(({ id }) => api("GET", `/entities/${id}`)))) {
    const key = keyOf(record.name);
    if (record.description.startsWith("Being added by homebox-mcp")) seen.halfMade.push(key);
    else note(key, record.id, thingValues(record));
    for (const { id, title, type, mimeType, path } of record.attachments ?? []) {
      if (mimeType === "link/url") contents.set(id, path);
      if (!contents.has(id)) contents.set(id, await api("GET", `/entities/${record.id}/attachments/${id}`));
      note(`${key}/${keyOf(title).replace(".txt", "")}`, id, { name: title, type, content: contents.get(id) });
    }
  }
  // Entries share names, so theirs is the first word of the description.
  for (const entry of entries)
    note(`${keyOf(entry.itemName)}/${keyOf(entry.description)}`, entry.id, plainValues(entry));
  for (const record of [...tags, ...types, ...templates])
    if (/^[a-z]/.test(record.name)) note(keyOf(record.name), record.id, plainValues(record));
  return seen;
}
