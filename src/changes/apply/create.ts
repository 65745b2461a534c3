import { randomUUID } from "node:crypto";
import type { EntityOut } from "../../../generated/types.ts";
import { nameKey, quote } from "../../base/text.ts";
import { errorKindOf } from "../../homebox/errors.ts";
import { recordStore } from "../../homebox/records.ts";
import { type Thing, thingFromRecord } from "../../inventory/thing.ts";
import { describeNew, slotName } from "../describe.ts";
import { changesFor, differingKeys, type Slots, SYNC_FLAG, slotsOf, withIds } from "../slots.ts";
import { type CreateStep, isPlaceholderId, type Outcome } from "../steps.ts";
import type { Batch } from "./batch.ts";
import { checkedWrite, sentences, withSideEffects } from "./checked-write.ts";
import { stillExists } from "./edit.ts";
import { type Handler, type IntentOf, notApplied } from "./handler.ts";

const MARKER = "Being added by homebox-mcp";
/** No create that is still under way, on any machine, is this old. */
const ABANDONED_MS = 120_000;

/**
 * Homebox's create stores few fields, so a PUT follows with the rest. Until then the description holds a unique marker.
 * It lets us find the thing if the reply is lost, and tell a half-made thing from one that the owner made.
 */
export const create: Handler<"create"> = {
  async apply(step, batch, intend) {
    const remarks: string[] = [];
    const existingId = await findExisting(step, batch);
    if (existingId) {
      batch.made(step.id, existingId);
      return { status: "unchanged", label: step.label, summary: "already there", id: existingId };
    }
    const slots = await usableSlots(step, batch, remarks);
    const marker = `${MARKER} (${randomUUID()})`;
    const intent = { kind: "create", label: step.label, id: step.id, name: String(slots.name), marker } as const;
    intend(intent);
    const body = {
      name: intent.name,
      description: marker,
      parentId: slots.parentId ? String(slots.parentId) : undefined,
      entityTypeId: slots.entityTypeId ? String(slots.entityTypeId) : undefined,
    };
    const created = batch
      .write(() => batch.homebox.api.postEntities({ body }))
      .catch(async (error: unknown) => {
        const found = errorKindOf(error) === "unreachable" ? await findByMarker(marker, batch) : undefined;
        return found ?? Promise.reject(error);
      });
    // What had no asset ID when it was deleted comes back without one.
    const assetId =
      !slots.assetId && (isPlaceholderId(step.id) || step.slots.assetId) ? batch.assetIds.next(created) : undefined;
    const blank = await created;
    intend({ ...intent, madeId: blank.id });

    if (assetId) slots.assetId = await assetId;
    const thing = thingFromRecord(blank);
    const after = { ...slots, entityTypeId: slots.entityTypeId || thing.typeId };
    // It has no contents yet, so it is safe to set the flag that makes Homebox move contents out.
    const changes = changesFor(thing, after, [...differingKeys(slotsOf(thing), after), SYNC_FLAG]);
    const written = await checkedWrite(blank, changes, after, batch);
    const outcome = made(intent, written.record, batch);
    return withSideEffects({ ...outcome, summary: sentences(outcome.summary, ...remarks) }, written);
  },

  async settle(intent, batch, error) {
    const record = intent.madeId ? await batch.read(intent.madeId) : await findByMarker(intent.marker, batch);
    if (!record) return notApplied(intent);
    const isUnfinished = record.description === intent.marker || errorKindOf(error) === "rejected";
    if (!isUnfinished || (error === undefined && (await wasUsedSince(record, batch)))) {
      batch.mirror.contents.takeWritten(record.id, record);
      return made(intent, record, batch);
    }
    await removeHalfMade(record.id, batch);
    return notApplied(intent);
  },
};

export function isHalfMade({ description }: Thing): boolean {
  return description.startsWith(MARKER);
}

/** A create's request can arrive after its step was tried again or given up. It then leaves a thing with only a marker. */
export function abandonedCreates(things: Iterable<Thing>): Thing[] {
  const abandoned: Thing[] = [];
  for (const thing of things) {
    if (isHalfMade(thing) && Date.now() - Date.parse(thing.updatedAt) > ABANDONED_MS) abandoned.push(thing);
  }
  return abandoned;
}

export async function removeIfUntouched({ id, description }: Thing, batch: Batch): Promise<void> {
  const record = await batch.read(id);
  if (record?.description === description && !(await wasUsedSince(record, batch))) await removeHalfMade(id, batch);
}

async function removeHalfMade(id: string, batch: Batch): Promise<void> {
  await batch.mirror.ownWrite(() => batch.homebox.api.deleteEntitiesById({ id }));
  batch.mirror.contents.takeWritten(id, undefined);
}

function made(intent: IntentOf<"create">, record: EntityOut, batch: Batch): Outcome {
  batch.made(intent.id, record.id);
  const thing = thingFromRecord(record);
  const slots = slotsOf(thing);
  const label = `${thing.assetId || thing.id} ${thing.name}`;
  if (thing.assetId) batch.snapshot.shown.note(thing.assetId, thing.id);
  const verb = isPlaceholderId(intent.id) ? (thing.isPlace ? "new place" : "added") : "brought back";
  return {
    status: "applied",
    label,
    id: thing.id,
    summary: `${verb} ${describeNew(slots, batch.nameOf)}`,
    undo: [{ kind: "delete", id: thing.id, label, expect: slots, parts: [] }],
  };
}

/** A restored thing's parent, tags, type or asset ID may be gone or taken. Those are left out, each with a remark. */
async function usableSlots(step: CreateStep, batch: Batch, remarks: string[]): Promise<Slots> {
  const slots = withIds(step.slots, batch.idOf);
  for (const key of isPlaceholderId(step.id) ? [] : Object.keys(slots)) {
    if (await stillExists(key, slots, batch)) continue;
    remarks.push(`Its ${slotName(key, slots, batch.nameOf).replace(" (deleted)", "")} no longer exists.`);
    const fallbackType = [...batch.mirror.contents.types.values()].find(({ isLocation }) => isLocation && step.isPlace);
    slots[key] = key === "entityTypeId" ? (fallbackType?.id ?? null) : null;
  }
  if (!slots.assetId) return slots;
  await batch.refresh();
  // A thing that is being added holds the ID that Homebox gave it only for a moment.
  const holder = batch.findThing(
    ({ assetId, description }) => assetId === slots.assetId && !description.startsWith(MARKER),
  );
  if (holder) remarks.push(`Asset ID ${slots.assetId} now belongs to ${quote(holder.name)}, so it has a new one.`);
  else batch.assetIds.retire(String(slots.assetId));
  return holder ? { ...slots, assetId: null } : slots;
}

/** The thing itself, if another undo has brought it back; or a place that another call has just made. */
async function findExisting({ id, reuse, slots }: CreateStep, batch: Batch): Promise<string | undefined> {
  if (!isPlaceholderId(id)) return (await batch.read(batch.idOf(id)))?.id;
  if (!reuse) return undefined;
  const { name, parentId } = withIds(slots, batch.idOf);
  await batch.refresh();
  const key = nameKey(String(name));
  return batch.findThing((thing) => thing.isPlace && thing.parentId === (parentId ?? "") && nameKey(thing.name) === key)
    ?.id;
}

async function findByMarker(q: string, batch: Batch): Promise<EntityOut | undefined> {
  for (const isLocation of [false, true]) {
    const [row] = (await batch.homebox.api.getEntities({ q, isLocation, includeArchived: true })).items ?? [];
    if (row?.description === q) return batch.read(row.id);
  }
  return undefined;
}

/** Whether the owner has made use of a half-made thing since the crash. It is then theirs to keep. */
async function wasUsedSince({ id, createdAt, updatedAt, attachments }: EntityOut, batch: Batch): Promise<boolean> {
  await batch.refresh();
  const isEdited = Date.parse(updatedAt) - Date.parse(createdAt) > 1000;
  if (isEdited || attachments?.length || batch.findThing(({ parentId }) => parentId === id)) return true;
  return (await recordStore("maintenance", batch.homebox).list(id)).length > 0;
}
