import type { EntityUpdate } from "../../../generated/types.ts";
import {
  addPeriod,
  localDay,
  nearestWeekday,
  parseDayRange,
  parsePeriod,
  requireDay,
  standardDate,
} from "../../base/dates.ts";
import { Failure } from "../../base/failure.ts";
import { groupBy } from "../../base/groups.ts";
import { didYouMean, nameKey, quote } from "../../base/text.ts";
import { assetNumber, formatAssetId } from "../../homebox/ids.ts";
import { lossText } from "../../inventory/conventions.ts";
import {
  findKey,
  jsonTypeOf,
  type Key,
  keyOrCustomField,
  SETTABLE_KEYS,
  withoutFieldPrefix,
} from "../../inventory/fields.ts";
import type { Snapshot } from "../../inventory/snapshot.ts";
import { booleanIn, type FieldValue } from "../../inventory/thing.ts";
import { yearsIn } from "../../inventory/valuation.ts";
import type { Adjustment } from "../adjustment.ts";
import { type Edit, fieldKey, PLAIN_KEYS, type PlainKey, type Replacement, type Slots } from "../slots.ts";

/** Values as a caller gives them: Homebox's own keys, with names in place of ids. */
export type ItemInput = Partial<Pick<EntityUpdate, Exclude<PlainKey, "parentId" | "entityTypeId">>> & {
  /** Any reference. A missing place is made. */
  parent?: string;
  /** Missing ones are made. In an edit, these replace the present tags. */
  tags?: string[];
  /** An entity type's name or id. */
  type?: string;
  isPlace?: boolean;
  fields?: { name: string; value?: FieldValue; type?: string }[];
  lentTo?: string;
  dueBack?: string;
  minStock?: number;
  expires?: string;
  /** How it was lost. */
  lost?: string;
  seen?: string;
  replacementCost?: number;
  usefulLife?: string;
  /** Slots as they are to be stored, for a caller that copies things exactly. */
  slots?: Slots;
};

export interface EditInput {
  set?: ItemInput;
  /** Keys as in `set`, or the names of custom fields. */
  clear?: string[];
  addTags?: string[];
  removeTags?: string[];
  adjustQuantity?: number;
  appendNotes?: string;
  /** From `replacementIn`. */
  replace?: Replacement;
  /** From `adjustmentIn`. */
  adjust?: Adjustment;
  renameField?: Edit["renameField"];
}

/** Far more fields or tags than one thing has, and few enough to plan for every thing of a bulk change at once. */
const MAX_LIST_ENTRIES = 200;

/** Refuses any of these arguments that is an overlong list. */
export function checkLists(args: object): void {
  for (const [name, list] of Object.entries(args)) {
    if (Array.isArray(list) && list.length > MAX_LIST_ENTRIES)
      throw new Failure(`${name} has ${list.length} entries: the limit is ${MAX_LIST_ENTRIES}.`);
  }
}

const OR_A_PERIOD = ', or a period such as "2 years"';

/** The plain values and custom fields of an input, checked. References are the planner's business. */
export function valuesOf(
  input: ItemInput,
  notes: Set<string>,
): Required<Pick<Edit, "set" | "fields">> & Pick<Edit, "warranty"> {
  checkLists(input);
  const set: Slots = {};
  const fields: NonNullable<Edit["fields"]> = (input.fields ?? []).flatMap(({ name, value, ...rest }) =>
    value === undefined || value === "" ? [] : [{ ...rest, name: name.trim(), value }],
  );
  const warranty = parsePeriod(input.warrantyExpires ?? "");
  for (const key of SETTABLE_KEYS) {
    const value = (input as Record<string, FieldValue | null | undefined>)[key.setAs];
    if (value === undefined || value === null || value === "") continue;
    if (key.name === "warranty" && warranty) continue;
    if (key.name === "warranty" && /^lifetime$/i.test(String(value))) set.lifetimeWarranty = true;
    else if (key.customField) fields.push(conventionField(key.customField, key, checked(key, value, notes)));
    else set[key.setAs] = checked(key, value, notes);
  }
  for (const [, repeated] of groupBy(fields, ({ name }) => nameKey(name)).values()) {
    if (repeated) throw new Failure(`The custom field ${quote(repeated.name)} is given twice.`);
  }
  return { set: { ...set, ...input.slots }, fields, warranty };
}

function conventionField(name: string, key: Key, value: FieldValue): NonNullable<Edit["fields"]>[number] {
  if (key.name !== "lost") return { name, value, ...(key.otherFields && { otherNames: key.otherFields }) };
  return { name, value: booleanIn(String(value)) === false ? null : lossText(String(value)) };
}

function checked(key: Key & { setAs: string }, value: FieldValue, notes: Set<string>): FieldValue {
  const name = key.setAs;
  if (typeof value !== jsonTypeOf(key)) throw new Failure(`${name} must be a ${jsonTypeOf(key)}.`);
  if (typeof value === "number" && !(value >= 0 && value < 1e15)) throw new Failure(`${name} cannot be ${value}.`);
  if (typeof value !== "string") return value;
  if (name === "assetId") return checkedAssetId(value);
  if (name === "usefulLife" && !yearsIn(value.trim()))
    throw new Failure(`usefulLife must be a period such as "8 years", not ${quote(value)}.`);
  if (key.type !== "day") return value.toWellFormed();
  if (name === "seen") return dayOf(name, value);
  // Packets and bottles often give only a month or a year.
  const expiry = name === "expires" && standardDate(value);
  if (expiry) return expiry;
  // The other days that we keep in custom fields lie ahead, so a period counts from today.
  const period = key.customField && parsePeriod(value);
  if (period) return addPeriod(localDay(), period);
  const weekday = name === "dueBack" && nearestWeekday(value, 1);
  if (weekday) return weekday;
  const [first, last] = parseDayRange(value) ?? [];
  if (first !== last) notes.add(`${name} needs a day, so ${quote(value)} became ${first}.`);
  return dayOf(name, first ?? value, key.customField || key.name === "warranty" ? OR_A_PERIOD : "");
}

function checkedAssetId(text: string): string {
  const assetId = formatAssetId(assetNumber(text.trim()) ?? 0);
  if (!assetId) throw new Failure(`assetId must be a number such as 000-042, not ${quote(text)}.`);
  return assetId;
}

/** A day to store. An early year is a typing mistake, and Homebox takes the year 1 for no date. */
export function dayOf(name: string, text: string, alternatives = ""): string {
  const day = requireDay(name, text, alternatives);
  if (day < "1000") throw new Failure(`${name} must be a real day from the year 1000 on, not ${quote(text)}.`);
  return day;
}

/** Finds the slot that a key or a custom field's name stands for. */
export function replacementIn(word: string, from: string, to: string, snapshot: Snapshot): Replacement {
  const key = keyOrCustomField(word, snapshot);
  const slot = key.customField ? fieldKey(key.customField) : key.setAs;
  if (slot && (key.type === "text" || key.type === "code")) return { slot, from, to: to.toWellFormed() };
  const advice = key.name === "tag" ? "tags_update renames a tag, and tags_merge joins two." : "Use set instead.";
  throw new Failure(
    `replace works on text, such as name, maker, notes or a custom field, not on ${key.name}. ${advice}`,
  );
}

/** Reads `by`, such as "70", "-5" or "+10%", for a price or a custom field. */
export function adjustmentIn(word: string, by: string, snapshot: Snapshot): Adjustment {
  const key = keyOrCustomField(word, snapshot);
  if (key.name === "quantity") throw new Failure("For the quantity, give adjustQuantity.");
  const slot = key.customField ? fieldKey(key.customField) : key.type === "money" && key.setAs;
  if (!slot || key.type === "day")
    throw new Failure(`adjust works on a price or a number in a custom field, not on ${key.name}.`);
  const [, digits, percent] = /^([+-]?\d{1,12}(?:\.\d+)?) ?(%)?$/.exec(by.trim()) ?? [];
  if (!digits)
    throw new Failure(`adjust needs by, a plain number or a percentage such as -5 or 10%, not ${quote(by)}.`);
  return { slot, by: Number(digits), isPercent: Boolean(percent) };
}

type Clearing = Required<Pick<Edit, "set" | "fields">> & Pick<Edit, "onlyTags">;

/** What `clear` empties. `fieldNames` are the custom fields in use. */
export function clearingOf(names: string[], fieldNames: () => string[]): Clearing {
  const clearing: Clearing = { set: {}, fields: [] };
  for (const name of names.map((given) => given.trim())) {
    const key = findKey(name);
    const isExact = name === key?.setAs || name === "parent" || name === "tags";
    // An owner's own field "Brand" or "Room" comes before our other words for a key.
    const wanted = nameKey(withoutFieldPrefix(name));
    const field = isExact ? undefined : fieldNames().find((known) => nameKey(known) === wanted);
    if (field) clearing.fields.push({ name: field, value: null });
    else if (key) clearKey(key, name, clearing);
    else if (PLAIN_KEYS.includes(name as PlainKey)) clearSlot(name, name, clearing);
    else {
      const known = [...SETTABLE_KEYS.map(({ setAs }) => setAs), "parent", "tags", ...fieldNames()];
      throw new Failure(
        `clear: ${quote(name)} is no key and no custom field.${didYouMean(withoutFieldPrefix(name), known)}`,
      );
    }
  }
  return clearing;
}

const RELATION_SLOTS: Record<string, string> = { in: "parentId", parent: "parentId", type: "entityTypeId" };

function clearKey(key: Key, given: string, clearing: Clearing): void {
  const slot = key.setAs ?? RELATION_SLOTS[key.name];
  if (key.name === "tag") clearing.onlyTags = [];
  else if (key.customField)
    clearing.fields.push(...[key.customField, ...(key.otherFields ?? [])].map((name) => ({ name, value: null })));
  else if (slot) clearSlot(slot, given, clearing);
  else throw new Failure(`clear: ${key.name} is worked out, not entered, so it cannot be cleared.`);
  if (given.toLowerCase() !== key.name.toLowerCase()) return;
  for (const name of key.clearsToo ?? []) clearKey(findKey(name) as Key, name, clearing);
}

function clearSlot(slot: string, given: string, clearing: Clearing): void {
  if (slot === "name" || slot === "entityTypeId") throw new Failure(`${given} cannot be empty.`);
  clearing.set[slot] = null;
}
