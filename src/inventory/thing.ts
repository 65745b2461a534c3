import { isDeepStrictEqual } from "node:util";
import { entityListFields } from "../../generated/fields.ts";
import type { EntityOut, EntitySummary, ItemAttachment } from "../../generated/types.ts";
import { memoize } from "../base/memoize.ts";
import { nameKey } from "../base/text.ts";
import type { Field } from "../homebox/entity-writes.ts";
import type { Exported } from "../homebox/export.ts";
import { LINK_TYPE } from "../homebox/records.ts";

export type Attachment = Required<Pick<ItemAttachment, "id" | "type" | "title" | "mimeType" | "primary" | "path">>;
export type { Field };
export type FieldValue = string | number | boolean;

type Relations = "parent" | "tags" | "entityType" | "children" | "attachments" | "fields";
type Totals = "itemCount" | "totalPrice";

/** An item or a place as the mirror holds it. Never changed in place, so identity tells whether it changed. */
export interface Thing extends Readonly<Omit<EntityOut, Relations | Totals>> {
  /** Empty at the top level. */
  readonly parentId: string;
  readonly tagIds: readonly string[];
  readonly typeId: string;
  readonly isPlace: boolean;
  /** Those that came from Homebox's export have no id, and pass for text. See `hasFieldTypes`. */
  readonly fields: readonly Field[];
  /** Unknown or old, unless the thing comes from `live`, `withFiles` or a selection that needs files. */
  readonly attachments: readonly Attachment[];
  /** When these details were first read. Zero while only the list's columns are current. */
  readonly readAt: number;
}

const NONE: readonly never[] = [];

/** The list's own columns. Some can change without `updatedAt` moving, as the main photo does. */
const COLUMNS = entityListFields.filter((key) => !["itemCount", "thumbnailId"].includes(key)) as (keyof Thing &
  keyof EntitySummary)[];

/** It has a key for every column too: adding keys to a copy takes ten times as long as overwriting them. */
const UNREAD = {
  syncChildEntityLocations: false,
  serialNumber: "",
  modelNumber: "",
  manufacturer: "",
  lifetimeWarranty: false,
  warrantyExpires: "",
  warrantyDetails: "",
  purchaseDate: "",
  purchaseFrom: "",
  soldTo: "",
  soldPrice: 0,
  soldNotes: "",
  notes: "",
  fields: NONE,
  attachments: NONE,
  ...Object.fromEntries([...COLUMNS, "thumbnailId"].map((key) => [key, undefined])),
  parentId: "",
  tagIds: NONE,
  typeId: "",
  isPlace: false,
  readAt: 0,
};

/** Lays a list row over what is known. The details count as read only if the record has not changed since. */
export function thingFromRow(row: EntitySummary, known: Thing | undefined): Thing {
  const isCurrent = known !== undefined && COLUMNS.every((key) => known[key] === row[key]);
  if (isCurrent && agreesOnRelations(known, row)) return known;
  const { imageId, thumbnailId } = row;
  return { ...(known ?? UNREAD), ...flatten(row), imageId, thumbnailId, readAt: isCurrent ? known.readAt : 0 } as Thing;
}

/** Gives `known` itself if the record tells nothing new, so that what was worked out from it stays good. */
export function thingFromRecord(record: EntityOut, known?: Thing): Thing {
  const { children: _children, totalPrice: _totalPrice, fields, attachments, ...rest } = record;
  const thing = {
    ...UNREAD,
    ...flatten(rest),
    imageId: record.imageId,
    // Only the list names the thumbnail.
    thumbnailId: known && known.imageId === record.imageId ? known.thumbnailId : undefined,
    fields: fields?.length ? fields : NONE,
    attachments: attachments?.length ? attachments.map(slimAttachment) : NONE,
    readAt: Date.now(),
  } as Thing;
  const isSame = (key: string): boolean =>
    key === "readAt" || isDeepStrictEqual(thing[key as keyof Thing], known?.[key as keyof Thing]);
  return known?.readAt && Object.keys(thing).every(isSame) ? known : thing;
}

/** Lays a row of the export over a list row. The details count as read only if no custom field is missing. */
export function thingFromExport({ details, fields, missingFields }: Exported, known: Thing): Thing {
  const asText = fields.map(
    (field): Field => ({ id: "", type: "text", ...field, numberValue: 0, booleanValue: false }),
  );
  const readAt = missingFields.length > 0 ? 0 : Date.now();
  return { ...known, ...details, fields: asText.length > 0 ? asText : NONE, readAt };
}

/** False for a thing whose custom fields are known only from the export. */
export function hasFieldTypes(thing: Thing): boolean {
  return thing.fields.every(({ id }) => id !== "");
}

function flatten({ parent, tags, entityType, itemCount: _itemCount, ...plain }: EntitySummary): Partial<Thing> {
  return {
    parentId: parent?.id ?? "",
    tagIds: tags?.length ? tags.map((tag) => tag.id) : NONE,
    typeId: entityType?.id ?? "",
    isPlace: entityType?.isLocation ?? false,
    ...plain,
  };
}

/** These change without `updatedAt` moving. */
function agreesOnRelations(thing: Thing, row: EntitySummary): boolean {
  const tags = row.tags ?? [];
  return (
    thing.parentId === (row.parent?.id ?? "") &&
    thing.isPlace === (row.entityType?.isLocation ?? false) &&
    thing.thumbnailId === row.thumbnailId &&
    thing.tagIds.length === tags.length &&
    tags.every((tag) => thing.tagIds.includes(tag.id))
  );
}

function slimAttachment({ id, type, title, mimeType = "", primary, path }: ItemAttachment): Attachment {
  return { id, type, title, mimeType, primary, path };
}

export function isSold(thing: Thing): boolean {
  return thing.soldDate !== "" || thing.soldTo !== "" || thing.soldPrice > 0;
}

/** The custom field that says how and when a thing was lost. */
export const LOST_FIELD = "Lost";

/** An owner's own field of that name may hold a "no". */
export function isLost(thing: Thing): boolean {
  return thing.fields.some(saysLost);
}

const LOST_KEY = nameKey(LOST_FIELD);

function saysLost(field: Field): boolean {
  return fieldNameKey(field.name) === LOST_KEY && !/^(|0|-|no|false)$/i.test(String(fieldValue(field)).trim());
}

/** An item that counts towards worth. */
export function isOwned(thing: Thing): boolean {
  return !thing.isPlace && !thing.archived && !isSold(thing) && !isLost(thing);
}

/** A link attachment's `path` is its address. */
export function isLink(attachment: Attachment): boolean {
  return attachment.mimeType === LINK_TYPE;
}

export function hasPhoto(thing: Thing): boolean {
  return Boolean(thing.imageId) || thing.attachments.some((file) => file.type === "photo" && !file.primary);
}

/** Homebox's web app shows and edits only a field's text, whatever its type. So the text wins, if there is any. */
export function fieldValue({ type, textValue, numberValue, booleanValue }: Omit<Field, "id">): FieldValue {
  if (type === "number") return textValue === "" ? numberValue : (numberIn(textValue) ?? textValue);
  if (type === "boolean") return textValue === "" ? booleanValue : (booleanIn(textValue) ?? textValue);
  return textValue;
}

/** Beyond 15 digits, a number could be rounded. */
export function numberIn(text: string): number | undefined {
  const isNumber = /^-?\d+(\.\d+)?$/.test(text.trim()) && text.replace(/\D/g, "").length <= 15;
  return isNumber ? Number(text) : undefined;
}

export function booleanIn(text: string): boolean | undefined {
  if (/^(true|yes)$/i.test(text.trim())) return true;
  return /^(false|no)$/i.test(text.trim()) ? false : undefined;
}

/** A few names recur on thousands of things. */
const fieldNameKey = memoize(nameKey);

/** Homebox allows several custom fields with one name. */
export function fieldValues(thing: Pick<Thing, "fields">, name: string): FieldValue[] {
  if (thing.fields.length === 0) return [];
  const key = fieldNameKey(name);
  return thing.fields.filter((field) => fieldNameKey(field.name) === key).map(fieldValue);
}
