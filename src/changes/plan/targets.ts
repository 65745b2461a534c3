import { Failure } from "../../base/failure.ts";
import { didYouMean, nameKey, quote } from "../../base/text.ts";
import { checkTexts, MAX_TAG_DEPTH } from "../../homebox/limits.ts";
import { assetIdIn, checkNotReassigned, lookUp, pathKey, pathParts } from "../../inventory/references.ts";
import type { Snapshot } from "../../inventory/snapshot.ts";
import type { Premise } from "../steps.ts";
import { isPlaceholderId, type Step } from "../steps.ts";
import { nearMisses } from "./near-miss.ts";

/** Comparing is slow, and a preview has room for few notes. */
const MAX_NAMES_COMPARED = 1000;

/** A slash between two very short words is part of a name, as in "A/V", "AC/DC" or "1/2 inch". */
const TAG_SEPARATOR = /(?<!\b\w{1,2})\/|\/(?!\w{1,2}\b)|\s[>›]\s/;

export interface TargetOptions {
  /** `refuse` by default. `note` makes the new name all the same and says so, which suits a change that is previewed. */
  nearMisses?: "refuse" | "note";
}

/** Turns the places, tags and types that a change names into ids, planning those that do not exist yet. */
export class Targets {
  /** These run before all other steps. */
  readonly steps: Step[] = [];
  readonly notes: string[] = [];
  /** Why these things were chosen, which the steps do not show. */
  readonly premises: Premise[] = [];
  readonly #snapshot: Snapshot;
  readonly #options: TargetOptions;
  /** By kind, parent and name; and by the reference as it was given. */
  readonly #known = new Map<string, string>();
  /** Things added by the same change, which later ones may be put into. */
  readonly #added = new Map<string, string[]>();
  #placeholders = 0;

  constructor(snapshot: Snapshot, options: TargetOptions) {
    this.#snapshot = snapshot;
    this.#options = options;
  }

  placeholderId(): string {
    return `new:${++this.#placeholders}`;
  }

  noteAdded(name: string, parentId: string, id: string): void {
    this.#known.set(`place ${parentId} ${nameKey(name)}`, id);
    const key = pathKey(name);
    if (!this.#added.get(key)?.push(id)) this.#added.set(key, [id]);
  }

  /** An existing thing, one added earlier in this change, or a path whose missing end is made. "/" is the top level. */
  parent(reference: string): string {
    if (reference.trim() === "/") return "";
    if (isPlaceholderId(reference)) return reference;
    const [added, duplicate] = this.#added.get(pathKey(reference)) ?? [];
    if (duplicate) throw new Failure(`${quote(reference)} is ambiguous: this change adds several things of that name.`);
    return added ?? this.#cached(`parent ${reference}`, () => this.#findParent(reference));
  }

  /** The place at exactly this path from the top, for names that may hold a slash. Missing parts are made. */
  placeAt(names: string[], under = ""): string {
    return names.reduce(
      (parentId, name) => this.#cached(`place ${parentId} ${nameKey(name)}`, () => this.#place(name, parentId)),
      under,
    );
  }

  /** By name, path or id. What is missing of a path is made. */
  tag(reference: string): string {
    return this.#cached(`tag ${nameKey(reference)}`, () => {
      const found = lookUp(this.#snapshot, reference, "tag");
      if (found || looksLikeId(reference)) return (found ?? this.#snapshot.resolve(reference, "tag")).id;
      const parts = pathParts(reference);
      for (let length = parts.length - 1; length > 0; length--) {
        const parent = lookUp(this.#snapshot, parts.slice(0, length).join("/"), "tag");
        if (parent) return this.tagAt(tagNames(parts.slice(length).join("/")), parent.id);
      }
      return this.tagAt(tagNames(reference));
    });
  }

  /** The tag at exactly this path from the top. Missing parts are made. */
  tagAt(names: string[], under = ""): string {
    const top = this.#snapshot.tags.get(under);
    if (names.length + (top ? this.#snapshot.tagAncestors(top).length + 1 : 0) > MAX_TAG_DEPTH) {
      throw new Failure(`Homebox nests tags at most ${MAX_TAG_DEPTH} deep.`);
    }
    return names.reduce(
      (parentId, name) => this.#cached(`tag ${parentId} ${nameKey(name)}`, () => this.#tag(name, parentId)),
      under,
    );
  }

  /** By name or id. With `makeAs`, a missing one is made. */
  type(reference: string, makeAs?: { isLocation: boolean }): string {
    const types = [...this.#snapshot.types.values()];
    const found = types.find(({ id, name }) => id === reference || nameKey(name) === nameKey(reference));
    if (found) return found.id;
    if (makeAs)
      return this.#cached(`type ${nameKey(reference)}`, () =>
        this.#newType(reference, makeAs.isLocation, ["name", "isLocation"]),
      );
    const names = types.map(({ name }) => name);
    throw new Failure(
      `There is no type ${quote(reference)}.${didYouMean(reference, names)} There are: ${names.join(", ") || "none"}.`,
    );
  }

  /** The oldest type for items or for places. A new collection has neither. */
  defaultType(isPlace: boolean): string {
    return this.#cached(`default type ${isPlace}`, () => {
      const types = [...this.#snapshot.types.values()].filter(({ isLocation }) => isLocation === isPlace);
      const [oldest] = types.sort((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt));
      return oldest?.id ?? this.#newType(isPlace ? "Location" : "Item", isPlace, ["isLocation"]);
    });
  }

  #findParent(reference: string): string {
    const snapshot = this.#snapshot;
    checkNotReassigned(snapshot, reference);
    const found = lookUp(snapshot, reference, "entity");
    const parts = pathParts(reference);
    if (found || looksLikeId(reference) || parts.length === 0)
      return (found ?? snapshot.resolve(reference, "entity")).id;
    const anchor = reference.trimStart().startsWith("/") ? "/" : "";
    for (let length = parts.length - 1; length > 0; length--) {
      const start = anchor + parts.slice(0, length).join("/");
      const startId = this.#added.get(pathKey(start))?.[0] ?? lookUp(snapshot, start, "entity")?.id;
      if (startId) return this.placeAt(parts.slice(length), startId);
    }
    return this.placeAt(parts);
  }

  #place(name: string, parentId: string): string {
    const snapshot = this.#snapshot;
    const siblings = snapshot.children(parentId).filter((thing) => thing.isPlace);
    const existing = siblings.filter((place) => nameKey(place.name) === nameKey(name));
    if (existing[0])
      return existing.length === 1
        ? existing[0].id
        : snapshot.resolve(`/${snapshot.fullPath(existing[0])}`, "place").id;
    // A name with no known parent may have meant a container anywhere; one under a parent, something in there.
    const isStrict = this.#options.nearMisses !== "note";
    const candidates = isStrict
      ? (parentId === "" ? snapshot.all : snapshot.descendants(parentId)).filter(
          (thing) => thing.isPlace || snapshot.children(thing.id).length > 0,
        )
      : siblings;
    const names = candidates.map((thing) => thing.name);
    const near = new Set(this.#nearMisses(name, names, isStrict));
    const paths = candidates.filter((thing) => near.has(thing.name)).map((thing) => snapshot.fullPath(thing));
    this.#checkNotNear("place", name, paths, "items_add with isPlace");
    checkTexts("entity", { name }, " of a place");
    const slots = { name, parentId, quantity: 1, entityTypeId: this.defaultType(true) };
    return this.#plan({ kind: "create", id: this.placeholderId(), label: name, slots, reuse: true });
  }

  #tag(name: string, parentId: string): string {
    const tags = [...this.#snapshot.tags.values()];
    const existing = tags.find((tag) => tag.parentId === parentId && nameKey(tag.name) === nameKey(name));
    if (existing) return existing.id;
    const names = tags.map((tag) => tag.name);
    this.#checkNotNear("tag", name, this.#nearMisses(name, names, false), "tags_create");
    checkTexts("tag", { name }, " of a tag");
    const label = `tag ${quote(name)}`;
    return this.#plan({
      kind: "add",
      record: "tag",
      id: this.placeholderId(),
      label,
      values: { name, parentId },
      reuse: ["name", "parentId"],
    });
  }

  #newType(name: string, isLocation: boolean, reuse: string[]): string {
    checkTexts("type", { name }, " of a type");
    return this.#plan({
      kind: "add",
      record: "type",
      id: this.placeholderId(),
      label: `type ${quote(name)}`,
      values: { name, isLocation },
      reuse,
    });
  }

  #nearMisses(name: string, existing: string[], allowSubset: boolean): string[] {
    const isOverLimit = this.#options.nearMisses === "note" && this.steps.length > MAX_NAMES_COMPARED;
    return isOverLimit ? [] : nearMisses(name, existing, allowSubset);
  }

  #checkNotNear(kind: string, name: string, near: string[], tool: string): void {
    if (near.length === 0) return;
    const names = near.slice(0, 3).map(quote).join(" or ");
    if (this.#options.nearMisses === "note") this.notes.push(`The new ${kind} ${quote(name)} looks like ${names}.`);
    else
      throw new Failure(
        `There is no ${kind} ${quote(name)}. Did you mean ${names}? If it really is new, make it first by ${tool}.`,
      );
  }

  #plan(step: Step & { id: string }): string {
    this.steps.push(step);
    return step.id;
  }

  #cached(key: string, find: () => string): string {
    if (!this.#known.has(key)) this.#known.set(key, find());
    return this.#known.get(key) as string;
  }
}

function tagNames(path: string): string[] {
  const names = path.split(TAG_SEPARATOR).flatMap((name) => name.trim() || []);
  return names.length > 0 ? names : [path.trim()];
}

/** Such a reference is never taken for the name of something new, even when mistyped. */
function looksLikeId(reference: string): boolean {
  const text = reference.trim();
  const isUrl = /^https?:\/\//i.test(text);
  const resemblesUuid = text.length >= 30 && /\d/.test(text) && /^[\da-z]+(-[\da-z]+){3,5}$/i.test(text);
  return isUrl || resemblesUuid || assetIdIn(text) !== undefined;
}
