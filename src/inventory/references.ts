import { distance } from "fastest-levenshtein";
import { Failure, UnknownReference } from "../base/failure.ts";
import { didYouMean, nameKey, oneLine, quote } from "../base/text.ts";
import { assetNumber, formatAssetId, isUuid } from "../homebox/ids.ts";
import type { Tag, ThingType } from "./contents.ts";
import type { ShownIds } from "./shown-ids.ts";
import { isLost, isSold, type Thing } from "./thing.ts";

export const MAX_QUERY_CHARACTERS = 1000;
const MAX_NAMES_SHOWN = 50;
const MAX_CANDIDATES_SHOWN = 10;

/** An entity is an item or a place. */
export type Kind = "entity" | "item" | "place" | "tag";
export type Resolved<K extends Kind> = K extends "tag" ? Tag : Thing;

/** The part of a `Snapshot` that references are resolved against. */
interface Lookups {
  things: ReadonlyMap<string, Thing>;
  all: readonly Thing[];
  tags: ReadonlyMap<string, Tag>;
  types: ReadonlyMap<string, ThingType>;
  shown: ShownIds;
  children(id: string): readonly Thing[];
  withAssetId(assetId: string): readonly Thing[];
  namedAsEndOf(key: string): Thing[];
  fullPath(thing: Thing): string;
  tagPath(tag: Tag): string;
  label(thing: Thing): string;
}

export function checkLength(text: string, what: string): void {
  if (text.length > MAX_QUERY_CHARACTERS) {
    throw new Failure(`${what} has ${text.length} characters, and the limit is ${MAX_QUERY_CHARACTERS}.`);
  }
}

export function resolve<K extends Kind>(snapshot: Lookups, reference: string, kind: K): Resolved<K> {
  const found =
    lookUp(snapshot, reference, kind) ?? (kind === "tag" ? undefined : lookUpShortPath(snapshot, reference, kind));
  if (found) return found as Resolved<K>;
  throw new UnknownReference(kind === "tag" ? noSuchTag(snapshot, reference) : noSuchThing(snapshot, reference, kind));
}

/** Like `resolve`, but gives nothing where there is no match. Several matches are still an error. */
export function lookUp<K extends Kind>(snapshot: Lookups, reference: string, kind: K): Resolved<K> | undefined {
  checkLength(reference, "The reference");
  if (kind === "tag") {
    const describe = (tag: Tag): string => oneLine(`${tag.id} ${snapshot.tagPath(tag)}`);
    return onlyMatch(matchingTags(snapshot, reference), reference, describe) as Resolved<K> | undefined;
  }
  const matches = matchingThings(snapshot, reference).filter((thing) => fits(thing, kind));
  return onlyThing(snapshot, preferWholePath(snapshot, matches, reference), reference) as Resolved<K> | undefined;
}

/** By a path that leaves levels out: `Flat 1/Boiler` for `Elm St/Flat 1/Kitchen/Boiler`. */
export function lookUpShortPath(snapshot: Lookups, reference: string, kind: Kind): Thing | undefined {
  const parts = pathParts(nameKey(reference));
  const name = parts.pop();
  if (!name || parts.length === 0 || reference.trimStart().startsWith("/")) return undefined;
  const liesInParts = (thing: Thing): boolean => {
    let found = 0;
    for (const level of pathParts(nameKey(snapshot.fullPath(thing))).slice(0, -1)) {
      if (level === parts[found]) found++;
    }
    return found === parts.length;
  };
  const matches = matchingThings(snapshot, name).filter((thing) => fits(thing, kind) && liesInParts(thing));
  return onlyThing(snapshot, matches, reference);
}

/** For a question, which is not about one of the empty rooms that Homebox makes if a namesake holds something. */
export function lookUpInUse(snapshot: Lookups, reference: string, kind: "entity" | "place"): Thing | undefined {
  checkLength(reference, "The reference");
  const holdsThings = (thing: Thing): boolean => snapshot.children(thing.id).length > 0;
  const isUnusedRoom = (thing: Thing): boolean => thing.isPlace && thing.parentId === "" && !holdsThings(thing);
  const [only, other] = matchingThings(snapshot, reference).filter((thing) => !isUnusedRoom(thing));
  return only?.isPlace && !other && holdsThings(only) ? only : lookUp(snapshot, reference, kind);
}

/** A place comes before an item of the same name, which is seldom the container meant. */
export function resolveContainer(snapshot: Lookups, reference: string): Thing {
  const place = lookUpInUse(snapshot, reference, "place");
  const item = place && snapshot.namedAsEndOf(pathKey(place.name)).find((thing) => !thing.isPlace);
  const itemHoldsThings = item && snapshot.children(item.id).length > 0;
  return place && !itemHoldsThings ? place : resolve(snapshot, reference, "entity");
}

/** The ids of the entity types with this id or name. */
export function resolveTypes(snapshot: Lookups, reference: string): string[] {
  const types = [...snapshot.types.values()];
  const found = types.filter(({ id, name }) => id === reference || nameKey(name) === nameKey(reference));
  const names = types.map(({ name }) => name);
  return found.length > 0 ? found.map(({ id }) => id) : unknownName("type", reference, names);
}

/** Refuses a name, and says which there are. */
export function unknownName(what: string, given: string, known: string[]): never {
  const choices = known.length > 0 ? ` There are: ${known.slice(0, MAX_NAMES_SHOWN).join(", ")}.` : "";
  throw new Failure(`There is no ${what} ${quote(given)}.${didYouMean(given, known)}${choices}`);
}

/** Refuses an asset ID that stood for another thing when we last showed it. Writes ask this first. */
export function checkNotReassigned(snapshot: Lookups, reference: string): void {
  const assetId = assetIdIn(reference.trim());
  const shownFor = assetId && snapshot.shown.holder(assetId);
  const [holder] = snapshot.withAssetId(assetId ?? "");
  if (!shownFor || !holder || snapshot.withAssetId(holder.assetId).some(({ id }) => id === shownFor)) return;
  throw new Failure(
    `Asset ID ${assetId} has changed hands since it was last shown: it now belongs to ${quote(holder.name)}. ` +
      `Nothing was changed. If that is the one meant, use its UUID, ${holder.id}.`,
  );
}

export function statusOf(thing: Thing): string[] {
  return [
    thing.isPlace && "place",
    isSold(thing) && "sold",
    isLost(thing) && "lost",
    thing.archived && "archived",
  ].filter((word) => word !== false);
}

/** The parts of `Garage / Shelf 1` or `Garage > Shelf 1`. */
export function pathParts(path: string): string[] {
  return path
    .split(/\/|\s[>›]\s/)
    .map((part) => part.trim())
    .filter(Boolean);
}

export function pathKey(path: string): string {
  return `/${pathParts(nameKey(path)).join("/")}`;
}

function fits(thing: Thing, kind: Kind): boolean {
  return kind === "entity" || thing.isPlace === (kind === "place");
}

/** Every item and place that a reference fits. */
export function matchingThings(snapshot: Lookups, text: string): Thing[] {
  const reference = text.trim();
  const byId = snapshot.things.get(uuidIn(reference) ?? "");
  if (byId) return [byId];
  const byName = matchingPaths(snapshot.namedAsEndOf(pathKey(reference)), reference, (thing) =>
    snapshot.fullPath(thing),
  );
  const byAssetId = snapshot.withAssetId(assetIdIn(reference) ?? "");
  return [...new Set([...byAssetId, ...byName])];
}

function matchingTags(snapshot: Lookups, text: string): Tag[] {
  const byId = snapshot.tags.get(uuidIn(text.trim()) ?? "");
  if (byId) return [byId];
  const matches = matchingPaths([...snapshot.tags.values()], text, (tag) => snapshot.tagPath(tag));
  const whole = matches.filter((tag) => pathKey(snapshot.tagPath(tag)) === pathKey(text));
  return whole.length === 1 ? whole : matches;
}

/** Whole keys are compared, rather than part by part, because a name can hold a slash itself. */
function matchingPaths<Node extends { name: string }>(
  nodes: readonly Node[],
  reference: string,
  pathOf: (node: Node) => string,
): Node[] {
  const key = pathKey(reference);
  if (key === "/") return [];
  const isAnchored = reference.trimStart().startsWith("/");
  return nodes.filter((node) => {
    if (!key.endsWith(pathKey(node.name))) return false;
    const path = pathKey(pathOf(node));
    return isAnchored ? path === key : path.endsWith(key);
  });
}

/**
 * `Garage` is the top-level place even if there is a `Cabin/Garage`: that is its whole path. But not if it is empty,
 * like the rooms that Homebox makes for every new account.
 */
function preferWholePath(snapshot: Lookups, matches: Thing[], reference: string): Thing[] {
  if (matches.length < 2) return matches;
  const key = pathKey(reference);
  const [whole, other] = matches.filter((thing) => pathKey(snapshot.fullPath(thing)) === key);
  if (!whole || other) return matches;
  const isRoomInUse = matches.every((thing) => thing.isPlace) && snapshot.children(whole.id).length > 0;
  return whole.parentId !== "" || isRoomInUse ? [whole] : matches;
}

export function uuidIn(reference: string): string | undefined {
  const id = /^https?:\/\/.*\/(?:item|location|tag|label)\/([\da-f-]{36})/i.exec(reference)?.[1] ?? reference;
  return isUuid(id) ? id.toLowerCase() : undefined;
}

/** A bare small number is not taken for an asset ID: it may be a row number or a name. */
export function assetIdIn(reference: string): string | undefined {
  const match = /^(?:https?:\/\/.*\/(?:a|assets)\/([\d-]+)(?:[/?#].*)?|(#[\d-]+|\d{3}-?\d{3,}))$/i.exec(reference);
  const number = assetNumber(match?.[1] ?? match?.[2] ?? "");
  return number ? formatAssetId(number) : undefined;
}

function onlyThing(snapshot: Lookups, matches: Thing[], reference: string): Thing | undefined {
  return onlyMatch(matches, reference, (thing) => [snapshot.label(thing), ...statusOf(thing)].join(" | "));
}

function onlyMatch<Match>(matches: Match[], reference: string, describe: (match: Match) => string): Match | undefined {
  if (matches.length < 2) return matches[0];
  const more = matches.length > MAX_CANDIDATES_SHOWN ? [`and ${matches.length - MAX_CANDIDATES_SHOWN} more`] : [];
  const rows = [...matches.slice(0, MAX_CANDIDATES_SHOWN).map(describe), ...more];
  throw new Failure([
    `${quote(reference)} is ambiguous: it fits ${matches.length}. Give the id or a longer path of one:`,
    ...rows,
  ]);
}

function noSuchTag(snapshot: Lookups, reference: string): string {
  const tags = [...snapshot.tags.values()];
  const names = tags.map((tag) => tag.name);
  const hint = nearId(tags, reference) ?? didYouMean(reference, names);
  return `There is no tag ${quote(reference)}.${hint || " inventory_overview lists the tags."}`;
}

function noSuchThing(snapshot: Lookups, reference: string, kind: Kind): string {
  const [other] = matchingThings(snapshot, reference);
  if (other) return `${quote(other.name)} is ${other.isPlace ? "a place, not an item" : "an item, not a place"}.`;
  const things = snapshot.all.filter((thing) => fits(thing, kind));
  const hint = nearId(things, reference) ?? nearName(snapshot, things, reference, kind);
  return `There is no ${kind === "entity" ? "item or place" : kind} ${quote(reference)}.${hint || " Try items_search, with alternateNames."}`;
}

/** Suggests things that have the reference's last part as their name, or else similar names. */
function nearName(snapshot: Lookups, things: Thing[], reference: string, kind: Kind): string {
  const name = pathParts(reference).at(-1) ?? "";
  const namesakes = snapshot.namedAsEndOf(pathKey(name)).filter((thing) => fits(thing, kind));
  const paths = namesakes.slice(0, 3).map((thing) => quote(snapshot.fullPath(thing)));
  if (paths.length > 0) return ` Did you mean ${paths.join(" or ")}?`;
  const names = things.map((thing) => thing.name);
  return didYouMean(name, names);
}

/** Models mistype UUIDs. */
function nearId(candidates: { id: string; name: string }[], reference: string): string | undefined {
  const typed = reference.trim().toLowerCase();
  if (!/^[\w-]{30,40}$/.test(typed)) return undefined;
  const near = candidates.find(({ id }) => distance(id, typed) <= 6);
  return near && ` Did you mean "${near.id}" (${quote(near.name)})?`;
}
