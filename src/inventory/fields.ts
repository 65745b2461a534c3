/**
 * The field table: every key by which things are filtered, sorted, shown, edited, imported and exported.
 * A new key is one row of `DECLARED`. A field that Homebox adds gets a row by itself, after `make regen`.
 */
import { entityFields, entityListFields, entityUpdateFields } from "../../generated/fields.ts";
import { localDay, standardDate } from "../base/dates.ts";
import { Failure } from "../base/failure.ts";
import { didYouMean, nameKey, quote } from "../base/text.ts";
import { DAY_KEYS } from "../homebox/early-dates.ts";
import { maxTextBytes } from "../homebox/limits.ts";
import {
  CONVENTION_FIELDS,
  countIn,
  expiryText,
  isExpired,
  isLent,
  isLow,
  OTHER_EXPIRY_FIELDS,
} from "./conventions.ts";
import { looseScaleOf, type Scale } from "./measures.ts";
import { costOf, formatMoney, formatPrice, spendOn, sumMoney } from "./money.ts";
import { lookUp, pathKey, resolveContainer, resolveTypes } from "./references.ts";
import type { Snapshot } from "./snapshot.ts";
import { booleanIn, type FieldValue, fieldValues, hasPhoto, isLost, isOwned, isSold, type Thing } from "./thing.ts";
import { ageInYears, estimatedValue, replacementOf, usefulLifeOf } from "./valuation.ts";
import { textTest } from "./where/values.ts";

/** `text` matches by whole words, a `code` by any part, and a `reference` names another record. */
export type KeyType = "text" | "code" | "number" | "money" | "day" | "flag" | "reference";
export type KeyValue = FieldValue | string[] | undefined;

/**
 * What must be current for a value to be right, beyond what Homebox's list gives.
 * - `columns`: Homebox's own fields and our conventions, which its export gives.
 * - `details`: those, and every custom field.
 * - `photos`: which picture is a thing's main one.
 * - `files`, `fieldTypes`: what only a thing's own record shows. These are read for the things that a filter leaves.
 * - `maintenance`: the tasks that were done, read live.
 */
export type Need = "columns" | "details" | "photos" | "files" | "fieldTypes" | "maintenance";

type Reader<Value> = (thing: Thing, snapshot: Snapshot) => Value;

export interface Key {
  /** What `where`, `sort` and `show` call it. Case and underscores make no difference. */
  name: string;
  aliases: string[];
  type: KeyType;
  /** The property of Homebox's record that stores it. */
  property?: string;
  /** The custom field that stores it. A key with neither is computed. */
  customField?: string;
  /** Owners' own names for that custom field. `set` writes the one that a thing has. */
  otherFields?: string[];
  /** A price for one unit, so a total multiplies it by the quantity. */
  isPerUnit?: boolean;
  /** Groups, and a filter for one number, go by its whole part: a thing of 5.7 years is 5 years old. */
  isCountedWhole?: boolean;
  /** What `set` calls it, if it takes a plain value. */
  setAs?: string;
  /** Homebox's limit on its text. */
  maxBytes?: number;
  needs: Need[];
  /** The value to compare, group and add up. A number that is unknown is undefined. A day may be a month or a year. */
  read: Reader<KeyValue>;
  /** The value as a reply shows it. Empty if there is none. */
  display: Reader<string>;
  /** For `has:` and `no:`. */
  has: Reader<boolean>;
  /** Where the order is not that of `read`. An empty text sorts last. */
  sortBy?: Reader<string | number>;
  /** For a reference: looks up what was written, and gives the test of a thing. */
  match?(reference: string, snapshot: Snapshot): (thing: Thing) => boolean;
  /** Which of its matches a filter on this key selects although they are places, sold, lost or archived. */
  widensTo?(thing: Thing): boolean;
  /** Other keys that `clear` empties with it, when called by its `name`. */
  clearsToo?: string[];
  /** Named in the description of `where`, which every conversation pays for in tokens. */
  isAdvertised?: boolean;
  /** A search that filters by it also shows it, since the answer usually needs the value. */
  isShownWhenFiltered?: boolean;
  /** A sentence for the docs. */
  about?: string;
}

const always = (): boolean => true;
const hasParent = (thing: Thing): boolean => thing.parentId !== "";
const advertised = { isAdvertised: true };
const advertisedAndShown = { isAdvertised: true, isShownWhenFiltered: true };

/** The stored keys are in the order of an export's columns. */
const DECLARED: Key[] = [
  stored("name", "text", advertised),
  stored("quantity", "number", { ...advertised, aliases: ["qty"] }),
  stored("description", "text"),
  stored("manufacturer", "text", { ...advertised, name: "maker", aliases: ["brand"] }),
  stored("modelNumber", "code", { ...advertisedAndShown, name: "model" }),
  stored("serialNumber", "code", { ...advertisedAndShown, name: "serial" }),
  stored("purchasePrice", "money", {
    ...advertised,
    name: "price",
    isPerUnit: true,
    about: "Per unit. None counts as 0.",
  }),
  stored("purchaseFrom", "text", { ...advertised, name: "vendor" }),
  stored("purchaseDate", "day", { ...advertisedAndShown, name: "bought" }),
  stored("insured", "flag"),
  stored("lifetimeWarranty", "flag"),
  stored("warrantyExpires", "day", {
    ...advertisedAndShown,
    name: "warranty",
    about: "A lifetime warranty ends after every date.",
    read: (thing) => (thing.lifetimeWarranty ? "9999-12-31" : thing.warrantyExpires),
    display: (thing) => (thing.lifetimeWarranty ? "lifetime" : thing.warrantyExpires),
    clearsToo: ["lifetimeWarranty"],
  }),
  stored("warrantyDetails", "text"),
  stored("notes", "text"),
  stored("archived", "flag", { widensTo: always }),
  stored("soldTo", "text", { widensTo: always }),
  stored("soldPrice", "money", { widensTo: isSold }),
  stored("soldDate", "day", { ...advertised, name: "sold", widensTo: always }),
  stored("soldNotes", "text", { widensTo: always }),
  stored("assetId", "reference", {
    ...advertised,
    name: "id",
    about: "One thing, by any reference. It sorts by asset ID, and shows the UUID.",
    display: (thing) => thing.id,
    match(reference, snapshot) {
      const { id } = thingNamed(reference, snapshot);
      return (thing) => thing.id === id;
    },
    widensTo: always,
  }),
  timestamp("createdAt", { ...advertisedAndShown, name: "added" }),
  timestamp("updatedAt", { ...advertisedAndShown, name: "changed" }),

  relation("in", (thing, snapshot) => snapshot.path(thing), {
    aliases: ["place", "location", "room", "path"],
    about: "What is in a place or container, at any depth. `in:*/Kitchen` is every one of that name.",
    has: hasParent,
    match(reference, snapshot) {
      const inside = new Set(containersNamed(reference, snapshot).flatMap(({ id }) => snapshot.descendants(id)));
      return (thing) => inside.has(thing);
    },
  }),
  relation("parent", (thing, snapshot) => snapshot.things.get(thing.parentId)?.name, {
    about: "What is directly in a place or container. `parent:/` is the top level.",
    has: hasParent,
    match(reference, snapshot) {
      if (reference.trim() === "/") return (thing) => !hasParent(thing);
      const { id } = resolveContainer(snapshot, reference);
      return (thing) => thing.parentId === id;
    },
  }),
  relation("tag", (thing, snapshot) => snapshot.tagsOf(thing).map(({ name }) => name), {
    aliases: ["tags"],
    about: "The tag, or any tag below it.",
    match(reference, snapshot) {
      const family = snapshot.tagFamily(snapshot.resolve(reference, "tag").id);
      return (thing) => thing.tagIds.some((id) => family.has(id));
    },
  }),
  relation("type", (thing, snapshot) => snapshot.types.get(thing.typeId)?.name, {
    about: "The entity type.",
    match(reference, snapshot) {
      const ids = resolveTypes(snapshot, reference);
      return (thing) => ids.includes(thing.typeId);
    },
    widensTo: (thing) => thing.isPlace,
  }),

  convention("lentTo", "text", CONVENTION_FIELDS.lentTo, { clearsToo: ["dueBack"] }),
  convention("dueBack", "day", CONVENTION_FIELDS.dueBack),
  convention("minStock", "number", CONVENTION_FIELDS.minStock),
  convention("quantityBought", "number", CONVENTION_FIELDS.quantityBought),
  convention("splitFrom", "text", CONVENTION_FIELDS.splitFrom),
  convention("macAddress", "code", CONVENTION_FIELDS.macAddress),
  convention("expires", "day", CONVENTION_FIELDS.expires, {
    ...advertised,
    aliases: ["expiry"],
    otherFields: OTHER_EXPIRY_FIELDS,
    about: `It also reads ${OTHER_EXPIRY_FIELDS.map((name) => `\`${name}\``).join(", ")}.`,
    read: (thing) => standardDate(expiryText(thing)),
    display: expiryText,
    has: (thing) => expiryText(thing) !== "",
  }),
  convention("lost", "text", CONVENTION_FIELDS.lost, {
    about: "How it was lost, such as `stolen`, and when. A lost thing is no longer owned.",
    has: isLost,
    widensTo: always,
  }),
  convention("seen", "day", CONVENTION_FIELDS.seen, { aliases: ["lastSeen"] }),
  convention("replacementCost", "money", CONVENTION_FIELDS.replacementCost, { isPerUnit: true }),
  convention("usefulLife", "text", CONVENTION_FIELDS.usefulLife, {
    about: "Such as `8 years`. A tag's description may hold `Useful life 8 years` for its things.",
    sortBy: (thing, snapshot) => usefulLifeOf(thing, snapshot) ?? "",
  }),

  computed("worth", "money", (thing) => sumMoney([costOf(thing)]), {
    ...advertised,
    about: "Price times quantity.",
    needs: [],
    display: rounded(costOf),
  }),
  computed("spent", "money", (thing) => sumMoney([spendOn(thing)]), {
    about: "Price times the larger of the quantity and `Quantity bought`.",
    isShownWhenFiltered: true,
    display: rounded(spendOn),
    widensTo: (thing) => !thing.isPlace,
  }),
  computed("age", "number", (thing) => ageInYears(thing), {
    ...advertisedAndShown,
    about: "Years since the purchase. A lost thing stops ageing on the day of its loss.",
    isCountedWhole: true,
    display: (thing) => (thing.purchaseDate ? `${ageInYears(thing)?.toFixed(1)} years` : ""),
  }),
  computed("replacement", "money", replacementOf, {
    ...advertisedAndShown,
    isPerUnit: true,
    about: "Per unit: the replacement cost, or else the price.",
  }),
  computed("value", "money", estimatedValue, {
    ...advertisedAndShown,
    isPerUnit: true,
    about:
      "An estimate per unit: `replacement`, less straight-line depreciation over the useful life, down to a tenth.",
    display: rounded(estimatedValue),
  }),
  computed("maintenance", "money", upkeepOf, {
    ...advertisedAndShown,
    about: "What all its completed maintenance cost. `has:maintenance` is any that was done, even for nothing.",
    needs: ["maintenance"],
    has: (thing, snapshot) => snapshot.tasksDone(thing.id).length > 0,
  }),
  computed("serviced", "day", lastServiced, {
    ...advertisedAndShown,
    about: "When maintenance was last completed.",
    needs: ["maintenance"],
  }),
  computed("isPlace", "flag", (thing) => thing.isPlace, { needs: [], widensTo: always }),
  computed("photo", "flag", hasPhoto, { aliases: ["photos"], needs: ["photos", "files"] }),
  computed("receipt", "flag", (thing) => hasFile(thing, "receipt"), { needs: ["details", "files"] }),
  computed("manual", "flag", (thing) => hasFile(thing, "manual"), { needs: ["details", "files"] }),
  computed("fields", "text", allCustomFields, { about: "Every custom field, with its value." }),
];

/** What `is:` takes besides the keys of type `flag`. */
export const STATES: Key[] = [
  computed("lent", "flag", isLent),
  computed("low", "flag", isLow),
  computed("empty", "flag", isEmpty),
  computed("expired", "flag", isExpired),
  computed("lost", "flag", isLost, { widensTo: always }),
  computed("sold", "flag", isSold, { widensTo: always }),
  computed("place", "flag", (thing) => thing.isPlace, { aliases: ["location"], needs: [], widensTo: always }),
  computed("item", "flag", (thing) => !thing.isPlace, { needs: [] }),
  computed("any", "flag", always, { needs: [], widensTo: always }),
];

/** Properties of Homebox's record that are no facts about a thing. */
const INTERNAL = /^(id|itemCount|totalPrice|syncChildEntityLocations)$|Id$/;

export const KEYS: readonly Key[] = [...DECLARED, ...undeclaredKeys()];

/** The keys that `set` takes a plain value for. */
export const SETTABLE_KEYS = KEYS.filter((key): key is Key & { setAs: string } => key.setAs !== undefined);

/** By its name or any alias. */
export function findKey(word: string, among: readonly Key[] = KEYS): Key | undefined {
  const wanted = spelling(word);
  const isWanted = (name: string): boolean => spelling(name) === wanted;
  return among.find(({ name }) => isWanted(name)) ?? among.find(({ aliases }) => aliases.some(isWanted));
}

/** A key of the table, or a custom field as a key. Throws if it is neither. */
export function keyOrCustomField(word: string, snapshot: Snapshot): Key {
  const given = word.trim();
  const key = findKey(given);
  if (key?.name === given) return key;
  const names = customFieldNames(snapshot);
  // An owner's own field "Brand" comes before our other words for a key.
  if (key && !names.includes(given)) return key;
  const wanted = withoutFieldPrefix(given);
  const field = names.find((name) => name === wanted) ?? names.find((name) => nameKey(name) === nameKey(wanted));
  if (field) return customFieldKey(field);
  const keys = KEYS.map(({ name }) => name);
  throw new Failure(
    `There is no column ${quote(word)}.${didYouMean(wanted, [...keys, ...names])} There are: ${keys.join(", ")}, and custom fields.`,
  );
}

/** What must be current to sort, show, group or add up by these keys, each as a caller wrote it. */
export function needsOfKeys(written: (string | undefined)[]): Need[] {
  const words = written.flatMap((text) => text?.match(/\w+/g) ?? []);
  const needsOfWord = (word: string): Need[] => {
    const key = findKey(word);
    // Any word but a key's own name may be one of the owner's custom fields.
    return key?.name === word ? key.needs : ["details", ...(key?.needs ?? [])];
  };
  return ["columns", ...words.flatMap(needsOfWord)];
}

/** `field."Min stock"` is `Min stock`. */
export function withoutFieldPrefix(word: string): string {
  return word.replace(/^fields?\./i, "").replace(/^"(.*)"$/, "$1");
}

/** The custom fields in use, and the conventional ones even before they are. */
export function customFieldNames(snapshot: Snapshot): string[] {
  return [...new Set([...KEYS.flatMap(({ customField }) => customField ?? []), ...snapshot.fieldNames])];
}

/** A property just as Homebox stores it. Homebox leaves some out when they are empty. */
export function storedValue(thing: Thing, property: string): FieldValue {
  const value = thing[property as keyof Thing] as FieldValue | null | undefined;
  return value ?? { string: "", number: 0, boolean: false }[entityFields[property as keyof typeof entityFields]];
}

/** The JSON type of the value that `set` takes. */
export function jsonTypeOf({ type }: Key): "string" | "number" | "boolean" {
  if (type === "number" || type === "money") return "number";
  return type === "flag" ? "boolean" : "string";
}

// The kinds of row. Each fills in what its `options` leave out.

/** Worked out from a thing, so it cannot be set. */
function computed(name: string, type: KeyType, read: Reader<KeyValue>, options: Partial<Key> = {}): Key {
  const display: Reader<string> = (thing, snapshot) => {
    const value = read(thing, snapshot);
    if (type !== "money") return displayValue(value);
    return value ? formatPrice(Number(value), snapshot.currency) : "";
  };
  const has: Reader<boolean> = (thing, snapshot) =>
    type === "flag" ? read(thing, snapshot) === true : display(thing, snapshot) !== "";
  return { name, aliases: [], type, needs: ["details"], read, display, has, ...options };
}

/** A property of Homebox's record. Homebox's own name for it always works too. */
function stored(property: string, type: KeyType, options: Partial<Key> = {}): Key {
  const read = options.read ?? ((thing: Thing) => storedValue(thing, property));
  return computed(property, type, read, {
    property,
    setAs: property in entityUpdateFields ? property : undefined,
    maxBytes: maxTextBytes("entity", property),
    needs: entityListFields.includes(property) ? [] : ["columns"],
    // Homebox stores a missing number as 0.
    has: (thing, snapshot) => Boolean(read(thing, snapshot)),
    ...options,
    aliases: [...(options.name ? [property] : []), ...(options.aliases ?? [])],
  });
}

/** A moment that Homebox records. It compares as a day, and sorts by the time. */
function timestamp(property: string, options: Partial<Key> = {}): Key {
  const timeOf = (thing: Thing): number => Date.parse(String(storedValue(thing, property)));
  return stored(property, "day", {
    setAs: undefined,
    read: (thing) => (timeOf(thing) ? localDay(timeOf(thing)) : ""),
    sortBy: (thing) => timeOf(thing) || "",
    ...options,
  });
}

/** A link to other records. Edits to these are planned one by one, since a place or tag may have to be made. */
function relation(name: string, read: Reader<KeyValue>, options: Partial<Key>): Key {
  return computed(name, "reference", read, { ...advertised, needs: [], ...options });
}

/** A fact that Homebox has no place for, kept in a text custom field that its web app shows. */
function convention(name: string, type: KeyType, customField: string, options: Partial<Key> = {}): Key {
  const read = (thing: Thing): KeyValue => parseValue(String(fieldValues(thing, customField)[0] ?? "").trim(), type);
  return computed(name, type, read, {
    customField,
    setAs: name,
    maxBytes: maxTextBytes("field", "textValue"),
    display: (thing) => customFieldText(thing, customField),
    has: (thing) => customFieldText(thing, customField) !== "",
    isShownWhenFiltered: true,
    ...options,
  });
}

/** Most custom fields are text, and as text 1.25 would sort after 1.5. */
function customFieldKey(customField: string): Key {
  const display = (thing: Thing): string => customFieldText(thing, customField);
  let scale: Scale | undefined;
  const sortBy: Reader<string | number> = (thing, snapshot) => {
    scale ??= looseScaleOf(snapshot.all.map(display));
    return scale.amountIn(display(thing)) ?? standardDate(display(thing)) ?? display(thing);
  };
  return computed(customField, "text", display, { customField, display, sortBy });
}

/** Rows for the properties in Homebox's description that have none above. */
function undeclaredKeys(): Key[] {
  return Object.entries(entityFields).flatMap(([property, jsonType]) => {
    if (INTERNAL.test(property) || DECLARED.some((key) => key.property === property)) return [];
    const options = { isShownWhenFiltered: true };
    return property.endsWith("At")
      ? timestamp(property, options)
      : stored(property, typeFor(property, jsonType), options);
  });
}

/** Homebox's description does not mark days or money, but its names do. */
function typeFor(property: string, jsonType: string): KeyType {
  if (jsonType === "boolean") return "flag";
  if (jsonType === "number") return /(Price|Cost)$/.test(property) ? "money" : "number";
  return DAY_KEYS.includes(property) ? "day" : "text";
}

function parseValue(text: string, type: KeyType): KeyValue {
  if (type === "number" || type === "money") return countIn(text);
  if (type === "day") return standardDate(text);
  return type === "flag" ? booleanIn(text) : text;
}

function displayValue(value: KeyValue): string {
  if (Array.isArray(value)) return value.join(", ");
  if (typeof value === "boolean") return value ? "yes" : "no";
  return String(value ?? "");
}

/** An amount that we work out is shown with no more than the currency's decimals. */
function rounded(amountOf: Reader<number>): Reader<string> {
  return (thing, snapshot) => {
    const amount = amountOf(thing, snapshot);
    return amount ? formatMoney(amount, snapshot.currency) : "";
  };
}

/** By any reference, or else by words that only one thing has in its name. */
function thingNamed(reference: string, snapshot: Snapshot): Thing {
  const exact = lookUp(snapshot, reference, "entity");
  if (exact) return exact;
  const hasWords = textTest({ operator: "", text: reference, quoted: true }, "id");
  const [only, other] = /\p{L}/u.test(reference) ? snapshot.all.filter(({ name }) => hasWords(name)) : [];
  return only && !other ? only : snapshot.resolve(reference, "entity");
}

/** One container, or after a leading star and slash, every one whose path ends so. */
function containersNamed(reference: string, snapshot: Snapshot): Thing[] {
  if (!reference.startsWith("*/")) return [resolveContainer(snapshot, reference)];
  const tail = reference.slice("*/".length);
  const key = pathKey(tail);
  const namesakes = snapshot.namedAsEndOf(key).filter((thing) => pathKey(snapshot.fullPath(thing)).endsWith(key));
  return namesakes.length > 0 ? namesakes : [resolveContainer(snapshot, tail)];
}

/** An item that has run out, or a place with nothing owned in it at any depth. */
function isEmpty(thing: Thing, snapshot: Snapshot): boolean {
  return thing.isPlace ? !snapshot.descendants(thing.id).some(isOwned) : thing.quantity === 0;
}

function upkeepOf(thing: Thing, snapshot: Snapshot): number {
  return sumMoney(snapshot.tasksDone(thing.id).map(({ cost }) => Number(cost)));
}

function lastServiced(thing: Thing, snapshot: Snapshot): string {
  const days = snapshot.tasksDone(thing.id).map(({ completedDate }) => completedDate);
  return days.sort().at(-1) ?? "";
}

function customFieldText(thing: Thing, name: string): string {
  return fieldValues(thing, name)
    .map((value) => displayValue(value))
    .join(", ");
}

function allCustomFields(thing: Thing): string {
  return thing.fields.map(({ name }) => `${name}: ${fieldValues(thing, name).join(", ")}`).join("; ");
}

function hasFile(thing: Thing, type: string): boolean {
  return thing.attachments.some((file) => file.type === type);
}

function spelling(word: string): string {
  return word.toLowerCase().replaceAll("_", "");
}
