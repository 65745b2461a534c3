import { Failure } from "../../src/base/failure.ts";
import { quote } from "../../src/base/text.ts";
import { differingKeys, fieldKey, slotsOf, withIds } from "../../src/changes/slots.ts";
import type { Plan } from "../../src/changes/steps.ts";
import { CONVENTION_FIELDS } from "../../src/inventory/conventions.ts";
import type { Context } from "../context.ts";

/**
 * An undo leaves alone what has changed since, but half the undo of a `take` would lose the things taken or count them
 * twice. So they go back onto the stack whatever its quantity now is, or else nothing is done. Other undos pass as they are.
 */
export async function keepingTheCount(undo: Plan, context: Context): Promise<Plan> {
  // Only a take adds a record that is marked as split off, and then lowers a quantity.
  const [refill] = undo.steps;
  const part = undo.steps.find((step) => step.kind === "delete");
  if (!undo.stopOnFailure || refill?.kind !== "edit" || !refill.expect?.quantity) return undo;
  if (!part?.expect?.[fieldKey(CONVENTION_FIELDS.splitFrom)]) return undo;

  const { changes, inventory } = await context.workspace();
  const idOf = (id: string): string => changes.journal.currentId(id);
  const snapshot = await changes.snapshot(context);
  const [stack, taken] = await Promise.all([refill, part].map(({ id }) => inventory.mirror.details.read(idOf(id))));
  if (!taken) return undo;
  if (!stack) throw new Failure(`The stack that ${quote(taken.name)} came from is deleted, so nothing was changed.`);

  const copies = undo.steps.flatMap((step) => (step.kind === "drop" ? [idOf(step.id)] : []));
  const hasChanged =
    differingKeys(withIds(part.expect, idOf), slotsOf(taken)).length > 0 ||
    taken.attachments.some(({ id }) => !copies.includes(id)) ||
    snapshot.children(taken.id).length > 0 ||
    (await inventory.maintenance(taken.id)).length > 0;
  if (hasChanged) {
    throw new Failure(
      `${snapshot.ref(taken)} ${quote(taken.name)} was changed after it was taken, so nothing was undone. Undo the later changes first, ` +
        `or join the two with items_merge keep=${snapshot.ref(stack)} duplicate=${snapshot.ref(taken)} addQuantities=true.`,
    );
  }
  const now = slotsOf(stack);
  const isAsLeft = differingKeys(now, { ...now, ...refill.expect }).length === 0;
  if (isAsLeft) return undo;
  return { ...undo, steps: undo.steps.with(0, { ...refill, edit: { take: -taken.quantity }, expect: undefined }) };
}
