/** Sorts things into groups by any key. Search, spend, charts and exports all group through here. */
import { standardDate } from "../base/dates.ts";
import { Failure } from "../base/failure.ts";
import { memoize } from "../base/memoize.ts";
import { nameKey, quote } from "../base/text.ts";
import { customFieldNames, findKey, type Key, keyOrCustomField, STATES } from "./fields.ts";
import { pathKey } from "./references.ts";
import { NO_PLACE, type Snapshot } from "./snapshot.ts";
import type { Thing } from "./thing.ts";

export interface Heading {
  /** The same for all spellings of a value. Empty for the things that have none. */
  id: string;
  label: string;
}

export interface Group extends Heading {
  things: Thing[];
}

export interface Grouping {
  /** As a reply or a chart names it. */
  name: string;
  /** The keys of the field table that it reads. */
  keys: Key[];
  /** The groups have an order of their own, which is that of their ids. */
  scale?: "time" | "number";
  /** A thing can be in several groups, as with tags. */
  overlaps?: boolean;
  headingsOf(thing: Thing): Heading[];
}

const MAX_KEYS = 3;
const PERIOD_LENGTHS: Record<string, number> = { year: 4, month: 7 };

/** Reads a key, a custom field, `room`, `place`, `year`, `month`, a day's `expires.year`, or a list: `room,tag`. */
export function groupingBy(written: string, snapshot: Snapshot): Grouping {
  const word = written.trim();
  const name = word.toLowerCase();
  // An owner's own field "Year" or "Room" comes before ours, which are in lower case.
  if (word !== name && customFieldNames(snapshot).includes(word))
    return byKey(keyOrCustomField(word, snapshot), snapshot);
  if (/^[^"]*,/.test(word)) return byAll(word, snapshot);
  if (name === "category" && !customFieldNames(snapshot).some((field) => nameKey(field) === name))
    return groupingBy("tag", snapshot);
  if (name === "room") return byRoom(snapshot);
  const [, day = "bought", period] = /^(?:(.+)[.:])?(year|month)$/i.exec(word) ?? [];
  if (period && !/^fields?$/i.test(day))
    return byPeriod(keyOrCustomField(day, snapshot), period.toLowerCase(), snapshot);
  const state = findKey(word) ? undefined : findKey(word, STATES);
  return byKey(state ?? keyOrCustomField(word, snapshot), snapshot);
}

/** In the order in which they are first met, or that of the grouping's scale. Things with no value come last. */
export function groupsOf(things: readonly Thing[], grouping: Grouping): Group[] {
  const groups = new Map<string, Group>();
  for (const thing of things) {
    for (const { id, label } of grouping.headingsOf(thing)) {
      const group = groups.get(id);
      if (group) group.things.push(thing);
      else groups.set(id, { id, label, things: [thing] });
    }
  }
  return [...groups.values()].sort((a, b) => {
    if (!a.id || !b.id) return Number(!a.id) - Number(!b.id);
    if (grouping.scale === "number") return Number(a.id) - Number(b.id);
    if (grouping.scale === "time") return a.id < b.id ? -1 : 1;
    return 0;
  });
}

function byKey(key: Key, snapshot: Snapshot): Grouping {
  const name = key.customField ?? key.name;
  const none = [{ id: "", label: key.type === "day" ? "(no date)" : `(no ${name})` }];
  const base = { name, keys: [key] };
  if (key.type === "reference" && key.name === "tag") return byTag(key, snapshot);
  if (key.type === "reference" && key.name === "in")
    return byContainer(
      "place",
      (thing) => snapshot.placesAbove(thing).at(-1),
      (place) => snapshot.fullPath(place),
    );
  if (key.type === "reference" && key.name === "parent")
    return byContainer(
      "parent",
      (thing) => snapshot.things.get(thing.parentId),
      (box) => snapshot.fullPath(box),
    );
  if (key.type === "number" || key.type === "money") {
    const headingsOf = (thing: Thing): Heading[] => {
      const value = key.read(thing, snapshot);
      if (typeof value !== "number" || (value === 0 && key.type === "money")) return none;
      const id = String(key.isCountedWhole ? Math.floor(value) : value);
      return [{ id, label: key.type === "money" ? key.display(thing, snapshot) : id }];
    };
    return { ...base, scale: "number", headingsOf };
  }
  const headingsFor = memoize((text) => (text.trim() ? [{ id: nameKey(text), label: text.trim() }] : none));
  const scale = key.type === "day" ? "time" : undefined;
  return { ...base, scale, headingsOf: (thing) => headingsFor(key.display(thing, snapshot)) };
}

function byRoom(snapshot: Snapshot): Grouping {
  const hasNamesake = (room: Thing): boolean =>
    snapshot.namedAsEndOf(pathKey(room.name)).some((other) => other !== room && snapshot.children(other.id).length > 0);
  return byContainer(
    "room",
    (thing) => snapshot.room(thing),
    (room) => (hasNamesake(room) ? snapshot.fullPath(room) : room.name),
  );
}

/** Things with one parent share a container, so it is looked up once for them all. */
function byContainer(
  name: string,
  containerOf: (thing: Thing) => Thing | undefined,
  labelOf: (container: Thing) => string,
): Grouping {
  const byParent = new Map<string, Heading[]>();
  const headingsOf = (thing: Thing): Heading[] => {
    let headings = byParent.get(thing.parentId);
    if (!headings) {
      const container = containerOf(thing);
      headings = [container ? { id: container.id, label: labelOf(container) } : { id: "", label: NO_PLACE }];
      byParent.set(thing.parentId, headings);
    }
    return headings;
  };
  return { name, keys: [], headingsOf };
}

function byTag(key: Key, snapshot: Snapshot): Grouping {
  const known = new Map(
    [...snapshot.tags.values()].map((tag) => [tag.id, { id: tag.id, label: snapshot.tagPath(tag) }]),
  );
  const none = [{ id: "", label: "(no tag)" }];
  const headingsOf = ({ tagIds }: Thing): Heading[] => {
    const headings = tagIds.map((id) => known.get(id)).filter((heading) => heading !== undefined);
    return headings.length > 0 ? headings : none;
  };
  return { name: "tag", keys: [key], overlaps: true, headingsOf };
}

function byPeriod(key: Key, period: string, snapshot: Snapshot): Grouping {
  if (key.type !== "day" && !key.customField) throw new Failure(`${key.name} is no date, so it has no ${period}.`);
  const headingsFor = memoize((text) => {
    if (text === "lifetime") return [{ id: text, label: text }];
    const id = standardDate(text)?.slice(0, PERIOD_LENGTHS[period]) ?? "";
    return [{ id, label: id || "(no date)" }];
  });
  const name = key.name === "bought" ? period : `${period} of ${key.customField ?? key.name}`;
  return { name, keys: [key], scale: "time", headingsOf: (thing) => headingsFor(key.display(thing, snapshot)) };
}

/** A group for each combination. */
function byAll(list: string, snapshot: Snapshot): Grouping {
  const words = list.split(",");
  if (words.length > MAX_KEYS) throw new Failure(`groupBy takes at most ${MAX_KEYS} keys, not ${quote(list)}.`);
  return words.map((word) => groupingBy(word, snapshot)).reduce(byBoth);
}

function byBoth(outer: Grouping, inner: Grouping): Grouping {
  // Thousands of things share a pair, so its heading is put together once.
  const pairsWith = memoize(() => new Map<string, Heading>());
  const headingsOf = (thing: Thing): Heading[] => {
    const headings: Heading[] = [];
    for (const a of outer.headingsOf(thing)) {
      const pairs = pairsWith(a.id);
      for (const b of inner.headingsOf(thing)) {
        if (!pairs.has(b.id)) pairs.set(b.id, { id: `${a.id}\n${b.id}`, label: `${a.label} · ${b.label}` });
        headings.push(pairs.get(b.id) as Heading);
      }
    }
    return headings;
  };
  return {
    name: `${outer.name} and ${inner.name}`,
    keys: [...outer.keys, ...inner.keys],
    overlaps: outer.overlaps || inner.overlaps,
    headingsOf,
  };
}
