import { isDeepStrictEqual } from "node:util";
import { entityUpdateFields } from "../../generated/fields.ts";
import { addPeriod, type Period } from "../base/dates.ts";
import { Failure } from "../base/failure.ts";
import { nameKey, quote } from "../base/text.ts";
import type { EntityChanges } from "../homebox/entity-writes.ts";
import { exactNumber } from "../homebox/json.ts";
import { checkTexts } from "../homebox/limits.ts";
import { CONVENTION_FIELDS, countIn } from "../inventory/conventions.ts";
import { booleanIn, type Field, type FieldValue, fieldValue, type Thing } from "../inventory/thing.ts";
import { type Adjustment, adjustedNumber, adjustedText, refuseAdjustmentAsValue } from "./adjustment.ts";

export type FieldData = Omit<Field, "id">;
export type Slot = string | number | boolean | FieldData[] | null;

/**
 * A thing flattened into values that are changed and undone separately, called slots. There is one for each plain key,
 * each `tag:<id>` and each `field:<name>` (a list, since names can repeat). An empty slot is absent or null.
 */
export type Slots = Record<string, Slot>;

/** Worked out against the record as it is when the edit is applied. */
export interface Edit {
  set?: Slots;
  /**
   * A null value removes the field. Without a `type`, a field keeps its own, and a new one is text. If the
   * thing lacks `name` and has one of `otherNames`, that one is meant.
   */
  fields?: { name: string; otherNames?: string[]; value: FieldValue | null; type?: string }[];
  /** Takes away every other tag. */
  onlyTags?: string[];
  /** On a thing with a price, this also keeps `Quantity bought`, so that what was spent stays known. */
  adjustQuantity?: number;
  /** This many leave the stack for a record of their own, and take their share of `Quantity bought`. Below 0, they return. */
  take?: number;
  /** Goes on a new line after the notes. */
  appendNotes?: string;
  replace?: Replacement;
  /** A thing without that number is left as it is. */
  adjust?: Adjustment;
  renameField?: { from: string; to: string };
  /** The warranty ends this long after the purchase. */
  warranty?: Period;
}

/** Every `from` in the text of a slot becomes `to`. */
export interface Replacement {
  slot: string;
  from: string;
  to: string;
}

export const TAG = "tag:";
export const FIELD = "field:";
/** An edit may have to switch this off, so it never counts as a difference. */
export const SYNC_FLAG = "syncChildEntityLocations";

export const BOUGHT = fieldKey(CONVENTION_FIELDS.quantityBought);

export type PlainKey = Exclude<keyof typeof entityUpdateFields, "id" | "fields" | "tagIds">;
export const PLAIN_KEYS = Object.entries(entityUpdateFields).flatMap(([key, type]) =>
  key === "id" || type === "array" ? [] : [key as PlainKey],
);

export function slotsOf(thing: Thing): Slots {
  const slots: Slots = {};
  for (const key of PLAIN_KEYS) {
    const value = key === "entityTypeId" ? thing.typeId : thing[key as keyof Thing];
    if (value) slots[key] = value as Slot;
  }
  for (const id of thing.tagIds) slots[TAG + id] = true;
  for (const { id: _id, ...field } of thing.fields)
    slots[fieldKey(field.name)] = [...fieldsIn(slots, fieldKey(field.name)), field];
  return slots;
}

export function fieldKey(name: string): string {
  return FIELD + nameKey(name);
}

export function fieldsIn(slots: Slots, key: string): FieldData[] {
  return (slots[key] as FieldData[] | null | undefined) ?? [];
}

export function idsIn(slots: Slots, prefix: typeof TAG): string[] {
  return Object.keys(slots).flatMap((key) => (key.startsWith(prefix) && slots[key] ? [key.slice(prefix.length)] : []));
}

export function isSame(a: Slot | undefined, b: Slot | undefined): boolean {
  if (Array.isArray(a) && Array.isArray(b)) return isDeepStrictEqual(comparable(a), comparable(b));
  return (a || null) === (b || null);
}

/** PostgreSQL gives fields in no fixed order. */
function comparable(fields: FieldData[]): string[] {
  return fields
    .map(withText)
    .map((field) => JSON.stringify(field, Object.keys(field).sort()))
    .sort();
}

/** A number or yes/no field is blank in Homebox's web app unless it has its value as text too. */
function withText(field: FieldData): FieldData {
  return { ...field, textValue: field.textValue || String(fieldValue(field)) };
}

export function differingKeys(a: Slots, b: Slots): string[] {
  return Object.keys({ ...a, ...b }).filter((key) => key !== SYNC_FLAG && !isSame(a[key], b[key]));
}

export function pick(slots: Slots, keys: string[]): Slots {
  return Object.fromEntries(keys.map((key) => [key, slots[key] || null]));
}

/** Swaps the ids in slots, as when a placeholder has been made real. */
export function withIds(slots: Slots, idOf: (id: string) => string): Slots {
  return Object.fromEntries(
    Object.entries(slots).map(([key, value]) => {
      if (key.startsWith(TAG)) return [TAG + idOf(key.slice(TAG.length)), value];
      return [key, (key === "parentId" || key === "entityTypeId") && value ? idOf(String(value)) : value];
    }),
  );
}

/** The slots after an edit. Throws if Homebox would not store what changes. */
export function edited(before: Slots, edit: Edit): Slots {
  const {
    set,
    fields = [],
    onlyTags,
    adjustQuantity,
    take,
    appendNotes,
    replace,
    adjust,
    renameField,
    warranty,
  } = edit;
  const after = { ...before };
  if (onlyTags) {
    for (const id of idsIn(before, TAG)) after[TAG + id] = null;
    for (const id of onlyTags) after[TAG + id] = true;
  }
  Object.assign(after, set);
  for (const field of fields) {
    const keys = [field.name, ...(field.otherNames ?? [])].map(fieldKey);
    const key = keys.find((known) => after[known]) ?? fieldKey(field.name);
    after[key] = withField(fieldsIn(after, key), field);
  }
  if (adjustQuantity) {
    const isBoughtGiven = after[BOUGHT] !== before[BOUGHT];
    if (after.purchasePrice && !isBoughtGiven) Object.assign(after, boughtAfterAdjusting(after, adjustQuantity));
    after.quantity = adjusted(Number(after.quantity ?? 0), adjustQuantity);
  }
  if (replace && after[replace.slot]) after[replace.slot] = replaced(after, replace);
  if (adjust && after[adjust.slot]) after[adjust.slot] = adjustedSlot(after, adjust);
  if (renameField) Object.assign(after, withFieldRenamed(after, renameField));
  if (take) Object.assign(after, leftAfterTaking(after, take));
  if (appendNotes) after.notes = after.notes ? `${after.notes}\n${appendNotes}` : appendNotes;
  if (warranty) {
    if (!after.purchaseDate) throw new Failure("A warranty given as a period needs a purchaseDate to count from.");
    after.warrantyExpires = addPeriod(String(after.purchaseDate), warranty);
  }
  for (const key of differingKeys(before, after)) {
    checkTexts("entity", { [key]: after[key] ?? "" });
    for (const field of key.startsWith(FIELD) ? fieldsIn(after, key) : []) {
      checkTexts("field", field, ` of the custom field ${quote(field.name)}`);
    }
  }
  return after;
}

function adjusted(quantity: number, by: number): number {
  const sum = Number((quantity + by).toPrecision(15));
  if (sum < 0 && by < 0) throw new Failure(`The quantity is ${quantity}, so ${-by} cannot be taken away.`);
  return Math.round(sum * 1e9) / 1e9;
}

function leftAfterTaking(stack: Slots, take: number): Slots {
  const quantity = Number(stack.quantity ?? 0);
  if (take >= quantity) throw new Failure(`The quantity is ${quantity}, so ${take} cannot be split off.`);
  const left = { quantity: adjusted(quantity, -take) };
  const bought = recordedBought(stack);
  return bought ? { ...left, ...withBought(stack, adjusted(bought, -Math.min(take, bought))) } : left;
}

/** A fall first records how many there were. A rise is a purchase, which adds to that. */
function boughtAfterAdjusting(stack: Slots, by: number): Slots {
  const recorded = recordedBought(stack);
  // Words that the owner typed there are not ours to overwrite.
  if (recorded === undefined && (by > 0 || textsIn(stack, BOUGHT).some(Boolean))) return {};
  const bought = adjusted(quantityBought(stack), Math.max(by, 0));
  return bought === recorded ? {} : withBought(stack, bought);
}

/** How many were paid for. */
export function quantityBought(stack: Slots): number {
  return Math.max(Number(stack.quantity ?? 0), recordedBought(stack) ?? 0);
}

function recordedBought(stack: Slots): number | undefined {
  return countIn(textsIn(stack, BOUGHT)[0] ?? "");
}

function withBought(stack: Slots, value: number): Slots {
  return { [BOUGHT]: withField(fieldsIn(stack, BOUGHT), { name: CONVENTION_FIELDS.quantityBought, value }) };
}

/** A plain slot has one text, and a custom field one for each time that its name occurs. */
export function textsIn(slots: Slots, key: string): string[] {
  if (!key.startsWith(FIELD)) return [String(slots[key] ?? "")];
  return fieldsIn(slots, key).map((field) => String(fieldValue(field)));
}

function adjustedSlot(slots: Slots, adjustment: Adjustment): Slot {
  const { slot } = adjustment;
  if (slot.startsWith(FIELD)) {
    return fieldsIn(slots, slot).map((field) => {
      const text = String(fieldValue(field));
      return text ? { ...field, ...typed(adjustedText(text, adjustment), field.type) } : field;
    });
  }
  const amount = adjustedNumber(Number(slots[slot]), adjustment);
  if (amount < 0) throw new Failure(`${slot} is ${slots[slot]}, so it cannot fall to ${amount}.`);
  return amount;
}

function replaced(slots: Slots, { slot, from, to }: Replacement): Slot {
  const replaceIn = (text: string): string => (text.includes(from) ? text.split(from).join(to).trim() : text);
  if (!slot.startsWith(FIELD)) return replaceIn(String(slots[slot]));
  return fieldsIn(slots, slot).map((field) => {
    const text = String(fieldValue(field));
    return text.includes(from) ? { ...field, ...typed(replaceIn(text), field.type) } : field;
  });
}

/** Where a thing has both fields they become one, if no value is lost by that. */
function withFieldRenamed(slots: Slots, { from, to }: NonNullable<Edit["renameField"]>): Slots {
  const [fromKey, toKey] = [fieldKey(from), fieldKey(to)];
  if (!slots[fromKey]) return {};
  const values = textsIn(slots, fromKey).filter(Boolean);
  const held = fromKey === toKey ? [] : textsIn(slots, toKey).filter(Boolean);
  const differing = held.length > 0 ? values.find((value) => !held.includes(value)) : undefined;
  if (differing) {
    throw new Failure(
      `${quote(String(slots.name))} has ${quote(differing)} in ${quote(from)} and ${quote(held.join(", "))} in ${quote(to)}. Clear one of the two first.`,
    );
  }
  const kept = fieldsIn(slots, held.length > 0 ? toKey : fromKey);
  return { [fromKey]: null, [toKey]: kept.map((field) => ({ ...field, name: to })) };
}

function withField(
  present: FieldData[],
  { name, value, type }: NonNullable<Edit["fields"]>[number],
): FieldData[] | null {
  if (value === null) return null;
  const [old, second] = present;
  if (second) {
    throw new Failure(
      `There are ${present.length} custom fields named ${quote(name)}. Clear them to set a single one, or edit them in Homebox.`,
    );
  }
  if (old) refuseAdjustmentAsValue(old.name, String(fieldValue(old)), String(value).trim());
  return [{ ...old, name: old?.name ?? name, ...typed(value, type ?? old?.type) }];
}

/** A field keeps its type if the value fits it. Homebox's numbers are whole, so any other is kept as text. */
export function typed(value: FieldValue, type: string | undefined): Omit<FieldData, "name"> {
  const textValue = String(value);
  const text = { type: "text", textValue, numberValue: 0, booleanValue: false };
  const booleanValue = booleanIn(textValue);
  if (type === "number" && isInt64(textValue)) return { ...text, type, numberValue: exactNumber(textValue) };
  if (type === "boolean" && booleanValue !== undefined) return { ...text, type, booleanValue };
  return type === "time" ? { ...text, type } : text;
}

function isInt64(text: string): boolean {
  return /^(0|-?[1-9]\d*)$/.test(text) && BigInt.asIntN(64, BigInt(text)) === BigInt(text);
}

/** What to send so that the slots named by `keys` become those of `after`. */
export function changesFor(thing: Thing, after: Slots, keys: string[]): EntityChanges {
  const changes: EntityChanges = {};
  for (const key of keys) {
    if (key.startsWith(TAG)) changes.tagIds ??= idsIn(after, TAG);
    else if (key.startsWith(FIELD)) changes.fields ??= fieldsFor(thing.fields, after, keys);
    else changes[key] = after[key] || { string: "", number: 0, boolean: false }[entityUpdateFields[key as PlainKey]];
  }
  return changes;
}

/** Fields that stay keep their ids and their order. Those that are not among `keys` go back just as they came. */
function fieldsFor(present: readonly Field[], after: Slots, keys: string[]): Partial<Field>[] {
  const wanted = new Map<string, FieldData[]>();
  for (const key of Object.keys(after).filter((key) => key.startsWith(FIELD))) {
    const fields = fieldsIn(after, key);
    wanted.set(key, keys.includes(key) ? fields.map(withText) : [...fields]);
  }
  const kept = present.flatMap(({ id, name }) => {
    const field = wanted.get(fieldKey(name))?.shift();
    return field ? [{ ...field, id }] : [];
  });
  return [...kept, ...[...wanted.values()].flat()];
}
