import type { MaintenanceEntryWithDetails } from "../../generated/types.ts";
import { finder } from "../base/groups.ts";
import { oneLine } from "../base/text.ts";
import type { Contents, Tag, ThingType } from "./contents.ts";
import { type Kind, pathKey, type Resolved, resolve } from "./references.ts";
import { roomFinder } from "./rooms.ts";
import type { ShownIds } from "./shown-ids.ts";
import type { Thing } from "./thing.ts";

/** What reports call the group of things that are in no place. */
export const NO_PLACE = "(no location)";

export type TasksDone = (id: string) => MaintenanceEntryWithDetails[];

/** The collection at one moment. What follows from it is worked out on first use, and safe from parent cycles. */
export class Snapshot {
  readonly things: ReadonlyMap<string, Thing>;
  readonly all: readonly Thing[];
  readonly tags: ReadonlyMap<string, Tag>;
  readonly types: ReadonlyMap<string, ThingType>;
  /** How many things lack current details, as during a first sync. */
  readonly unread: number;
  readonly shown: ShownIds;
  /** The collection's currency code. */
  readonly currency: string;
  /** A thing's completed maintenance. It is current only for a question that needs `maintenance`. */
  readonly tasksDone: TasksDone;
  readonly #placesByParent = new Map<string, readonly Thing[]>();
  readonly #fullPaths = new Map<string, string>();
  readonly #byParent: (id: string) => Thing[];
  readonly #byAssetId: (assetId: string) => Thing[];
  readonly #byName: (key: string) => Thing[];
  #cycles: Thing[][] | undefined;
  #fieldNames: Set<string> | undefined;
  #roomOf: ((thing: Thing) => Thing | undefined) | undefined;

  constructor(contents: Contents, shown: ShownIds, currency: string, tasksDone: TasksDone = () => []) {
    this.tasksDone = tasksDone;
    this.things = new Map(contents.things);
    this.all = [...this.things.values()];
    this.tags = contents.tags;
    this.types = contents.types;
    this.unread = contents.unread.size;
    this.shown = shown;
    this.currency = currency;
    this.#byParent = finder(this.all, (thing) => thing.parentId);
    this.#byAssetId = finder(this.all, (thing) => thing.assetId);
    this.#byName = finder(this.all, nameKeyOf);
  }

  /** Finds the one thing or tag that a UUID, asset ID, Homebox URL, path or name stands for, or throws. */
  resolve<K extends Kind>(reference: string, kind: K): Resolved<K> {
    return resolve(this, reference, kind);
  }

  /** From the direct parent up to the top. */
  ancestors(thing: Thing): Thing[] {
    return chainAbove(thing, this.things);
  }

  /** Where a thing is, from the top-level place down, containing items included. Empty if it has no place. */
  path(thing: Thing): string {
    const parent = this.things.get(thing.parentId);
    return parent ? this.fullPath(parent) : "";
  }

  /** The path with the thing's own name at its end. */
  fullPath(thing: Thing): string {
    let path = this.#fullPaths.get(thing.id);
    if (path === undefined) {
      path = [thing, ...this.ancestors(thing)]
        .map(({ name }) => name)
        .reverse()
        .join("/");
      this.#fullPaths.set(thing.id, path);
    }
    return path;
  }

  /** The places that a thing is in, from the top down. */
  placesAbove(thing: Thing): readonly Thing[] {
    let places = this.#placesByParent.get(thing.parentId);
    if (!places) {
      places = this.ancestors(thing)
        .filter(({ isPlace }) => isPlace)
        .reverse();
      this.#placesByParent.set(thing.parentId, places);
    }
    return places;
  }

  /** The room that a thing is in, if it is in any place. `roomFinder` has the rule. */
  room(thing: Thing): Thing | undefined {
    this.#roomOf ??= roomFinder(this.all, (inner) => this.placesAbove(inner));
    return this.#roomOf(thing);
  }

  /** What is directly inside. The empty id gives the top level. */
  children(id: string): readonly Thing[] {
    return this.#byParent(id);
  }

  /** What is inside at any depth, each container before its contents. */
  descendants(id: string): Thing[] {
    const found = new Set(this.children(id));
    for (const thing of found) for (const child of this.children(thing.id)) found.add(child);
    return [...found].filter((thing) => thing.id !== id);
  }

  withAssetId(assetId: string): readonly Thing[] {
    return assetId ? this.#byAssetId(assetId) : [];
  }

  /** The things whose own name is the last part of a `pathKey`, or the last few: a name can hold a slash. */
  namedAsEndOf(key: string): Thing[] {
    return [...key.matchAll(/\//g)].flatMap(({ index }) => this.#byName(key.slice(index)));
  }

  /** The id to show for a thing: its asset ID, or its UUID if it has none or shares one. */
  ref(thing: Pick<Thing, "id" | "assetId">): string {
    const holders = this.withAssetId(thing.assetId);
    if (!thing.assetId || holders.some((holder) => holder.id !== thing.id)) return thing.id;
    this.shown.note(thing.assetId, thing.id);
    return thing.assetId;
  }

  /** How every row of a reply opens: id, name and where it is. */
  label(thing: Thing): string {
    return oneLine(
      `${this.ref(thing)} ${thing.name} | ${this.path(thing) || (thing.isPlace ? "top level" : "no place")}`,
    );
  }

  /** A deleted tag stays in `tagIds` until the thing is next read, so go through this. */
  tagsOf(thing: Thing): Tag[] {
    return thing.tagIds.map((id) => this.tags.get(id)).filter((tag) => tag !== undefined);
  }

  tagAncestors(tag: Tag): Tag[] {
    return chainAbove(tag, this.tags);
  }

  tagPath(tag: Tag): string {
    return [tag, ...this.tagAncestors(tag)]
      .map(({ name }) => name)
      .reverse()
      .join("/");
  }

  /** The ids of a tag and of all tags below it. */
  tagFamily(id: string): Set<string> {
    const family = new Set([id]);
    for (const member of family) for (const tag of this.tags.values()) if (tag.parentId === member) family.add(tag.id);
    return family;
  }

  /** The names of the custom fields in use. */
  get fieldNames(): ReadonlySet<string> {
    if (this.#fieldNames) return this.#fieldNames;
    this.#fieldNames = new Set();
    for (const thing of this.all) for (const { name } of thing.fields) this.#fieldNames.add(name);
    return this.#fieldNames;
  }

  /** Each cycle of things that contain one another. Homebox accepts these, and then hangs on them. */
  get cycles(): Thing[][] {
    if (this.#cycles) return this.#cycles;
    const rooted = new Set(this.descendants(""));
    const rings: Thing[][] = [];
    for (const thing of this.all) {
      if (rooted.has(thing)) continue;
      const ring = [thing, ...this.ancestors(thing)];
      if (ring.at(-1)?.parentId !== thing.id) continue;
      rings.push(ring);
      for (const member of ring) rooted.add(member);
    }
    this.#cycles = rings;
    return rings;
  }
}

/** Kept from one snapshot to the next, since most things stay as they were. */
const nameKeys = new WeakMap<Thing, string>();

function nameKeyOf(thing: Thing): string {
  if (!nameKeys.has(thing)) nameKeys.set(thing, pathKey(thing.name));
  return nameKeys.get(thing) as string;
}

export function chainAbove<Node extends { id: string; parentId: string }>(
  start: Node,
  nodes: ReadonlyMap<string, Node>,
): Node[] {
  const chain = new Set<Node>();
  for (
    let node = nodes.get(start.parentId);
    node && node.id !== start.id && !chain.has(node);
    node = nodes.get(node.parentId)
  ) {
    chain.add(node);
  }
  return [...chain];
}
