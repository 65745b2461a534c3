import { writeEntity } from "../../homebox/entity-writes.ts";
import type { Batch } from "./batch.ts";
import type { IntentOf } from "./handler.ts";

/**
 * Version 0.1.0 let Homebox tip a box out and then put its contents back, so an intent that it left open may list
 * `homes`. Safe to repeat: a thing is moved only from where it would have been tipped.
 */
export async function putBack(intent: IntentOf<"edit">, stampNow: string, batch: Batch): Promise<void> {
  // If the write never arrived, nothing was tipped out, and whatever has left the box was taken by its owner.
  if (stampNow === intent.stamp && !intent.wasRejected) return;
  for (const { id, parentId, spillsTo } of intent.homes ?? []) {
    const record = await batch.read(id);
    if (record?.parent?.id !== spillsTo || !(await batch.read(parentId))) continue;
    await batch.write(() => writeEntity(batch.homebox, record, { parentId }));
  }
}
