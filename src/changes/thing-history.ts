import { localTime } from "../base/dates.ts";
import { nameKey, oneLine } from "../base/text.ts";
import { CONVENTION_FIELDS } from "../inventory/conventions.ts";
import { assetIdIn, uuidIn } from "../inventory/references.ts";
import type { Snapshot } from "../inventory/snapshot.ts";
import { fieldValue, type Thing } from "../inventory/thing.ts";
import type { Journal } from "./journal/journal.ts";
import { type Deletion, type Happening, isSeen } from "./journal/timeline.ts";
import { fieldKey, fieldsIn } from "./slots.ts";

const LENT_TO = fieldKey(CONVENTION_FIELDS.lentTo);

/** Newest first, and from before it was deleted and brought back too. */
export function historyOfId(id: string, journal: Journal): Happening[] {
  journal.loadAliases();
  return [...journal.formerIds(id), id].flatMap((one) => journal.timeline.of(one)).reverse();
}

/** A thing's own history, and the moves that it made inside what now holds it. Newest first. */
export function historyOf(thing: Thing, snapshot: Snapshot, journal: Journal): Happening[] {
  const history = historyOfId(thing.id, journal);
  let insideSince = history.find(({ after }) => "parentId" in after)?.knownAt ?? 0;
  for (const container of snapshot.ancestors(thing)) {
    const moves = historyOfId(container.id, journal).filter((one) => isMove(one) && one.knownAt > insideSince);
    history.push(...moves.map((move) => ({ ...move, summary: `went with ${move.label}: ${move.summary}` })));
    insideSince = moves[0]?.knownAt ?? insideSince;
  }
  return history.sort((a, b) => b.knownAt - a.knownAt);
}

/** The latest deleted thing with this name or id that has not been brought back. */
export function findDeleted(reference: string, snapshot: Snapshot, journal: Journal): Deletion | undefined {
  const [uuid, assetId, name] = [uuidIn(reference.trim()), assetIdIn(reference.trim()), nameKey(reference)];
  journal.loadAliases();
  return journal.timeline.deletions().findLast(({ thing, label }) => {
    const [ref, ...words] = label.split(" ");
    const isMeant = thing === uuid || ref === assetId || nameKey(words.join(" ")) === name;
    return isMeant && !snapshot.things.has(journal.currentId(thing));
  });
}

export function isMove({ kind, after }: Happening): boolean {
  return kind === "changed" && "parentId" in after;
}

export function isLoan({ after }: Happening): boolean {
  return LENT_TO in after;
}

/** A row of one thing's history, which need not name the thing. */
export function happeningLine(happening: Happening): string {
  const { change, at, kind, after, summary } = happening;
  const loan =
    kind === "added" && isLoan(happening) ? `, lent to ${fieldsIn(after, LENT_TO).map(fieldValue).join(", ")}` : "";
  return oneLine(`${change} ${localTime(at)} ${summary}${loan}${isSeen(happening) ? ` | ${originOf(happening)}` : ""}`);
}

/** A row of the whole history, for a change seen in Homebox. */
export function seenLine(seen: Happening, isUndone: boolean): string {
  const { change, at, label, summary } = seen;
  return oneLine(`${change} ${localTime(at)} ${label}: ${summary} | ${originOf(seen)}${isUndone ? " | undone" : ""}`);
}

/** Homebox does not say when a thing was deleted. */
function originOf({ at, deleted }: Happening): string {
  const isTimeVague = deleted && deleted.lastThereAt > 0 && localTime(deleted.lastThereAt) !== localTime(at);
  return isTimeVague ? `in Homebox, at some time since ${localTime(deleted.lastThereAt)}` : "in Homebox";
}
