import { localDay } from "../../src/base/dates.ts";
import { conventionText, isLent } from "../../src/inventory/conventions.ts";
import { resolveContainer } from "../../src/inventory/references.ts";
import type { Snapshot } from "../../src/inventory/snapshot.ts";
import { isOwned, type Thing } from "../../src/inventory/thing.ts";
import { firstByPlace } from "../shared/columns.ts";

/** What Homebox says is in a place or a box, at any depth. */
export class Stock {
  readonly snapshot: Snapshot;
  readonly place: Thing;
  readonly inside: ReadonlySet<Thing>;
  /** The owned items among them, place by place. */
  readonly items: Thing[];

  constructor(snapshot: Snapshot, reference: string) {
    this.snapshot = snapshot;
    this.place = resolveContainer(snapshot, reference);
    this.inside = new Set(snapshot.descendants(this.place.id));
    this.items = firstByPlace([...this.inside].filter(isOwned), this.inside.size, snapshot);
  }

  get path(): string {
    return this.snapshot.fullPath(this.place);
  }

  /** The containers between a thing and the place, innermost first. */
  containersOf(thing: Thing): Thing[] {
    return this.snapshot.ancestors(thing).filter((above) => this.inside.has(above));
  }

  /** Whether this is the place itself, or something that the place is in. */
  liesIn(thing: Thing): boolean {
    return thing === this.place || this.snapshot.ancestors(this.place).includes(thing);
  }

  /** Where a thing is recorded: from the place down if it is inside, and otherwise in full. */
  whereIs(thing: Thing): string {
    if (!this.inside.has(thing)) return `recorded in ${this.snapshot.path(thing) || "no place"}`;
    const names = this.containersOf(thing).map(({ name }) => name);
    return names.length > 0 ? `in ${names.reverse().join("/")}` : "";
  }

  /** Why nobody should expect to find it. Empty if they should. */
  whyAway(thing: Thing): string {
    const lent = [thing, ...this.containersOf(thing)].find(isLent);
    if (lent) return `lent to ${conventionText(lent, "lentTo")}`;
    return thing.quantity === 0 ? "none in stock" : "";
  }
}

export function lastSeen(thing: Thing): string {
  const day = conventionText(thing, "seen");
  if (!day) return "";
  return isSeenToday(thing) ? "seen today" : `last seen ${day}`;
}

export function isSeenToday(thing: Thing): boolean {
  return conventionText(thing, "seen") === localDay();
}
