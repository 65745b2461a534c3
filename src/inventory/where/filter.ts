import { parseDayRange } from "../../base/dates.ts";
import { Failure } from "../../base/failure.ts";
import { nameKey, quote } from "../../base/text.ts";
import {
  customFieldNames,
  findKey,
  KEYS,
  type Key,
  keyOrCustomField,
  type Need,
  STATES,
  withoutFieldPrefix,
} from "../fields.ts";
import { measureIn, scaleOf } from "../measures.ts";
import { unknownName } from "../references.ts";
import { textsOf } from "../search/texts.ts";
import type { Snapshot } from "../snapshot.ts";
import { booleanIn, fieldValues, isOwned, type Thing } from "../thing.ts";
import { yearsIn } from "../valuation.ts";
import { comparisonTest, isNumeric, namesAKey } from "./comparison.ts";
import { type Expression, type Term, termsOf, type Value } from "./syntax.ts";
import {
  codeTest,
  dayTest,
  fieldOrderTest,
  fieldTest,
  isOrdered,
  numbersListed,
  numberTest,
  type Test,
  textTest,
  writtenDays,
} from "./values.ts";

export interface Filter {
  matches: Test<Thing>;
  /** For a match: whether the filter asked for it although it is a place, sold, lost or archived. */
  asksFor: Test<Thing>;
}

/** What `is:` takes. */
const FLAGS = [...STATES, ...KEYS.filter(({ type }) => type === "flag")];

const never = (): boolean => false;

/** What must be current for a filter to be right. */
export function needsOf(expression: Expression): Set<Need> {
  const terms = termsOf(expression);
  const compared = terms.flatMap(({ values }) => values.filter(namesAKey).map(({ text }) => findKey(text)));
  return new Set([...terms.flatMap(keysIn), ...compared].flatMap((key) => key?.needs ?? ["details"]));
}

/** Undefined stands for what is no key of the table: a custom field, or a bare word. */
function keysIn({ key, field, values }: Term): (Key | undefined)[] {
  if (field !== undefined) return [undefined];
  if (key === "is") return values.map(({ text }) => findKey(text, FLAGS));
  if (key === "has" || key === "no") return values.map(({ text }) => findKey(text));
  return [findKey(key)];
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

/** The custom field that a term is about, if any. `Colour:red` needs no `field.`, and an owner's `Value` comes before our `value`. */
export function fieldOf({ key, written, field }: Term, snapshot: Snapshot): string | undefined {
  if (field !== undefined || written === undefined || ["is", "has", "no", "text"].includes(key)) return field;
  const ours = findKey(key) ?? findKey(key, FLAGS);
  if (ours) return written !== ours.name && !ours.customField && snapshot.fieldNames.has(written) ? written : undefined;
  return customFieldNames(snapshot).find((name) => nameKey(name) === nameKey(written));
}

function compileTerm(term: Term, snapshot: Snapshot): Filter {
  const field = fieldOf(term, snapshot);
  if (term.key === "has" || term.key === "no") {
    const words = field === undefined ? term.values.map(({ text }) => text) : [`field.${field}`];
    return anyOf(words.map((word) => presenceFilter(word, term.key === "has", snapshot)));
  }
  if (field === undefined) return anyOf(term.values.map((value) => compileValue(term, value, snapshot)));
  return anyOf(term.values.map((value) => ({ matches: customFieldTest(field, value, snapshot), asksFor: never })));
}

function compileValue({ key: word, written = word }: Term, value: Value, snapshot: Snapshot): Filter {
  if (word === "text") {
    const test = textTest(value, "A bare word");
    return { matches: (thing) => textsOf(thing, snapshot).some(({ text }) => test(text)), asksFor: never };
  }
  if (word === "is") {
    const flag = findKey(value.text, FLAGS) ?? unknownName("is: state", value.text, namesOf(FLAGS));
    return flagFilter(flag, true, snapshot);
  }
  const flag = findKey(word, FLAGS);
  const isWanted = booleanIn(value.text);
  if (flag && isWanted !== undefined && !isOrdered(value)) return flagFilter(flag, isWanted, snapshot);
  const key = findKey(word);
  if (key && key.type !== "flag") return { matches: keyTest(key, value, snapshot), asksFor: key.widensTo ?? never };
  if (flag) throw new Failure(`${written}: takes true or false, not ${quote(value.text)}.`);
  const known = ["is", "has", "no", "field.NAME", ...namesOf(KEYS), ...snapshot.fieldNames];
  return unknownName("where key", written, known);
}

function flagFilter(flag: Key, isWanted: boolean, snapshot: Snapshot): Filter {
  return { matches: (thing) => flag.has(thing, snapshot) === isWanted, asksFor: (isWanted && flag.widensTo) || never };
}

function keyTest(key: Key, value: Value, snapshot: Snapshot): Test<Thing> {
  const { name, type, read, match } = key;
  if (match && /[<>]/.test(value.operator))
    throw new Failure(`${name}: takes a name or an id, so it cannot be ${value.operator} ${quote(value.text)}.`);
  if (match) return match(value.text, snapshot);
  if (isNumeric(key)) return (namesAKey(value) ? comparisonTest : amountTest)(key, value, snapshot);
  const test = (type === "day" ? dayTest : type === "code" ? codeTest : textTest)(value, name);
  return (thing) => test(String(read(thing, snapshot) ?? ""));
}

function amountTest({ name, type, read, isCountedWhole }: Key, value: Value, snapshot: Snapshot): Test<Thing> {
  if (type === "money" && /^\d+,\d\d$/.test(value.text)) {
    const [first, second] = value.text.split(",");
    throw new Failure(
      `${name}:${value.text} can be read in two ways. Write ${first}.${second} for one amount, or ${first}|${second} for either.`,
    );
  }
  // An age may be written with its unit: `age:>18mo`.
  const text =
    name === "age"
      ? value.text.replace(/\d+(\.\d+)? ?[a-z]+/gi, (period) => String(yearsIn(period) ?? period))
      : value.text;
  const tests = numbersListed({ ...value, text }).map((listed) => numberTest(listed, name));
  const goesByWhole = isCountedWhole && !isOrdered(value) && !text.includes(".");
  return (thing) => {
    const number = read(thing, snapshot);
    return typeof number === "number" && tests.some((test) => test(goesByWhole ? Math.floor(number) : number));
  };
}

function presenceFilter(word: string, isWanted: boolean, snapshot: Snapshot): Filter {
  const name = nameKey(withoutFieldPrefix(word));
  const isField =
    word !== withoutFieldPrefix(word) || customFieldNames(snapshot).some((known) => nameKey(known) === name);
  const key = findKey(word);
  const isOwnField = word !== key?.name && !key?.customField && snapshot.fieldNames.has(word);
  if (key && !isOwnField)
    return flagFilter(key.type === "reference" ? { ...key, widensTo: undefined } : key, isWanted, snapshot);
  if (!isField) return unknownName("has: or no: key", word, ["field.NAME", ...namesOf(KEYS), ...snapshot.fieldNames]);
  const field = knownField(withoutFieldPrefix(word), snapshot);
  return { matches: (thing) => fieldValues(thing, field).some((stored) => stored !== "") === isWanted, asksFor: never };
}

function customFieldTest(name: string, value: Value, snapshot: Snapshot): Test<Thing> {
  const field = knownField(name, snapshot);
  const storedTexts = (): string[] =>
    [...new Set(snapshot.all.flatMap((thing) => fieldValues(thing, field)))].map(String);
  if (namesAKey(value)) return comparisonTest(keyOrCustomField(`field.${field}`, snapshot), value, snapshot);
  if (isOrdered(value)) {
    const texts = storedTexts().filter(Boolean);
    const scale = scaleOf(field, [...texts, ...value.text.split("..")]);
    refuseUnordered(field, value, texts);
    const test = fieldOrderTest(value, `field.${quote(field)}`, scale);
    return (thing) => fieldValues(thing, field).some(test);
  }
  const isAsStored = !value.text.includes(",") || storedTexts().some((text) => text.includes(value.text));
  const tests = (isAsStored ? [value] : numbersListed(value)).map((one) => fieldTest(one, `field.${quote(field)}`));
  return (thing) => fieldValues(thing, field).some((stored) => tests.some((test) => test(stored)));
}

function knownField(name: string, snapshot: Snapshot): string {
  const names = customFieldNames(snapshot);
  const isKnown = names.some((known) => nameKey(known) === nameKey(name));
  return isKnown ? name : unknownName("custom field", name, names);
}

/** More or less than something means nothing for a field of words. */
function refuseUnordered(field: string, value: Value, texts: string[]): void {
  const ends = value.text.split("..");
  const isDate = ends.some((end) => writtenDays(end));
  const isNumber = ends.some((end) => measureIn(end));
  const [example] = texts;
  if (!example || texts.some((text) => (isNumber && measureIn(text)) || (isDate && parseDayRange(text)))) return;
  throw new Failure(
    `${quote(field)} holds values such as ${quote(example)}, which cannot be compared with ${quote(value.text)}. ` +
      "It can only be ordered by a number or a date, and a date needs its year first or its month in words.",
  );
}

/** A note for each date or number that a filter goes by, where some things have one typed in a way that cannot be compared. */
export function uncomparedNotes(expression: Expression, snapshot: Snapshot): string[] {
  const notes = termsOf(expression).flatMap((term) => {
    const field = term.values.some(isOrdered) ? fieldOf(term, snapshot) : undefined;
    const isExpiry = term.key === "is" && term.values.some(({ text }) => /^expired$/i.test(text));
    const key = findKey(isExpiry ? "expires" : term.key);
    const isTyped = key?.customField && key.type !== "text" && key.type !== "code";
    if (field === undefined && !isTyped) return [];
    const textOf = (thing: Thing): string =>
      field === undefined ? (key as Key).display(thing, snapshot) : String(fieldValues(thing, field)[0] ?? "");
    const odd = snapshot.all.filter((thing) => {
      const text = textOf(thing);
      if (!text || !isOwned(thing)) return false;
      return field === undefined ? key?.read(thing, snapshot) === undefined : !measureIn(text) && !parseDayRange(text);
    });
    const [first] = odd;
    if (!first) return [];
    const example = `${quote(textOf(first))} on ${quote(first.name)}`;
    return `Not compared: ${odd.length} whose ${quote(field ?? key?.customField ?? "")} is no plain date or number, such as ${example}.`;
  });
  return [...new Set(notes)];
}

function namesOf(keys: readonly Key[]): string[] {
  return keys.map(({ name }) => name);
}
