import { squash } from "../../base/text.ts";
import type { Snapshot } from "../snapshot.ts";
import type { Thing } from "../thing.ts";
import { Compounds } from "./compounds.ts";
import { indexTerms } from "./terms.ts";
import { BOOSTS, type Text, textsOf } from "./texts.ts";

export interface Entry {
  thing: Thing;
  /** The path and tags as indexed, which can change while the thing does not. */
  context: string;
  /** The texts that hold a digit, without separators. */
  codes: string;
  isLive: boolean;
}

interface Postings {
  entries: Entry[];
  weights: number[];
}

/** Beyond this share of replaced entries, building afresh is cheaper than stepping over them. */
const MAX_STALE_SHARE = 0.3;
const MAX_CACHED_TEXTS = 2000;

/** Which things hold each term, and how prominently. Follows the mirror by indexing only what changed. */
export class TermIndex {
  readonly entries = new Map<string, Entry>();
  readonly compounds = new Compounds();
  readonly #postings = new Map<string, Postings>();
  #snapshot: Snapshot | undefined;
  #staleEntries = 0;

  terms(): Iterable<string> {
    return this.#postings.keys();
  }

  has(term: string): boolean {
    return this.#postings.get(term)?.entries.some((entry) => entry.isLive) ?? false;
  }

  /** For each entry that has the term, raises its score in `scores` to the term's weight times `factor`. */
  collect(term: string, factor: number, scores: Map<Entry, number>): void {
    const { entries = [], weights = [] } = this.#postings.get(term) ?? {};
    for (let index = 0; index < entries.length; index++) {
      const entry = entries[index] as Entry;
      const score = (weights[index] as number) * factor;
      if (entry.isLive && score > (scores.get(entry) ?? 0)) scores.set(entry, score);
    }
  }

  follow(snapshot: Snapshot): void {
    const previous = this.#snapshot;
    if (previous === snapshot) return;
    this.#snapshot = snapshot;
    if (this.#staleEntries > 100 + this.entries.size * MAX_STALE_SHARE) {
      this.entries.clear();
      this.#postings.clear();
      this.#staleEntries = 0;
    }
    const changed = new Set(snapshot.all.filter((thing) => this.entries.get(thing.id)?.thing !== thing));
    for (const thing of this.entries.size > 0 ? this.#mayHaveMoved(changed, snapshot, previous) : []) {
      if (this.entries.get(thing.id)?.context !== contextOf(thing, snapshot)) changed.add(thing);
    }
    const termsByText = new Map<string, string[]>();
    for (const thing of changed) this.#add(thing, snapshot, termsByText);
    if (this.entries.size > snapshot.things.size) {
      for (const id of this.entries.keys()) if (!snapshot.things.has(id)) this.#remove(id);
    }
  }

  #mayHaveMoved(changed: Set<Thing>, snapshot: Snapshot, previous: Snapshot | undefined): readonly Thing[] {
    const movesOthers = (thing: Thing): boolean => {
      const old = this.entries.get(thing.id)?.thing;
      return old?.name !== thing.name || old.parentId !== thing.parentId;
    };
    const containers = [...changed].filter(movesOthers);
    if (previous?.tags !== snapshot.tags || containers.length > 50) return snapshot.all;
    return containers.flatMap((thing) => snapshot.descendants(thing.id));
  }

  #add(thing: Thing, snapshot: Snapshot, termsByText: Map<string, string[]>): void {
    this.#remove(thing.id);
    const texts = textsOf(thing, snapshot);
    const entry = { thing, context: contextOf(thing, snapshot), codes: codesOf(texts), isLive: true };
    this.entries.set(thing.id, entry);
    this.compounds.add(thing.name);
    const weights = new Map<string, number>();
    for (const { section, text } of texts) {
      const isJoined = section !== "other" || text.length < 60;
      // Paths, tags, makers and vendors come up again and again.
      const terms = termsByText.get(text) ?? indexTerms(text, isJoined);
      if (termsByText.size > MAX_CACHED_TEXTS) termsByText.clear();
      if (section !== "name" && section !== "codes") termsByText.set(text, terms);
      // A word counts for more in a short text, and a little more for each further place that it is in.
      const weight = BOOSTS[section] * (0.75 + 1 / (3 + terms.length));
      for (const term of terms) {
        const other = weights.get(term) ?? 0;
        weights.set(term, Math.max(weight, other) + 0.1 * Math.min(weight, other));
      }
    }
    for (const [term, weight] of weights) {
      const postings = this.#postings.get(term);
      if (postings) {
        postings.entries.push(entry);
        postings.weights.push(weight);
      } else this.#postings.set(term, { entries: [entry], weights: [weight] });
    }
  }

  #remove(id: string): void {
    const entry = this.entries.get(id);
    if (!entry) return;
    entry.isLive = false;
    this.entries.delete(id);
    this.#staleEntries++;
  }
}

function contextOf(thing: Thing, snapshot: Snapshot): string {
  const path = snapshot.path(thing);
  return thing.tagIds.length === 0
    ? path
    : [path, ...snapshot.tagsOf(thing).map((tag) => snapshot.tagPath(tag))].join("\n");
}

function codesOf(texts: Text[]): string {
  const coded = texts.filter(({ section, text }) => section !== "path" && section !== "tags" && /\d/.test(text));
  return coded.map(({ text }) => squash(text)).join(" ");
}
