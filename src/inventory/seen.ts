import { hasFieldTypes, type Thing } from "./thing.ts";

/** An addition has no `before`, and a deletion no `after`. Each one that is given had its details read. */
export interface SeenChange {
  before?: Thing;
  after?: Thing;
}

/** Reports the changes that the mirror sees made in Homebox, each once its details are read. */
export class SeenChanges {
  /** The mirror starts at once, so its first sync may end before anyone listens. */
  readonly #early: SeenChange[] = [];
  #listener = (change: SeenChange): void => void this.#early.push(change);
  /** What each thing was before the change that is not read yet. Undefined for one that is new. */
  readonly #pending = new Map<string, Thing | undefined>();
  #hasBegun = false;
  #isIgnoring = false;

  /** The listener runs in the middle of a sync, so it must be quick and must not throw. */
  listen(listener: (change: SeenChange) => void): void {
    this.#listener = listener;
    for (const change of this.#early.splice(0)) listener(change);
  }

  /** Call once the mirror holds a whole list. Until then, a thing that is new to it is no addition. */
  begin(): void {
    this.#hasBegun = true;
  }

  /** Reports nothing of a write of our own to this thing, nor of what follows from it. */
  ignore(id: string, write: () => void): void {
    this.#isIgnoring = true;
    try {
      write();
    } finally {
      this.#isIgnoring = false;
      this.#pending.delete(id);
    }
  }

  note(id: string, held: Thing | undefined, next: Thing | undefined): void {
    if (!this.#hasBegun || this.#isIgnoring) return;
    if (!held || held.readAt > 0) this.#pending.set(id, held);
    if (next?.readAt === 0 || !this.#pending.has(id)) return;
    const before = this.#pending.get(id);
    this.#pending.delete(id);
    if (isChange(before, next)) this.#listener({ before, after: next });
  }

  /** For the cache: the things without their unreported changes, which the next run then finds again. */
  asReported(things: Iterable<Thing>): Thing[] {
    return [...things].flatMap((thing) => (this.#pending.has(thing.id) ? (this.#pending.get(thing.id) ?? []) : thing));
  }
}

/** Reading a thing again also tells us its files and its fields' types, which is no change to it. */
function isChange(before: Thing | undefined, after: Thing | undefined): boolean {
  if (!before || !after) return before !== after;
  return (
    Date.parse(before.updatedAt) !== Date.parse(after.updatedAt) ||
    before.parentId !== after.parentId ||
    // Homebox writes custom fields after the stamp.
    (hasFieldTypes(before) && JSON.stringify(before.fields) !== JSON.stringify(after.fields))
  );
}
