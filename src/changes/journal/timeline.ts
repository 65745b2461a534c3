import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { compactFile } from "../../base/busy-files.ts";
import type { Slots } from "../slots.ts";
import type { Outcome } from "../steps.ts";
import { lineOf, readLines } from "./lines.ts";

/** Seen changes have an allowance of their own, so that a flood of them cannot push out ours. */
export const MAX_SEEN_BYTES = 2 ** 27;
/** Things are spread over files by the first two digits of their UUID. */
const SHARDS = 256;
const SHARD_FILE = /^[\da-f]{2}\.jsonl$/;
const SEEN_IDS = /"change":"([\da-z]{10})"/g;
const DELETED_FILE = "deleted.jsonl";

/** What happened to one thing in one change. */
export interface Happening {
  change: string;
  /** Which step of a change of ours it was. One without a step was seen in Homebox. */
  step?: number;
  thing: string;
  kind: "added" | "changed" | "deleted";
  at: number;
  /** When this machine learned of it. */
  knownAt: number;
  label: string;
  summary: string;
  /** The slots that changed. An addition has all of them after, and a seen deletion all of them before. */
  before: Slots;
  after: Slots;
  /** Of a seen deletion: what it takes to restore the thing, and to say what cannot return. */
  deleted?: { isPlace: boolean; files: string[]; lastThereAt: number };
}

export type Deletion = Pick<Happening, "thing" | "label" | "knownAt">;

export function isSeen({ step }: Happening): boolean {
  return step === undefined;
}

/** A seen change's id is a time, like ours, followed by the name of the file that holds it. */
export function seenId(time: number, thing: string): string {
  return time.toString(36) + shardOf(thing);
}

/**
 * The history by thing: the only record of the changes seen in Homebox, and an index of ours. Reading one thing's
 * takes one small file, however long the journal is.
 */
export class Timeline {
  readonly folder: string;

  constructor(folder: string) {
    this.folder = folder;
  }

  add(happening: Happening): void {
    const { thing, label, knownAt, kind } = happening;
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    appendFileSync(this.#pathOf(thing), lineOf(happening), { mode: 0o600 });
    if (kind === "deleted")
      appendFileSync(join(this.folder, DELETED_FILE), lineOf({ thing, label, knownAt }), { mode: 0o600 });
  }

  /** Indexes a step of ours, if it changed a thing, its files or its maintenance. */
  addOutcome(change: string, step: number, { label, summary, undo = [] }: Outcome, at = Date.now()): void {
    const [reverse] = undo;
    if (!reverse || reverse.kind === "request") return;
    const common = { change, step, thing: reverse.id, at, knownAt: at, label, summary, before: {}, after: {} };
    if (reverse.kind === "delete") this.add({ ...common, kind: "added", after: reverse.expect ?? {} });
    else if (reverse.kind === "create") this.add({ ...common, kind: "deleted" });
    else if (reverse.kind === "edit")
      this.add({ ...common, kind: "changed", before: reverse.edit.set ?? {}, after: reverse.expect ?? {} });
    else if (reverse.owner) this.add({ ...common, kind: "changed", thing: reverse.owner });
  }

  /** Oldest first. */
  of(thing: string): Happening[] {
    return inOrder(readLines<Happening>(this.#pathOf(thing), `"thing":"${thing}"`));
  }

  /** All that is in the same file as this thing, oldest first. */
  around(thing: string): Happening[] {
    return inOrder(readLines<Happening>(this.#pathOf(thing)));
  }

  /** The seen changes that took something out of this container. */
  seenLeaving(id: string): Happening[] {
    return this.#shardPaths()
      .flatMap((path) => readLines<Happening>(path, `"parentId":"${id}"`))
      .filter((happening) => isSeen(happening) && happening.kind === "changed" && happening.before.parentId === id);
  }

  /** The ids of all seen changes. Nothing is parsed, since there may be very many. */
  seenIds(): string[] {
    return this.#shardPaths().flatMap((path) =>
      Array.from(readFileSync(path, "latin1").matchAll(SEEN_IDS), ([, id = ""]) => id),
    );
  }

  findSeen(id: string): Happening | undefined {
    const [, shard] = /^[\da-z]{8}([\da-f]{2})$/.exec(id) ?? [];
    return shard ? readLines<Happening>(this.#pathOf(shard), `"change":"${id}"`).find(isSeen) : undefined;
  }

  deletions(): Deletion[] {
    return readLines<Deletion>(join(this.folder, DELETED_FILE));
  }

  /** Drops what is older than `oldest`. Call with the write lock held. */
  expire(oldest: number): void {
    for (const path of [...this.#shardPaths(), join(this.folder, DELETED_FILE)])
      keepOnly<Deletion>(path, (lines) => lines.filter(({ knownAt }) => knownAt >= oldest));
  }

  /** Drops the oldest seen changes from this thing's file, if they pass its share. Call with the write lock held. */
  trim(thing: string, maxBytes = MAX_SEEN_BYTES): void {
    const path = this.#pathOf(thing);
    let left = maxBytes / SHARDS;
    if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) <= left) return;
    const stays = (happening: Happening): boolean => {
      if (!isSeen(happening)) return true;
      left -= Buffer.byteLength(lineOf(happening));
      return left >= 0;
    };
    keepOnly<Happening>(path, (lines) => lines.toReversed().filter(stays).reverse());
  }

  #pathOf(thing: string): string {
    return join(this.folder, `${shardOf(thing)}.jsonl`);
  }

  #shardPaths(): string[] {
    const names = existsSync(this.folder) ? readdirSync(this.folder) : [];
    return names.filter((name) => SHARD_FILE.test(name)).map((name) => join(this.folder, name));
  }
}

/** When a change was made, whether ours or seen. */
export function timeOfChange(id: string): number {
  return Number.parseInt(id.slice(0, 8), 36);
}

export function shardOf(thing: string): string {
  return thing.slice(0, 2);
}

/** A step that was checked again, or indexed twice, has several lines, and the last counts. */
function inOrder(happenings: Happening[]): Happening[] {
  const latest = new Map(happenings.map((happening) => [`${happening.change} ${happening.step}`, happening]));
  return [...latest.values()].sort((a, b) => a.knownAt - b.knownAt);
}

function keepOnly<Line>(path: string, choose: (lines: Line[]) => Line[]): void {
  const lines = readLines<Line>(path);
  const kept = choose(lines);
  if (kept.length === lines.length) return;
  compactFile(path, kept.map(lineOf).join(""));
}
