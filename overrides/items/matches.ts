import { clip } from "../../src/base/text.ts";
import type { Inventory, Narrow } from "../../src/inventory/inventory.ts";
import type { Results } from "../../src/inventory/search/search.ts";
import type { Snapshot } from "../../src/inventory/snapshot.ts";
import type { Thing } from "../../src/inventory/thing.ts";

export interface AlternateHit {
  thing: Thing;
  /** The alternate name that matched best. */
  name: string;
}

/** The confident hits of the alternate names, best first. Several names, or a word of the query, count for more. */
export function alternateHits(
  names: string[],
  own: Results | undefined,
  accepts: (thing: Thing) => boolean,
  inventory: Inventory,
  snapshot: Snapshot,
): AlternateHit[] {
  const found = new Map<Thing, { name: string; best: number; score: number }>();
  const known = new Set(names.length > 0 ? own?.confident.map(({ thing }) => thing) : []);
  for (const name of names) {
    for (const { thing, score } of inventory.search(snapshot, name).confident) {
      if (known.has(thing) || !accepts(thing)) continue;
      const hit = found.get(thing) ?? { name, best: score, score: 0 };
      found.set(thing, {
        name: score > hit.best ? name : hit.name,
        best: Math.max(score, hit.best),
        score: hit.score + score,
      });
    }
  }
  for (const { thing, score } of found.size > 1 ? (own?.guesses() ?? []) : []) {
    const hit = found.get(thing);
    if (hit) hit.score += score;
  }
  return [...found].sort(([, a], [, b]) => b.score - a.score).map(([thing, { name }]) => ({ thing, name }));
}

/** Says which hidden field made a row match. */
export function reasonsOf(thing: Thing, results: Results | undefined): string[] {
  return (results?.reasons(thing) ?? [])
    .slice(0, 2)
    .map(({ label, text }) => `${label && `${label}: `}${clip(text, 100)}`);
}

/** A reply shows only a few guesses, and these hold them. */
const MAX_GUESSES_READ = 50;

/** Narrows a question about files to the things that its words can find. */
export function foundBy(q: string, alternateNames: string[], inventory: Inventory): Narrow {
  return (candidates, snapshot) => {
    const isCandidate = new Set(candidates);
    const among = (hits: { thing: Thing }[]): Thing[] =>
      hits.flatMap(({ thing }) => (isCandidate.has(thing) ? thing : []));
    const hits = [q, ...alternateNames].flatMap((words) => among(inventory.search(snapshot, words).confident));
    const guesses = among(inventory.search(snapshot, q).guesses()).slice(0, MAX_GUESSES_READ);
    return [...new Set([...hits, ...guesses])];
  };
}
