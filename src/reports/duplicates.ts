import { distance } from "fastest-levenshtein";
import { groupBy } from "../base/groups.ts";
import { fold, squash } from "../base/text.ts";
import { conventionText } from "../inventory/conventions.ts";
import type { Thing } from "../inventory/thing.ts";

export interface Duplicates {
  /** The fullest record first. */
  things: Thing[];
  reason: "serial" | "model" | "name";
}

/** What people type where there is no number. */
const PLACEHOLDER = /^(na|none|null|nil|no|unknown|unk|tbd|todo|missing|noserial|notapplicable|notavailable|x+|0+)$/;
/** Each name is compared with so many before it in the alphabet, which keeps a thousand of one model quick. */
const MAX_NEIGHBOURS_COMPARED = 12;

interface Traits {
  thing: Thing;
  serial: string;
  model: string;
  maker: string;
  name: string;
  words: string[];
  /** The id of the stack that it was taken from, if it was. */
  stack: string;
}

/** Kept from one audit to the next, since most things stay as they were. */
const traitsCache = new WeakMap<Thing, Traits>();

/** Records that look like one thing entered twice. Different serials or makers mean different things. */
export function findDuplicates(things: readonly Thing[]): Duplicates[] {
  const all = things.map(traitsOf);
  const found: Duplicates[] = [];
  const taken = new Set<Traits>();
  const addGroups = (groups: Iterable<Traits[]>, reason: Duplicates["reason"]): void => {
    for (const group of groups) {
      if (group.length < 2) continue;
      for (const member of group) taken.add(member);
      found.push({ things: group.map(({ thing }) => thing).sort(fullestFirst), reason });
    }
  };
  const groupsSharing = (keyOf: (traits: Traits) => string): Traits[][] => {
    const groups = groupBy(all, (traits) => (taken.has(traits) ? "" : keyOf(traits)));
    return [...groups].flatMap(([key, group]) => (key && group.length > 1 ? [group] : []));
  };
  const bySerial = groupsSharing(({ serial }) => serial);
  addGroups(bySerial, "serial");
  // "Disk 1" and "Disk 2" are two of a kind, so the numbers in the names must agree.
  addGroups(
    groupsSharing((traits) => traits.model && `${traits.model} ${numbersIn(traits)}`).flatMap(clusters),
    "model",
  );
  addGroups(groupsSharing(({ name, thing }) => name && `${thing.parentId} ${name}`).flatMap(clusters), "name");
  return found;
}

/** Without separators. Empty for a remark, such as "not visible": a code with no digit is written in capitals. */
export function serialOf({ serialNumber }: Thing): string {
  const isCode = /\d/.test(serialNumber) || /^[A-Z-]+$/.test(serialNumber.trim());
  return isCode ? squash(serialNumber).replace(PLACEHOLDER, "") : "";
}

function traitsOf(thing: Thing): Traits {
  let traits = traitsCache.get(thing);
  if (!traits) {
    const code = (text: string): string => squash(text).replace(PLACEHOLDER, "");
    const words = fold(thing.name).match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
    const serial = serialOf(thing);
    const model = code(thing.modelNumber);
    const maker = code(thing.manufacturer);
    traits = { thing, serial, model, maker, words, name: words.join(""), stack: conventionText(thing, "splitFrom") };
    traitsCache.set(thing, traits);
  }
  return traits;
}

function numbersIn({ words, model }: Traits): string {
  const inModel = (word: string): boolean => word.length > 2 && model.includes(word);
  const numbered = words.filter((word) => /\d/.test(word) && !inModel(word));
  const numbers = numbered.join(" ").match(/\d+/g) ?? [];
  return numbers.sort().join(" ");
}

function clusters(group: Traits[]): Traits[][] {
  const found: Traits[][] = [];
  for (const traits of group.sort((a, b) => (a.name < b.name ? -1 : Number(a.name > b.name)))) {
    const match = found
      .slice(-MAX_NEIGHBOURS_COMPARED)
      .find((cluster) => cluster.slice(0, MAX_NEIGHBOURS_COMPARED).every((other) => mayBeSame(traits, other)));
    // A member with a serial goes first, so that every later one is compared with it.
    if (!match) found.push([traits]);
    else if (traits.serial) match.unshift(traits);
    else match.push(traits);
  }
  return found;
}

/** Parts of one stack are alike on purpose. */
function wasSplitFrom({ stack }: Traits, other: Traits): boolean {
  return stack !== "" && [other.stack, other.thing.assetId, other.thing.id].includes(stack);
}

function mayBeSame(a: Traits, b: Traits): boolean {
  if (wasSplitFrom(a, b) || wasSplitFrom(b, a)) return false;
  if ((a.serial && b.serial) || (a.model && b.model && a.model !== b.model)) return false;
  if (!a.maker.includes(b.maker) && !b.maker.includes(a.maker)) return false;
  const within = (one: Traits, other: Traits): boolean => one.words.every((word) => other.words.includes(word));
  return within(a, b) || within(b, a) || distance(a.name, b.name) <= Math.min(2, a.name.length / 5);
}

function fullestFirst(a: Thing, b: Thing): number {
  return filledValues(b) - filledValues(a) || Date.parse(a.createdAt) - Date.parse(b.createdAt);
}

function filledValues(thing: Thing): number {
  let count = 0;
  for (const value of Object.values(thing)) {
    if (Array.isArray(value)) count += value.length;
    else if (value) count++;
  }
  return count;
}
