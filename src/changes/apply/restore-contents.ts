import { writeEntity } from "../../homebox/entity-writes.ts";
import type { Batch } from "./batch.ts";
import type { IntentOf } from "./handler.ts";

/**
 * Version 0.1.0 let Homebox move a container's contents out during an edit, and then moved them back. An intent that it
 * left open lists them as `homes`. Safe to repeat: a thing is moved only from where Homebox would have put it.
 */
export async function restoreContents(intent: IntentOf<"edit">, updatedAt: string, batch: Batch): Promise<void> {
  // If the write never arrived, Homebox moved nothing, and whatever has left the container was moved by its owner.
  if (updatedAt === intent.stamp && !intent.wasRejected) return;
  for (const { id, parentId, spillsTo } of intent.homes ?? []) {
    const record = await batch.read(id);
    if (record?.parent?.id !== spillsTo || !(await batch.read(parentId))) continue;
    await batch.write(() => writeEntity(batch.homebox, record, { parentId }));
  }
}
