import { quote } from "../../base/text.ts";
import { recordStore, storedAttachments } from "../../homebox/records.ts";
import { thingFromRecord } from "../../inventory/thing.ts";
import { slotName } from "../describe.ts";
import { differingKeys, slotsOf, withIds } from "../slots.ts";
import type { DeleteStep, Outcome, Step } from "../steps.ts";
import type { Batch } from "./batch.ts";
import { type Handler, type IntentOf, notApplied, skipped } from "./handler.ts";
import { stepsToRelinkTemplates, stepToRestore } from "./records.ts";

/** Homebox deletes a thing's files and maintenance with it and orphans its contents, so we save and check those first. */
export const remove: Handler<"delete"> = {
  async apply(step, batch, intend) {
    const id = batch.idOf(step.id);
    const record = await batch.homebox.thumbnails.drawn(id);
    await batch.refresh();
    if (!record) return { status: "unchanged", label: step.label, summary: "already deleted" };
    const label = batch.labelOf(record);
    const slots = slotsOf(thingFromRecord(record));
    const entries = await recordStore("maintenance", batch.homebox).list(id);
    // The primary photo goes back first, since Homebox makes the first photo primary.
    const files = storedAttachments(record).sort((a, b) => Number(b.values.primary) - Number(a.values.primary));
    const child = batch.findThing(({ parentId }) => parentId === id);
    const isNew = (part: { id: string }): boolean => step.parts?.map(batch.idOf).includes(part.id) === false;
    const changedSince = [
      ...differingKeys(withIds(step.expect ?? slots, batch.idOf), slots).map((key) =>
        slotName(key, slots, batch.nameOf),
      ),
      files.some(isNew) && "files",
      entries.some(isNew) && "maintenance",
      child && `${quote(child.name)} is in it`,
    ].filter(Boolean);
    if (changedSince.length > 0)
      return skipped(label, `Kept, because it was changed since (${changedSince.join(", ")}).`);
    if (step.survivor && !(await isIntact(step.survivor, batch)))
      return skipped(
        label,
        "Kept, because the item that was to stay has been deleted, or has lost files or maintenance.",
      );

    const isPlace = record.entityType?.isLocation;
    const undo: Step[] = [{ kind: "create", id, label: record.name, slots, isPlace }];
    if (isPlace) undo.push(...(await stepsToRelinkTemplates(id, batch)));
    for (const file of files) undo.push(await stepToRestore("attachment", file, id, label, batch));
    for (const entry of entries) undo.push(await stepToRestore("maintenance", entry, id, label, batch));
    batch.assetIds.retire(record.assetId);
    const intent = { kind: "delete", label, id, undo } as const;
    intend(intent);
    await batch.mirror.ownWrite(() => batch.homebox.api.deleteEntitiesById({ id }));
    return deleted(intent, batch);
  },

  async settle(intent, batch) {
    const record = await batch.read(intent.id);
    if (!record) return deleted(intent, batch);
    // Homebox deletes the files before the record, and can stop in between.
    const left = storedAttachments(record).map((file) => file.id);
    const undo = intent.undo.filter(
      (step) => step.kind === "add" && step.record === "attachment" && !left.includes(step.id),
    );
    if (undo.length === 0) return notApplied(intent);
    return {
      status: "partial",
      label: intent.label,
      summary: `Not deleted, but ${undo.length} of its files were.`,
      undo,
    };
  },
};

async function isIntact(survivor: NonNullable<DeleteStep["survivor"]>, batch: Batch): Promise<boolean> {
  const record = await batch.read(batch.idOf(survivor.id));
  if (!record) return false;
  const parts = [...storedAttachments(record), ...(await recordStore("maintenance", batch.homebox).list(record.id))];
  return survivor.parts.every((part) => parts.some(({ id }) => id === part));
}

function deleted({ id, label, undo }: IntentOf<"delete">, batch: Batch): Outcome {
  batch.mirror.contents.takeWritten(id, undefined);
  return { status: "applied", label, id, summary: "deleted", undo };
}
