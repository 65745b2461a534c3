import { Failure } from "../../src/base/failure.ts";
import { plural, quote } from "../../src/base/text.ts";
import { describeChange, namerFor } from "../../src/changes/describe.ts";
import type { EditInput } from "../../src/changes/plan/input.ts";
import type { Planner } from "../../src/changes/planner.ts";
import { BOUGHT, differingKeys, fieldKey, type Slots, slotsOf, TAG, typed } from "../../src/changes/slots.ts";
import { CONVENTION_FIELDS, isLent } from "../../src/inventory/conventions.ts";
import { isLost, isSold, type Thing } from "../../src/inventory/thing.ts";
import type { Context } from "../context.ts";
import { copyFiles } from "../shared/copying.ts";

/** These belong to the record, or to the stock as a whole, and not to each thing in it. */
const STAYS_WITH_STACK = [
  "assetId",
  "serialNumber",
  "syncChildEntityLocations",
  fieldKey(CONVENTION_FIELDS.minStock),
  BOUGHT,
];

/** The live record of the one thing that `take` is about. */
export async function stackToTakeFrom(
  things: Thing[],
  take: number,
  { set, adjustQuantity }: EditInput,
  { snapshot }: Planner,
  context: Context,
): Promise<Thing> {
  const [known, other] = things;
  if (!known || other) throw new Failure(`take needs one thing, not ${things.length}.`);
  if (take <= 0) throw new Failure(`take must be more than 0, not ${take}. Leave it out to edit the whole record.`);
  if (adjustQuantity || (set?.quantity ?? take) !== take)
    throw new Failure("take sets both quantities, so leave out quantity and adjustQuantity.");
  const contents = snapshot.children(known.id).length;
  if (contents > 0)
    throw new Failure(
      `take needs a thing with no contents, and ${quote(known.name)} holds ${plural(contents, "thing")}.`,
    );
  const stack = await (await context.workspace()).inventory.live(known);
  if (take > stack.quantity)
    throw new Failure(`The quantity of ${quote(stack.name)} is ${stack.quantity}, so ${take} cannot be taken.`);
  return stack;
}

/**
 * Gives part of a stack a record of its own, with the edit applied, and the notes for the reply. The stack shrinks last,
 * so a stop loses nothing.
 */
export async function planTake(
  stack: Thing,
  take: number,
  input: EditInput,
  planner: Planner,
  context: Context,
): Promise<string[]> {
  const slots: Slots = { ...slotsOf(stack), quantity: take };
  for (const key of STAYS_WITH_STACK) delete slots[key];
  const name = CONVENTION_FIELDS.splitFrom;
  slots[fieldKey(name)] ??= [{ name, ...typed(planner.snapshot.ref(stack), "text") }];
  const { id, slots: after } = planner.addEdited(slots, input);
  const attachments = stack.attachments.filter(({ type }) => type === "photo" || type === "receipt");
  await copyFiles({ ...stack, attachments }, { id, attachments: [] }, planner, context);
  planner.steps.push({ kind: "edit", id: stack.id, label: planner.labelOf(stack.id), edit: { take } });
  // The new record's own row says where it is, and a new tag has a row too.
  const keys = differingKeys(slots, after).filter((key) => key !== "parentId" && !key.startsWith(`${TAG}new:`));
  return keys.length > 0
    ? [
        `For the ${take} taken, ${describeChange(slots, after, keys, namerFor(planner.snapshot, planner.snapshot.currency))}.`,
      ]
    : [];
}

/** For when the write lock is held: another take may have come first, and the new record is made before the stack shrinks. */
export async function checkStillEnough(stack: Thing, take: number, context: Context): Promise<void> {
  const { name, quantity } = await (await context.workspace()).inventory.live(stack);
  if (take >= quantity)
    throw new Failure(`The quantity of ${quote(name)} has just become ${quantity}, so nothing was changed.`);
}

/**
 * A lower quantity beside a sale or a loan means "this many of them", but would mark the whole record and drop the
 * rest, so it is refused. Beside a move it may be a recount, and gets a note.
 */
export function checkWholeStack(thing: Thing, { set = {}, adjustQuantity = 0 }: EditInput): string[] {
  const quantity = set.quantity ?? thing.quantity + adjustQuantity;
  if (quantity <= 0 || quantity >= thing.quantity) return [];
  const part = set.quantity ?? -adjustQuantity;
  const advice = `For only ${part} of the ${thing.quantity}, give items_edit take=${part} in place of ${adjustQuantity ? "adjustQuantity" : "quantity"}`;
  const becomes = {
    sold: (set.soldTo || set.soldPrice || set.soldDate) && !isSold(thing),
    lent: set.lentTo && !isLent(thing),
    lost: set.lost && !isLost(thing),
    archived: set.archived && !thing.archived,
  };
  const [state] = Object.entries(becomes).find(([, isSo]) => isSo) ?? [];
  if (state) {
    throw new Failure(
      `That would mark all of ${quote(thing.name)} as ${state} and lower its quantity too. ${advice}. If both are meant, make two edits.`,
    );
  }
  return set.parent ? [`This moves all of ${quote(thing.name)} and lowers its quantity. ${advice}.`] : [];
}
