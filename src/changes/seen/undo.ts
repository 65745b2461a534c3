import { Failure } from "../../base/failure.ts";
import { nameKey, plural, quote } from "../../base/text.ts";
import type { Snapshot } from "../../inventory/snapshot.ts";
import type { Thing } from "../../inventory/thing.ts";
import { namerFor, slotName, slotText } from "../describe.ts";
import type { Journal } from "../journal/journal.ts";
import type { Happening } from "../journal/timeline.ts";
import { pick, slotsOf, withIds } from "../slots.ts";
import type { Plan, Step } from "../steps.ts";
import { readsTheSame } from "./news.ts";

/** A container's deletion and the loss of its contents' parent are noticed in the same sync. */
const SAME_SYNC_MS = 60_000;

type Undoing = Pick<Plan, "steps" | "notes">;

/** The plan that undoes a change made in Homebox. `thing` is what it concerns, as just read, if that exists. */
export function seenUndoPlan(seen: Happening, thing: Thing | undefined, snapshot: Snapshot, journal: Journal): Plan {
  const { steps, notes } = undoing(seen, thing, snapshot, journal);
  return {
    title: `Undo "${seen.label} ${seen.kind} in Homebox"`,
    steps: steps.map((step, index) => ({ ...step, undoes: `${index}.0` })),
    notes,
    undoes: seen.change,
  };
}

function undoing(seen: Happening, thing: Thing | undefined, snapshot: Snapshot, journal: Journal): Undoing {
  if (seen.kind === "deleted") {
    const existing = thing ?? madeAgain(seen, snapshot, journal);
    if (existing) throw new Failure(`It exists again, so nothing is restored: ${snapshot.label(existing)}`);
    return restoring(seen, snapshot, journal);
  }
  if (!thing) throw new Failure(`${quote(seen.label)} has been deleted since. Undo that first; changes_list has it.`);
  return seen.kind === "added" ? archiving(thing, snapshot) : reverting(seen, thing, snapshot, journal);
}

function archiving(thing: Thing, snapshot: Snapshot): Undoing {
  if (thing.archived) throw new Failure(`${quote(thing.name)} is already archived.`);
  const inside = snapshot.children(thing.id).length;
  if (inside > 0)
    throw new Failure(`${quote(thing.name)} holds ${plural(inside, "thing")}. items_remove can move them out first.`);
  return {
    steps: [{ kind: "edit", id: thing.id, label: labelOf(thing, snapshot), edit: { set: { archived: true } } }],
    notes: ["What was added in Homebox is archived, not deleted."],
  };
}

function reverting(seen: Happening, thing: Thing, snapshot: Snapshot, journal: Journal): Undoing {
  const idOf = (id: string): string => journal.currentId(id);
  const [before, after, now] = [withIds(seen.before, idOf), withIds(seen.after, idOf), slotsOf(thing)];
  const nameOf = namerFor(snapshot, snapshot.currency);
  const keys: string[] = [];
  const notes: string[] = [];
  for (const key of Object.keys(after)) {
    if (readsTheSame(now[key], before[key])) continue;
    const name = slotName(key, after[key] ? after : before, nameOf);
    if (!readsTheSame(now[key], after[key]))
      notes.push(`Left ${name} alone: it was changed since, to ${slotText(key, now[key], nameOf)}.`);
    else if (key === "parentId" && before.parentId && !snapshot.things.has(String(before.parentId)))
      notes.push("Left parent alone: what it was in is deleted. Undoing that deletion puts its contents back.");
    else keys.push(key);
  }
  if (keys.length === 0) throw new Failure([`Nothing is left to undo of change ${seen.change}.`, ...notes]);
  const label = labelOf(thing, snapshot);
  return {
    steps: [{ kind: "edit", id: thing.id, label, edit: { set: pick(before, keys) }, expect: pick(now, keys) }],
    notes,
  };
}

function restoring(seen: Happening, snapshot: Snapshot, journal: Journal): Undoing {
  const { thing: id, deleted } = seen;
  const slots = withIds(seen.before, (one) => journal.currentId(one));
  const steps: Step[] = [{ kind: "create", id, label: String(slots.name), slots, isPlace: deleted?.isPlace }];
  for (const move of journal.timeline.seenLeaving(id)) {
    const child = snapshot.things.get(journal.currentId(move.thing));
    const wasOrphaned = !move.after.parentId && Math.abs(move.knownAt - seen.knownAt) < SAME_SYNC_MS;
    if (!wasOrphaned || child?.parentId !== "") continue;
    const label = labelOf(child, snapshot);
    steps.push({ kind: "edit", id: child.id, label, edit: { set: { parentId: id } }, expect: { parentId: null } });
  }
  const files = deleted?.files.length ? ` Its files included ${deleted.files.map(quote).join(", ")}.` : "";
  return {
    steps,
    notes: [`Its photos, files and maintenance cannot come back: Homebox deleted them with it.${files}`],
  };
}

/** A later namesake with the same place, serial number or asset ID: the owner has typed it in again. */
function madeAgain({ before, deleted }: Happening, snapshot: Snapshot, journal: Journal): Thing | undefined {
  return snapshot.all.find((thing) => {
    const isLater = Date.parse(thing.createdAt) > (deleted?.lastThereAt ?? 0);
    if (!isLater || nameKey(thing.name) !== nameKey(String(before.name))) return false;
    const slots = slotsOf(thing);
    const isAlike = ["parentId", "serialNumber", "assetId"].some((key) => before[key] && before[key] === slots[key]);
    // Of two twins that were deleted, one may have been brought back already.
    return isAlike && journal.formerIds(thing.id).length === 0;
  });
}

function labelOf(thing: Thing, snapshot: Snapshot): string {
  return `${snapshot.ref(thing)} ${thing.name}`;
}
