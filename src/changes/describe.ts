import { clip } from "../base/text.ts";
import type { RecordKind, Values } from "../homebox/records.ts";
import type { Contents } from "../inventory/contents.ts";
import { KEYS } from "../inventory/fields.ts";
import { formatPrice } from "../inventory/money.ts";
import { chainAbove } from "../inventory/snapshot.ts";
import { fieldValue } from "../inventory/thing.ts";
import { FIELD, type FieldData, type Slot, type Slots, SYNC_FLAG, TAG } from "./slots.ts";

const MAX_SHOWN_CHARACTERS = 120;
const MAX_CONTEXT_CHARACTERS = 30;

/** Gives the name of a thing, tag or type; for a thing, its whole path. */
export interface Namer {
  (id: string): string;
  /** Decides how many decimals a price has. */
  currency: string;
}

export const RECORD_NOUNS: Record<RecordKind, string> = {
  tag: "tag",
  maintenance: "maintenance",
  attachment: "file",
  type: "type",
  template: "template",
};

type Named = Pick<Contents, "tags" | "types"> & {
  things: ReadonlyMap<string, { id: string; name: string; parentId: string }>;
};

/** `newNames` are those of what a plan has yet to make, by placeholder id. */
export function namerFor(named: Named, currency: string, newNames?: ReadonlyMap<string, string>): Namer {
  const nameOf = (id: string): string => {
    const { things, tags, types } = named;
    const thing = things.get(id);
    if (!thing) return (tags.get(id) ?? types.get(id))?.name ?? "(deleted)";
    const names = [thing, ...chainAbove(thing, things)].map(({ name }) => name);
    return names.reverse().join("/");
  };
  return Object.assign((id: string) => newNames?.get(id) ?? nameOf(id), { currency });
}

export function slotName(key: string, slots: Slots, nameOf: Namer): string {
  if (key.startsWith(TAG)) return `tag ${nameOf(key.slice(TAG.length))}`;
  if (key.startsWith(FIELD)) return (slots[key] as FieldData[] | null)?.[0]?.name ?? key.slice(FIELD.length);
  return { parentId: "parent", entityTypeId: "type" }[key] ?? key;
}

export function slotText(key: string, slot: Slot | undefined, nameOf: Namer): string {
  if (Array.isArray(slot)) return slot.map((field) => valueText(fieldValue(field))).join(", ");
  if (key === "parentId" || key === "entityTypeId") return slot ? nameOf(String(slot)) : "(none)";
  const type = KEYS.find(({ property }) => property === key)?.type;
  if (type === "money" && slot) return formatPrice(Number(slot), nameOf.currency);
  if (key === "quantity") return String(slot ?? 0);
  return valueText(slot ?? (type === "flag" || key === SYNC_FLAG ? false : ""));
}

/** `parent: Garage → Shed; +tag Tools` */
export function describeChange(before: Slots, after: Slots, keys: string[], nameOf: Namer): string {
  const parts = keys.map((key) => {
    const name = slotName(key, after[key] ? after : before, nameOf);
    if (key.startsWith(TAG)) return `${after[key] ? "+" : "-"}${name}`;
    const [old, now] = fromFirstDifference(before[key], after[key]);
    return `${name}: ${slotText(key, old, nameOf)} → ${slotText(key, now, nameOf)}`;
  });
  return parts.join("; ");
}

/** A long text is clipped, which would hide a change near its end. */
function fromFirstDifference(old: Slot | undefined, now: Slot | undefined): (Slot | undefined)[] {
  if (typeof old !== "string" || typeof now !== "string") return [old, now];
  if (Math.max(old.length, now.length) <= MAX_SHOWN_CHARACTERS) return [old, now];
  let same = 0;
  while (same < old.length && old[same] === now[same]) same++;
  const start = same - MAX_CONTEXT_CHARACTERS;
  return start > 0 ? [old, now].map((text) => `…${text.slice(start).toWellFormed()}`) : [old, now];
}

/** Where a new thing is, and the values that may not be just as they were typed. */
export function describeNew(slots: Slots, nameOf: Namer): string {
  const isWorthSaying = (key: string): boolean =>
    Boolean(slots[key]) && (key === "quantity" ? slots[key] !== 1 : /^(purchasePrice|warrantyExpires)$/.test(key));
  const values = Object.keys(slots)
    .filter(isWorthSaying)
    .map((key) => `${key} ${slotText(key, slots[key], nameOf)}`);
  return [slots.parentId ? `in ${nameOf(String(slots.parentId))}` : "at the top level", ...values].join(", ");
}

export function recordName(kind: RecordKind, values: Values): string {
  return `${RECORD_NOUNS[kind]} ${JSON.stringify(clip(String(values.name ?? values.title ?? ""), 120))}`;
}

/** A new file or maintenance entry, with the values that tell it from its namesakes. */
export function describeRecord(kind: RecordKind, values: Values, nameOf: Namer): string {
  const keys = ["type", "primary", "completedDate", "scheduledDate", "cost"].filter(
    (key) => values[key] && values[key] !== "0",
  );
  const name = recordName(kind, values);
  return keys.length > 0 ? `${name} (${describeValues(undefined, values, keys, nameOf)})` : name;
}

export function describeValues(before: Values | undefined, after: Values, keys: string[], nameOf: Namer): string {
  const text = (key: string, value: unknown): string =>
    key.endsWith("Id") && value ? nameOf(String(value)) : valueText(value);
  return keys
    .map((key) =>
      before ? `${key}: ${text(key, before[key])} → ${text(key, after[key])}` : `${key} ${text(key, after[key])}`,
    )
    .join(before ? "; " : ", ");
}

function valueText(value: unknown): string {
  if (value === "" || value === undefined || value === null) return "(none)";
  if (typeof value !== "string") return clip(JSON.stringify(value), MAX_SHOWN_CHARACTERS);
  return /^[\d.-]+$/.test(value) ? value : JSON.stringify(clip(value, MAX_SHOWN_CHARACTERS));
}
