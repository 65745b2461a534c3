import type { SeenChange } from "../../inventory/seen.ts";
import { fieldValue, type Thing } from "../../inventory/thing.ts";
import { isHalfMade } from "../apply/create.ts";
import type { Intent } from "../journal/intent.ts";
import type { Happening } from "../journal/timeline.ts";
import { differingKeys, isSame, pick, type Slot, type Slots, slotsOf } from "../slots.ts";

/** A reply that was on its way while another process recorded a change does not hold that change. */
const REPLY_DELAY_MS = 1000;

/** What the mirror reported, and when. */
export interface Sighting extends SeenChange {
  /** The thing as it was last known. */
  thing: Thing;
  knownAt: number;
  /** When the mirror had last been in step with Homebox. */
  confirmedAt: number;
}

export type News = Pick<Happening, "kind" | "before" | "after">;

/**
 * The part of a sighting that the history lacks. Another process may have seen it too, or made it, and this one may
 * have slept through several recorded changes. `recorded` is the thing's history, oldest first, and `open` holds our
 * writes that have no outcome yet.
 */
export function newsIn(sighting: Sighting, recorded: Happening[], open: Intent[]): News | undefined {
  const { after, thing, knownAt } = sighting;
  if (isHalfMade(thing)) return undefined;
  const before = sighting.before && !isHalfMade(sighting.before) ? sighting.before : undefined;
  const unsettled = open.filter((intent) => subjectOf(intent) === thing.id);
  const missed = recorded.filter((happening) => happening.knownAt > (before?.readAt ?? 0) - REPLY_DELAY_MS);
  const later = missed.filter((happening) => happening.knownAt > knownAt);
  const earlier = missed.filter((happening) => happening.knownAt <= knownAt);
  const old = earlier.reduce(applied, before && slotsOf(before));

  if (!after) {
    const isKnown = later.some(({ kind }) => kind === "deleted") || unsettled.some(({ kind }) => kind === "delete");
    return old && !isKnown ? { kind: "deleted", before: old, after: {} } : undefined;
  }
  const now = slotsOf(after);
  if (later.some(({ kind }) => kind === "added") || unsettled.some(({ kind }) => kind === "create")) return undefined;
  if (!old) return { kind: "added", before: {}, after: now };

  const isNews = (key: string): boolean => {
    if (readsTheSame(old[key], now[key])) return false;
    if (unsettled.some((edit) => edit.kind === "edit" && key in edit.after && readsTheSame(edit.after[key], now[key])))
      return false;
    // Unless the next recorded change starts from this value, it takes in this change too.
    const next = later.find((happening) => key in happening.after);
    return !next || readsTheSame(next.before[key], now[key]);
  };
  const keys = differingKeys(old, now).filter(isNews);
  return keys.length > 0 ? { kind: "changed", before: pick(old, keys), after: pick(now, keys) } : undefined;
}

/** A custom field that came from the CSV export has no known type, so fields compare by their text. */
export function readsTheSame(a: Slot | undefined, b: Slot | undefined): boolean {
  const text = (slot: Slot | undefined): Slot | undefined => {
    if (!Array.isArray(slot)) return slot;
    const values = slot.map((field) => String(fieldValue(field)));
    return values.filter(Boolean).sort().join("\n");
  };
  return isSame(text(a), text(b));
}

function applied(slots: Slots | undefined, { kind, after }: Happening): Slots | undefined {
  if (kind === "added") return after;
  return kind === "changed" && slots ? { ...slots, ...after } : undefined;
}

function subjectOf(intent: Intent): string | undefined {
  if (intent.kind === "create") return intent.madeId;
  return "id" in intent ? intent.id : undefined;
}
