import { entityUpdateFields } from "../../../generated/fields.ts";
import type { EntityUpdate } from "../../../generated/types.ts";
import { addPeriod, isDay, localDay, parsePeriod } from "../../base/dates.ts";
import { Failure } from "../../base/failure.ts";
import { groupBy } from "../../base/groups.ts";
import { didYouMean, nameKey, quote } from "../../base/text.ts";
import { assetNumber, formatAssetId } from "../../homebox/ids.ts";
import { CONVENTION_FIELDS } from "../../inventory/conventions.ts";
import type { FieldValue } from "../../inventory/thing.ts";
import { canonicalKey } from "../../inventory/where/filter.ts";
import { type Edit, PLAIN_KEYS, type PlainKey, type Slot, type Slots } from "../slots.ts";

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

const WHERE_KEYS: Record<string, string> = {
  in: "parentId",
  parent: "parentId",
  id: "assetId",
  warranty: "warrantyExpires",
  tag: "tags",
};

/** The plain values and custom fields of an input, checked. References are the planner's business. */
export function valuesOf(input: ItemInput): Required<Pick<Edit, "set" | "fields">> & Pick<Edit, "warranty"> {
  checkLists(input);
  const warranty = parsePeriod(input.warrantyExpires ?? "");
  const set: Slots = {};
  for (const key of PLAIN_KEYS) {
    const value = (input as Slots)[key];
    if (value === undefined || value === null || value === "" || (key === "warrantyExpires" && warranty)) continue;
    if (key === "warrantyExpires" && /^lifetime$/i.test(String(value))) set.lifetimeWarranty = true;
    else set[key] = checked(key, value);
  }
  const { lentTo, dueBack, minStock } = input;
  if (minStock !== undefined && minStock < 0) throw new Failure("minStock cannot be negative.");
  const loanPeriod = parsePeriod(dueBack ?? "");
  const fields = [
    ...(input.fields ?? []),
    { name: CONVENTION_FIELDS.lentTo, value: lentTo },
    {
      name: CONVENTION_FIELDS.dueBack,
      value: loanPeriod ? addPeriod(localDay(), loanPeriod) : dueBack && dayOf("dueBack", dueBack),
    },
    { name: CONVENTION_FIELDS.minStock, value: minStock },
  ].flatMap(({ value, ...field }) =>
    value === undefined || value === "" ? [] : [{ ...field, name: field.name.trim(), value }],
  );
  for (const [, repeated] of groupBy(fields, ({ name }) => nameKey(name)).values()) {
    if (repeated) throw new Failure(`The custom field ${quote(repeated.name)} is given twice.`);
  }
  return { set: { ...set, ...input.slots }, fields, warranty };
}

function checked(key: PlainKey, value: Slot): Slot {
  if (typeof value !== entityUpdateFields[key]) throw new Failure(`${key} must be a ${entityUpdateFields[key]}.`);
  if (typeof value === "number" && !(value >= 0 && value < 1e15)) throw new Failure(`${key} cannot be ${value}.`);
  if (/(Date|Expires)$/.test(key)) return dayOf(key, String(value));
  if (key !== "assetId") return typeof value === "string" ? value.toWellFormed() : value;
  const assetId = formatAssetId(assetNumber(String(value).trim()) ?? 0);
  if (!assetId) throw new Failure(`assetId must be a number such as 000-042, not ${quote(String(value))}.`);
  return assetId;
}

/** Homebox would take 03/04/2024 month first without a word, so only spellings with the year first get through. */
export function dayOf(key: string, text: string): string {
  if (/^today$/i.test(text.trim())) return localDay();
  const [, year, month = "", date = ""] = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ]\d\d:.*)?$/.exec(text.trim()) ?? [];
  const day = `${year}-${month.padStart(2, "0")}-${date.padStart(2, "0")}`;
  if (isDay(day) && day >= "1000") return day;
  const periods = /^(warrantyExpires|dueBack)$/.test(key) ? ', or a period such as "2 years"' : "";
  throw new Failure(`${key} must be a real day written YYYY-MM-DD${periods}, not ${quote(text)}.`);
}

/** What `clear` empties. `fieldNames` are the custom fields in use. */
export function clearingOf(
  names: string[],
  fieldNames: () => string[],
): Required<Pick<Edit, "set" | "fields">> & Pick<Edit, "onlyTags"> {
  const clearing: ReturnType<typeof clearingOf> = { set: {}, fields: [] };
  for (const name of names) {
    // An owner's own field "Brand" or "Room" comes before our other words for Homebox's keys.
    const isOwnKey = [...PLAIN_KEYS, "parent", "tags"].includes(name);
    const key =
      !isOwnKey && fieldNames().some((field) => nameKey(field) === nameKey(name)) ? undefined : keyNamed(name);
    if (key === "name" || key === "entityTypeId") throw new Failure(`${name} cannot be empty.`);
    if (key === "tags") clearing.onlyTags = [];
    else if (key) clearing.set[key] = null;
    else for (const field of fieldsNamed(name, fieldNames())) clearing.fields.push({ name: field, value: null });
    if (key && canonicalKey(name) === "warranty" && !/expires/i.test(name)) clearing.set.lifetimeWarranty = null;
  }
  return clearing;
}

function keyNamed(name: string): string | undefined {
  const key = canonicalKey(name.trim());
  return (
    PLAIN_KEYS.find((plain) => canonicalKey(plain) === key) ??
    (Object.hasOwn(WHERE_KEYS, key) ? WHERE_KEYS[key] : undefined)
  );
}

function fieldsNamed(name: string, inUse: string[]): string[] {
  const convention = Object.entries(CONVENTION_FIELDS).find(([key]) => key.toLowerCase() === name.toLowerCase())?.[1];
  const wanted = convention ?? name.replace(/^fields?\./i, "").replace(/^"(.*)"$/, "$1");
  const field = inUse.find((known) => nameKey(known) === nameKey(wanted));
  if (!field)
    throw new Failure(
      `clear: ${quote(name)} is no key and no custom field.${didYouMean(wanted, [...PLAIN_KEYS, "parent", "tags", ...inUse])}`,
    );
  // A thing that is back is no longer due back.
  return convention === CONVENTION_FIELDS.lentTo ? [field, CONVENTION_FIELDS.dueBack] : [field];
}
