import { localDay } from "../../base/dates.ts";
import { Failure } from "../../base/failure.ts";
import { didYouMean, nameKey, quote } from "../../base/text.ts";
import { CONVENTION_FIELDS, isLent, isLow } from "../conventions.ts";
import { lookUp, pathKey } from "../references.ts";
import { textsOf } from "../search/texts.ts";
import type { Snapshot } from "../snapshot.ts";
import { fieldValues, hasPhoto, isOwned, isSold, type Thing } from "../thing.ts";
import { type Expression, type Term, termsOf, type Value } from "./syntax.ts";
import { codeTest, dayTest, fieldTest, numberTest, type Test, textTest } from "./values.ts";

export interface Filter {
  matches: Test<Thing>;
  /** For a match: whether the filter asked for it although it is a place, sold or archived. */
  asksFor: Test<Thing>;
}

/** What must be current for a filter to be right, beyond the list's columns. */
export type Need = "details" | "photos" | "files";

interface Key {
  test(value: Value, snapshot: Snapshot, key: string): Test<Thing>;
  has(thing: Thing, snapshot: Snapshot): boolean;
  /** The list's columns are enough. */
  listed?: boolean;
}

function keyOn<Stored>(
  compile: (value: Value, key: string) => Test<Stored>,
  read: (thing: Thing) => Stored,
  listed = false,
): Key {
  return {
    test(value, _snapshot, key) {
      const test = compile(value, key);
      return (thing) => test(read(thing));
    },
    has: (thing) => Boolean(read(thing)),
    listed,
  };
}

const hasParent = (thing: Thing): boolean => thing.parentId !== "";

const KEYS: Record<string, Key> = {
  id: {
    test({ text }, snapshot) {
      const { id } = snapshot.resolve(text, "entity");
      return (thing) => thing.id === id;
    },
    has: (thing) => thing.assetId !== "",
    listed: true,
  },
  in: {
    test({ text }, snapshot) {
      const inside = new Set(snapshot.descendants(container(snapshot, text).id));
      return (thing) => inside.has(thing);
    },
    has: hasParent,
    listed: true,
  },
  parent: {
    test({ text }, snapshot) {
      const { id } = container(snapshot, text);
      return (thing) => thing.parentId === id;
    },
    has: hasParent,
    listed: true,
  },
  tag: {
    test({ text }, snapshot) {
      const family = snapshot.tagFamily(snapshot.resolve(text, "tag").id);
      return (thing) => thing.tagIds.some((id) => family.has(id));
    },
    has: (thing, snapshot) => snapshot.tagsOf(thing).length > 0,
    listed: true,
  },
  type: {
    test({ text }, snapshot) {
      const types = [...snapshot.types.values()];
      const ids = types.filter(({ id, name }) => id === text || nameKey(name) === nameKey(text)).map(({ id }) => id);
      if (ids.length === 0)
        unknown(
          "type",
          text,
          types.map(({ name }) => name),
        );
      return (thing) => ids.includes(thing.typeId);
    },
    has: (thing) => thing.typeId !== "",
    listed: true,
  },
  name: keyOn(textTest, (thing) => thing.name, true),
  description: keyOn(textTest, (thing) => thing.description, true),
  notes: keyOn(textTest, (thing) => thing.notes),
  maker: keyOn(textTest, (thing) => thing.manufacturer),
  model: keyOn(codeTest, (thing) => thing.modelNumber),
  serial: keyOn(codeTest, (thing) => thing.serialNumber),
  vendor: keyOn(textTest, (thing) => thing.purchaseFrom),
  price: keyOn(numberTest, (thing) => thing.purchasePrice, true),
  quantity: keyOn(numberTest, (thing) => thing.quantity, true),
  bought: keyOn(dayTest, (thing) => thing.purchaseDate),
  sold: keyOn(dayTest, (thing) => thing.soldDate),
  // A lifetime warranty outlasts every date, whatever end date was left beside it.
  warranty: keyOn(dayTest, (thing) => (thing.lifetimeWarranty ? "9999-12-31" : thing.warrantyExpires)),
  added: keyOn(dayTest, (thing) => localDay(thing.createdAt), true),
  changed: keyOn(dayTest, (thing) => localDay(thing.updatedAt), true),
};

/** Homebox's own names for the same keys, and other words that come to mind first. */
const SYNONYMS = new Map(
  Object.entries({
    assetid: "id",
    place: "in",
    location: "in",
    room: "in",
    tags: "tag",
    manufacturer: "maker",
    brand: "maker",
    modelnumber: "model",
    serialnumber: "serial",
    purchasefrom: "vendor",
    purchaseprice: "price",
    qty: "quantity",
    purchasedate: "bought",
    solddate: "sold",
    warrantyexpires: "warranty",
    photos: "photo",
    path: "in",
  }),
);

const STATES: Record<string, Test<Thing>> = {
  insured: (thing) => thing.insured,
  archived: (thing) => thing.archived,
  sold: isSold,
  place: (thing) => thing.isPlace,
  item: (thing) => !thing.isPlace,
  lent: isLent,
  low: isLow,
  any: () => true,
};
const WIDENING_STATES = ["archived", "sold", "place", "any"];

const FILES: Record<string, Test<Thing>> = {
  photo: hasPhoto,
  receipt: (thing) => thing.attachments.some((file) => file.type === "receipt"),
  manual: (thing) => thing.attachments.some((file) => file.type === "manual"),
};

const never = (): boolean => false;

export function needsOf(expression: Expression): Set<Need> {
  const needs = new Set<Need>();
  for (const term of termsOf(expression)) {
    const isAboutWords = ["has", "no", "is"].includes(term.key) && term.field === undefined;
    for (const word of isAboutWords ? term.values.map(({ text }) => canonicalKey(text)) : [canonicalKey(term.key)]) {
      if (word === "photo") needs.add("photos");
      else if (Object.hasOwn(FILES, word)) needs.add("files").add("details");
      else if (!KEYS[word]?.listed && !["insured", "archived", "any"].includes(word)) needs.add("details");
    }
  }
  return needs;
}

/** Whether a thing is selected: it matches, and is an item still owned or was asked for. */
export function selects(filter: Filter, thing: Thing, inScope: Test<Thing> = isOwned): boolean {
  return filter.matches(thing) && (inScope(thing) || filter.asksFor(thing));
}

export function compile(expression: Expression, snapshot: Snapshot): Filter {
  if (expression.kind === "term") return compileTerm(expression, snapshot);
  if (expression.kind === "not") {
    const { matches } = compile(expression.part, snapshot);
    return { matches: (thing) => !matches(thing), asksFor: never };
  }
  const parts = expression.parts.map((part) => compile(part, snapshot));
  if (expression.kind === "or") return anyOf(parts);
  return {
    matches: (thing) => parts.every((part) => part.matches(thing)),
    asksFor: (thing) => parts.some((part) => part.asksFor(thing)),
  };
}

function anyOf(parts: Filter[]): Filter {
  if (parts.length === 1) return parts[0] as Filter;
  return {
    matches: (thing) => parts.some((part) => part.matches(thing)),
    asksFor: (thing) => parts.some((part) => part.asksFor(thing) && part.matches(thing)),
  };
}

function compileTerm(term: Term, snapshot: Snapshot): Filter {
  const key = canonicalKey(term.key);
  if (key === "has" || key === "no") {
    const tests =
      term.field === undefined
        ? term.values.map(({ text }) => presence(canonicalKey(text), snapshot))
        : [fieldTerm(term.field, snapshot, (stored) => stored !== "")];
    return { matches: (thing) => tests.some((test) => test(thing) === (key === "has")), asksFor: never };
  }
  return anyOf(term.values.map((value) => compileValue(key, term.field, value, snapshot)));
}

function compileValue(key: string, field: string | undefined, value: Value, snapshot: Snapshot): Filter {
  if (key === "is") {
    const state = value.text.toLowerCase().replace(/^location$/, "place");
    const matches = entry(STATES, state) ?? unknown("is: state", value.text, Object.keys(STATES));
    return { matches, asksFor: WIDENING_STATES.includes(state) ? matches : never };
  }
  if (field !== undefined) {
    return { matches: fieldTerm(field, snapshot, fieldTest(value, `field.${quote(field)}`)), asksFor: never };
  }
  if (key === "text") {
    const test = textTest(value, "A bare word");
    return { matches: (thing) => textsOf(thing, snapshot).some(({ text }) => test(text)), asksFor: never };
  }
  const { test } = entry(KEYS, key) ?? unknownKey(key);
  const matches = test(value, snapshot, key);
  const asksFor = key === "id" || key === "sold" ? matches : key === "type" ? (thing: Thing) => thing.isPlace : never;
  return { matches, asksFor };
}

function presence(word: string, snapshot: Snapshot): Test<Thing> {
  const key = entry(KEYS, word);
  if (key) return (thing) => key.has(thing, snapshot);
  return (
    entry(FILES, word) ?? unknown("has: or no: key", word, [...Object.keys(KEYS), ...Object.keys(FILES), "field.NAME"])
  );
}

/** The custom fields in use, and the conventional ones even before they are. */
export function fieldNames(snapshot: Snapshot): string[] {
  const names = new Set<string>(Object.values(CONVENTION_FIELDS));
  for (const thing of snapshot.all) for (const field of thing.fields) names.add(field.name);
  return [...names];
}

function fieldTerm(name: string, snapshot: Snapshot, test: ReturnType<typeof fieldTest>): Test<Thing> {
  const names = fieldNames(snapshot);
  const isKnown = names.some((known) => nameKey(known) === nameKey(name));
  if (!isKnown && snapshot.unread === 0) unknown("custom field", name, names);
  return (thing) => fieldValues(thing, name).some(test);
}

/** A place comes before an item of the same name, which is seldom the container meant. */
function container(snapshot: Snapshot, reference: string): Thing {
  const place = lookUp(snapshot, reference, "place");
  const item = place && snapshot.namedAsEndOf(pathKey(place.name)).find((thing) => !thing.isPlace);
  return place && !(item && snapshot.children(item.id).length > 0) ? place : snapshot.resolve(reference, "entity");
}

export function canonicalKey(word: string): string {
  const plain = word.toLowerCase().replaceAll("_", "");
  return SYNONYMS.get(plain) ?? plain;
}

function entry<Entry>(table: Record<string, Entry>, name: string): Entry | undefined {
  return Object.hasOwn(table, name) ? table[name] : undefined;
}

function unknownKey(key: string): never {
  if (Object.hasOwn(STATES, key)) throw new Failure(`where has no key "${key}". Write is:${key} or -is:${key}.`);
  return unknown("where key", key, [...Object.keys(KEYS), "is", "has", "no", "field.NAME"]);
}

function unknown(what: string, given: string, known: string[]): never {
  const choices = known.length > 0 ? ` There are: ${known.slice(0, 40).join(", ")}.` : "";
  throw new Failure(`There is no ${what} ${quote(given)}.${didYouMean(given, known)}${choices}`);
}
