import { isDeepStrictEqual } from "node:util";
import { Failure } from "../../base/failure.ts";
import { nameKey, oneLine } from "../../base/text.ts";
import { chainAbove } from "../../inventory/snapshot.ts";
import type { Intent } from "../journal/intent.ts";
import { idsIn, type Slots, TAG } from "../slots.ts";
import { isPlaceholderId, type Outcome, reachesEverything, type Step } from "../steps.ts";
import type { Batch } from "./batch.ts";
import type { OpenStep } from "./recovery.ts";

/** What a write changes (exclusive) and what it relies on (shared). Two writes collide as database locks would. */
interface Locks {
  exclusive: string[];
  shared: string[];
}

const EVERYTHING = "everything";

/** Refuses a step that a request of unknown outcome could overwrite, double or break. */
export function refusalOf(step: Step, open: OpenStep[], batch: Batch): Outcome | undefined {
  const blocker = open.find(({ intent, isWatched }) => {
    if (isWatched) return false;
    const ours = locksOf(step, batch);
    const theirs = locksOfIntent(intent, batch);
    return blocks(ours, theirs) || blocks(theirs, ours);
  });
  return blocker && { status: "failed", label: step.label, summary: refusalText(blocker) };
}

/** The watched steps that this write tries again. Throws if any other could still overwrite it. */
export function retriedBy(step: Step, intent: Intent, open: OpenStep[], batch: Batch): OpenStep[] {
  const conflicting = open.filter(
    (other) => other.isWatched && blocks(locksOfIntent(other.intent, batch), locksOf(step, batch)),
  );
  // An edit or a delete that lands twice does no harm, but two adds would make two records.
  const isHarmless = (other: OpenStep): boolean =>
    intent.kind !== "add" && isDeepStrictEqual(effectOf(other.intent), effectOf(intent));
  const blocker = conflicting.find((other) => !isHarmless(other));
  if (blocker) throw new Failure(refusalText(blocker));
  return conflicting;
}

function refusalText({ change, intent, until }: OpenStep): string {
  const seconds = Math.max(1, Math.ceil((until - Date.now()) / 1000));
  return (
    `Not sent, because Homebox may still apply an unanswered write of change ${change} (${oneLine(intent.label)}), ` +
    `and the two could collide. Try again in ${seconds} s, or once changes_list shows that one as applied.`
  );
}

function blocks(one: Locks, other: Locks): boolean {
  return one.exclusive.some((key) => key === EVERYTHING || other.exclusive.includes(key) || other.shared.includes(key));
}

/** The same for two attempts at one write, also when one was read from the journal. */
function effectOf(intent: Intent): unknown {
  let values = {};
  if (intent.kind === "edit") values = intent.after;
  if (intent.kind === "change") values = intent.step.values;
  return [intent.kind, JSON.parse(JSON.stringify(values))];
}

function locksOfIntent(intent: Intent, batch: Batch): Locks {
  switch (intent.kind) {
    case "create":
      // If Homebox applies it late, the result is a blank record with our marker, which recovery removes.
      return { exclusive: [], shared: [] };
    case "edit":
      return locksOfEdit(intent.id, intent.after, batch);
    case "delete":
    case "drop":
      return locksOfRemoval(intent.kind === "delete" ? intent.id : intent.step.id);
    case "add":
    case "change":
      return locksOf(intent.step, batch);
    case "request":
      return { exclusive: intent.reachesEverything ? [EVERYTHING] : [], shared: [] };
  }
}

function locksOf(step: Step, batch: Batch): Locks {
  const exists = (id: unknown): string => existenceOf(realId(id, batch));
  switch (step.kind) {
    case "create":
      return { exclusive: [], shared: linksOf(step.slots).map(exists) };
    case "edit": {
      const tags = Object.fromEntries((step.edit.onlyTags ?? []).map((id) => [TAG + id, true]));
      return locksOfEdit(realId(step.id, batch), { ...tags, ...step.edit.set }, batch);
    }
    case "delete":
      return { ...locksOfRemoval(realId(step.id, batch)), shared: step.survivor ? [exists(step.survivor.id)] : [] };
    case "drop":
      return locksOfRemoval(realId(step.id, batch));
    case "add":
    case "change": {
      const { record, owner, values } = step;
      const links = Object.keys(values).flatMap((key) => (/Ids?$/.test(key) ? values[key] : []));
      const name = (step.kind === "add" && step.file) || nameKey(String(values.name ?? values.url ?? ""));
      const exclusive = [
        step.kind === "change" && realId(step.id, batch),
        name && [record, realId(owner, batch), name, values.scheduledDate, values.completedDate].join(" "),
        step.kind === "change" && values.parentId ? "tag tree" : "",
      ];
      return {
        exclusive: exclusive.filter(Boolean).map(String),
        shared: [owner, ...links].filter(Boolean).map(exists),
      };
    }
    case "request":
      return { exclusive: reachesEverything(step) ? [EVERYTHING] : [], shared: [] };
  }
}

/** A PUT states the whole record, so it also relies on the tags that the thing has already. */
function locksOfEdit(id: string, slots: Slots, batch: Batch): Locks {
  const { things } = batch.mirror.contents;
  const links = [id, ...linksOf(slots), ...(things.get(id)?.tagIds ?? [])];
  const shared = links.map((link) => existenceOf(realId(link, batch)));
  if (!("parentId" in slots)) return { exclusive: [id], shared };
  // Two moves form a cycle if each goes below the other.
  const parent = things.get(realId(slots.parentId, batch));
  const above = parent ? [parent, ...chainAbove(parent, things)] : [];
  return { exclusive: [id, positionOf(id)], shared: [...shared, ...above.map((thing) => positionOf(thing.id))] };
}

function locksOfRemoval(id: string): Locks {
  return { exclusive: [id, existenceOf(id)], shared: [] };
}

function linksOf(slots: Slots): unknown[] {
  return [slots.parentId, slots.entityTypeId, ...idsIn(slots, TAG)].filter(Boolean);
}

/** What is yet to be made keeps its stand-in, which nothing else can lock. */
function realId(id: unknown, batch: Batch): string {
  const text = String(id ?? "");
  return isPlaceholderId(text) ? text : batch.idOf(text);
}

function existenceOf(id: string): string {
  return `existence of ${id}`;
}

function positionOf(id: string): string {
  return `position of ${id}`;
}
