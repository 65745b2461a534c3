import { Failure } from "../../base/failure.ts";
import { nameKey, quote } from "../../base/text.ts";
import { customFieldNames, findKey, KEYS, type Key, type Need, STATES } from "../fields.ts";
import { unknownName } from "../references.ts";
import { textsOf } from "../search/texts.ts";
import type { Snapshot } from "../snapshot.ts";
import { type FieldValue, fieldValues, isOwned, type Thing } from "../thing.ts";
import { type Expression, type Term, termsOf, type Value } from "./syntax.ts";
import { codeTest, dayTest, fieldTest, numberTest, type Test, textTest } from "./values.ts";

export interface Filter {
  matches: Test<Thing>;
  /** For a match: whether the filter asked for it although it is a place, sold or archived. */
  asksFor: Test<Thing>;
}

/** What `is:` takes. */
const FLAGS = [...STATES, ...KEYS.filter(({ type }) => type === "flag")];

const never = (): boolean => false;

/** What must be current for a filter to be right. */
export function needsOf(expression: Expression): Set<Need> {
  return new Set(termsOf(expression).flatMap((term) => keysIn(term).flatMap((key) => key?.needs ?? ["details"])));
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

function compileTerm(term: Term, snapshot: Snapshot): Filter {
  if (term.key !== "has" && term.key !== "no")
    return anyOf(term.values.map((value) => compileValue(term, value, snapshot)));
  const tests =
    term.field === undefined
      ? term.values.map(({ text }) => presenceTest(text, snapshot))
      : [customFieldTest(term.field, snapshot, (stored) => stored !== "")];
  const isWanted = term.key === "has";
  return { matches: (thing) => tests.some((test) => test(thing) === isWanted), asksFor: never };
}

function compileValue({ key: word, field }: Term, value: Value, snapshot: Snapshot): Filter {
  if (field !== undefined) {
    return { matches: customFieldTest(field, snapshot, fieldTest(value, `field.${quote(field)}`)), asksFor: never };
  }
  if (word === "text") {
    const test = textTest(value, "A bare word");
    return { matches: (thing) => textsOf(thing, snapshot).some(({ text }) => test(text)), asksFor: never };
  }
  if (word === "is") {
    const flag = findKey(value.text, FLAGS) ?? unknownName("is: state", value.text, namesOf(FLAGS));
    return { matches: (thing) => flag.has(thing, snapshot), asksFor: flag.widensTo ?? never };
  }
  const key = findKey(word);
  if (!key || key.type === "flag") return unknownKey(word);
  return { matches: keyTest(key, value, snapshot), asksFor: key.widensTo ?? never };
}

function keyTest({ name, type, read, match }: Key, value: Value, snapshot: Snapshot): Test<Thing> {
  if (match) return match(value.text, snapshot);
  if (type === "number" || type === "money") {
    const test = numberTest(value, name);
    return (thing) => {
      const number = read(thing, snapshot);
      return typeof number === "number" && test(number);
    };
  }
  const test = (type === "day" ? dayTest : type === "code" ? codeTest : textTest)(value, name);
  return (thing) => test(String(read(thing, snapshot) ?? ""));
}

function presenceTest(word: string, snapshot: Snapshot): Test<Thing> {
  const key = findKey(word) ?? unknownName("has: or no: key", word, ["field.NAME", ...namesOf(KEYS)]);
  return (thing) => key.has(thing, snapshot);
}

function customFieldTest(name: string, snapshot: Snapshot, test: Test<FieldValue>): Test<Thing> {
  const names = customFieldNames(snapshot);
  const isKnown = names.some((known) => nameKey(known) === nameKey(name));
  if (!isKnown && snapshot.unread === 0) unknownName("custom field", name, names);
  return (thing) => fieldValues(thing, name).some(test);
}

function unknownKey(word: string): never {
  const flag = findKey(word, FLAGS)?.name;
  if (flag) throw new Failure(`where has no key "${word}". Write is:${flag} or -is:${flag}.`);
  const keys = KEYS.filter(({ type }) => type !== "flag");
  return unknownName("where key", word, ["is", "has", "no", "field.NAME", ...namesOf(keys)]);
}

function namesOf(keys: readonly Key[]): string[] {
  return keys.map(({ name }) => name);
}
