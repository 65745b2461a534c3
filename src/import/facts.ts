import { nameKey, squash } from "../base/text.ts";
import { fieldKey, TAG } from "../changes/slots.ts";
import { storedValue } from "../inventory/fields.ts";
import type { Snapshot } from "../inventory/snapshot.ts";
import { fieldValue, type Thing } from "../inventory/thing.ts";
import { RECORD_COLUMNS } from "../spreadsheet/format.ts";
import { ID_FIELDS, ORDER_FIELD } from "./headings.ts";
import type { Row } from "./rows.ts";

/** A row or a thing as texts that can be compared. Names, asset IDs and places are matched apart from these. */
export type Facts = Map<string, string>;

export const ID_KEYS = Object.values(ID_FIELDS).map(fieldKey);
export const ORDER_KEY = fieldKey(ORDER_FIELD);
/** Namesakes that differ in one of these are two things, not one thing corrected. */
const DISTINGUISHING = ["serialNumber", "purchaseDate", ORDER_KEY, ...ID_KEYS];
const KEYS = RECORD_COLUMNS.map(({ key }) => key).filter((key) => key !== "name" && key !== "assetId");

/** Spacing and line ends change whenever a file is saved again, and are no reason to write. */
export function comparable(value: string | number | boolean): string {
  return typeof value === "string" ? value.trim().replace(/\s+/g, " ").normalize() : String(value);
}

export function factsOfRow({ values, tags, fields, mended }: Row): Facts {
  const facts: Facts = new Map();
  for (const key of KEYS) if (values[key] !== undefined) facts.set(key, comparable(values[key]));
  for (const name of tags) facts.set(TAG + nameKey(name), "yes");
  for (const { key, text } of fields) addField(facts, key, text);
  // The text kept of such a cell stands for it.
  for (const key of mended) facts.delete(key);
  return facts;
}

export function factsOfThing(thing: Thing, snapshot: Snapshot): Facts {
  const facts: Facts = new Map();
  for (const key of KEYS) {
    const value = storedValue(thing, key);
    if (value !== "") facts.set(key, comparable(value));
  }
  for (const tag of snapshot.tagsOf(thing)) {
    for (const name of [tag.name, snapshot.tagPath(tag)]) facts.set(TAG + nameKey(name), "yes");
  }
  for (const field of thing.fields) addField(facts, fieldKey(field.name), String(fieldValue(field)));
  return facts;
}

/** Names of custom fields can repeat. */
function addField(facts: Facts, key: string, text: string): void {
  if (facts.has(key)) addField(facts, `${key}\n`, text);
  else if (text !== "") facts.set(key, comparable(text));
}

type Marks = (string | undefined)[];

export function marksOf(facts: Facts): Marks {
  return DISTINGUISHING.map((key) => (facts.has(key) ? squash(facts.get(key) ?? "") : undefined));
}

export function marksOfRow(row: Row): Marks {
  const facts = factsOfRow(row);
  return marksOf(row.boughtIn ? facts.set("purchaseDate", row.boughtIn) : facts);
}

export function areDistinct(ofRow: Marks, ofThing: Marks): boolean {
  return ofRow.some((mark, at) => agree(mark, ofThing[at], at) === false);
}

export function shareMark(ofRow: Marks, ofThing: Marks): boolean {
  return ofRow.some((mark, at) => agree(mark, ofThing[at], at));
}

/** Unknown if either is. A year or a month agrees with each of its days. */
function agree(given: string | undefined, stored: string | undefined, at: number): boolean | undefined {
  if (given === undefined || stored === undefined) return undefined;
  return DISTINGUISHING[at] === "purchaseDate" ? stored.startsWith(given) : stored === given;
}

export function signature(facts: Facts, keys: Iterable<string> = facts.keys()): string {
  return JSON.stringify(Array.from(keys, (key) => [key, facts.get(key)]));
}
