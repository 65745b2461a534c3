import type { EntityOut } from "../../../generated/types.ts";
import { Failure } from "../../base/failure.ts";
import { quote } from "../../base/text.ts";
import { isPatch, wouldDisplaceContents } from "../../homebox/entity-writes.ts";
import { thingFromRecord } from "../../inventory/thing.ts";
import { describeChange, slotName, slotText } from "../describe.ts";
import {
  BOUGHT,
  changesFor,
  differingKeys,
  edited,
  isSame,
  pick,
  type Slots,
  SYNC_FLAG,
  slotsOf,
  TAG,
  withIds,
} from "../slots.ts";
import type { EditStep, Outcome } from "../steps.ts";
import type { Batch } from "./batch.ts";
import { checkedWrite, sentences, withSideEffects } from "./checked-write.ts";
import { type Handler, type IntentOf, noLongerExists, notApplied, skipped } from "./handler.ts";
import { restoreContents } from "./restore-contents.ts";

const FLAG_SWITCHED_OFF = `Switched off its ${SYNC_FLAG}, with which this Homebox would have tipped its contents out.`;

export const edit: Handler<"edit"> = {
  async apply(step, batch, intend) {
    const record = await batch.read(batch.idOf(step.id));
    if (!record) return noLongerExists(step);
    // Taken as a read, so that an edit just made in Homebox gets into the history.
    batch.mirror.contents.takeRecord(record.id, record, batch.mirror.contents.moment());
    const thing = thingFromRecord(record);
    const label = batch.labelOf(thing);
    const before = slotsOf(thing);
    const { set = {}, onlyTags } = step.edit;
    const wanted = edited(before, { ...step.edit, set: withIds(set, batch.idOf), onlyTags: onlyTags?.map(batch.idOf) });

    const conflicts = await conflictsOf(step, record, before, wanted, batch);
    const conflictText = [...conflicts.values()].join(" ");
    if (conflicts.size > 0 && !step.undoes) return { ...skipped(label, conflictText), status: "failed" };
    const keys = differingKeys(before, wanted).filter((key) => !conflicts.has(key));
    if (keys.length === 0)
      return conflictText
        ? skipped(label, conflictText)
        : { status: "unchanged", label, summary: "already so", id: thing.id };

    const whole = { ...before, ...pick(wanted, keys) };
    const changes = changesFor(thing, whole, keys);
    const switchesFlagOff = wouldDisplaceContents(batch.homebox, record, changes);
    if (switchesFlagOff) changes[SYNC_FLAG] = false;
    const intent = {
      kind: "edit",
      label,
      id: thing.id,
      before: pick(before, keys),
      after: pick(wanted, keys),
      stamp: record.updatedAt,
      ...(switchesFlagOff && { switchesFlagOff }),
    } as const;
    intend(intent);
    const written = await checkedWrite(record, changes, whole, batch);

    // What a PUT changed is ours to undo, asked for or not. A PATCH sends nothing else, so the rest is someone else's.
    const stored = slotsOf(thingFromRecord(written.record));
    const changed = differingKeys(before, stored).filter((key) => keys.includes(key) || !isPatch(changes));
    const done = { ...intent, before: pick(before, changed), after: pick(stored, changed) };
    const outcome = withSideEffects(await finish(done, written.record, batch), written);
    return conflictText
      ? { ...outcome, status: "partial", summary: sentences(outcome.summary, conflictText) }
      : outcome;
  },

  async settle(intent, batch) {
    const record = await batch.read(intent.id);
    batch.mirror.contents.takeWritten(intent.id, record);
    if (!record) return notApplied(intent);
    await restoreContents(intent, record.updatedAt, batch);
    return finish(intent, record, batch);
  },
};

/** Reports how much of the intent Homebox really holds. */
async function finish(intent: IntentOf<"edit">, record: EntityOut, batch: Batch): Promise<Outcome> {
  const { id, before, after } = intent;
  if ("parentId" in after) await batch.moved(id);
  const stored = slotsOf(thingFromRecord(record));
  const applied = Object.keys(after).filter((key) => isSame(stored[key], after[key]));
  const flag = intent.switchesFlagOff && !stored[SYNC_FLAG] ? FLAG_SWITCHED_OFF : "";
  if (applied.length === 0) return { ...notApplied(intent), summary: sentences(notApplied(intent).summary, flag) };
  const lost = Object.keys(after).filter((key) => !applied.includes(key));
  const label = batch.labelOf(record);
  const notStored = `Not stored: ${lost.map((key) => slotName(key, after, batch.nameOf)).join(", ")}.`;
  return {
    status: lost.length > 0 ? "partial" : "applied",
    label,
    id,
    summary: sentences(describeChange(before, after, applied, batch.nameOf), lost.length > 0 ? notStored : "", flag),
    undo: [{ kind: "edit", id, label, edit: { set: pick(before, applied) }, expect: pick(after, applied) }],
  };
}

/** The slots that must stay as they are, each with the reason. */
async function conflictsOf(
  step: EditStep,
  record: EntityOut,
  before: Slots,
  wanted: Slots,
  batch: Batch,
): Promise<Map<string, string>> {
  const expected = withIds(step.expect ?? {}, batch.idOf);
  const conflicts = new Map<string, string>();
  for (const key of differingKeys(before, wanted)) {
    const name = slotName(key, before[key] ? before : wanted, batch.nameOf);
    const wasChangedSince = key in expected && !isSame(expected[key], before[key]);
    const reason = wasChangedSince
      ? `it was changed since, to ${slotText(key, before[key], batch.nameOf)}`
      : await reasonNotToSet(key, wanted, record, batch, step.undoes !== undefined);
    if (reason) conflicts.set(key, `Left ${name} alone: ${reason}.`);
  }
  // Without it, the things used up since would no longer count as paid for.
  if (conflicts.has("quantity") && BOUGHT in expected && !conflicts.has(BOUGHT))
    conflicts.set(BOUGHT, "Left Quantity bought alone with it.");
  return conflicts;
}

async function reasonNotToSet(
  key: string,
  wanted: Slots,
  record: EntityOut,
  batch: Batch,
  isUndo: boolean,
): Promise<string | undefined> {
  if (!wanted[key]) return undefined;
  if (isUndo && !(await stillExists(key, wanted, batch))) return "what it was no longer exists";
  if (key === "assetId") {
    await batch.refresh();
    const holder = batch.findThing(({ id, assetId }) => assetId === wanted.assetId && id !== record.id);
    // An undo may bring back a shared ID, but not take one from a thing that got it later.
    if (holder && (!isUndo || holder.updatedAt > record.updatedAt)) return `${quote(holder.name)} has that asset ID`;
  }
  if (key === "parentId" && (await wouldContainItself(record, String(wanted.parentId), batch))) {
    return "it would be inside itself, which makes Homebox hang";
  }
  return undefined;
}

/** Whether the parent, tag or type in a slot is still there. Any other slot is. */
export async function stillExists(key: string, slots: Slots, batch: Batch): Promise<boolean> {
  if (key !== "parentId" && key !== "entityTypeId" && !key.startsWith(TAG)) return true;
  await batch.refresh();
  const { things, tags, types } = batch.mirror.contents;
  const id = key.startsWith(TAG) ? key.slice(TAG.length) : String(slots[key]);
  return things.has(id) || tags.has(id) || types.has(id);
}

async function wouldContainItself(record: EntityOut, parentId: string, batch: Batch): Promise<boolean> {
  if (!batch.mirror.contents.things.has(parentId) && !(await batch.read(parentId)))
    throw new Failure("Its new parent is no longer in Homebox.");
  // Read live: if the mirror had missed one event, the move could form a cycle.
  return (await batch.chainFrom(parentId)).includes(record.id);
}
