import { z } from "zod";
import { Failure } from "../../src/base/failure.ts";
import { nameKey } from "../../src/base/text.ts";
import {
  BOUGHT,
  FIELD,
  fieldKey,
  fieldsIn,
  isSame,
  quantityBought,
  type Slot,
  type Slots,
  slotsOf,
  TAG,
  typed,
} from "../../src/changes/slots.ts";
import { FIELD_TEXT_BYTES, NOTES_BYTES } from "../../src/homebox/limits.ts";
import { CONVENTION_FIELDS } from "../../src/inventory/conventions.ts";
import type { Thing } from "../../src/inventory/thing.ts";
import { defineTool } from "../define.ts";
import { confirm } from "../shared/arguments.ts";
import { copyFiles, copyMaintenance } from "../shared/copying.ts";
import { confirmed, newPlanner, submit } from "../shared/submit.ts";

/** These say which record it is and where, not what the thing is. */
const STAYS_AS_KEPT = /^(assetId|entityTypeId|archived|quantity|syncChildEntityLocations)$/;
/** In these, case and accents are only spelling. In a note or a code they can be the whole point. */
const IS_A_NAME = /^(name|manufacturer|purchaseFrom|soldTo)$/;

export default defineTool({
  description:
    "Merge two duplicate items into one, keeping the fields, tags, files, maintenance and contents of both. Previews first.",
  risk: "destructive",
  input: z.object({
    keep: z.string().optional().describe("The item that stays"),
    duplicate: z.string().optional().describe("The item that is merged into it, and then deleted"),
    addQuantities: z.boolean().optional().describe("They are separate stock, not one thing entered twice"),
    confirm,
  }),
  async run(args, context) {
    if (args.confirm) return confirmed(args.confirm, context);
    if (!args.keep || !args.duplicate) throw new Failure("keep and duplicate are both required.");
    const { inventory } = await context.workspace();
    const named = await newPlanner(context);
    const [keep, duplicate] = await Promise.all([
      inventory.live(named.target(args.keep, "item")),
      inventory.live(named.target(args.duplicate, "item")),
    ]);
    if (keep.id === duplicate.id) throw new Failure("keep and duplicate are the same item.");

    const planner = await newPlanner(context);
    const slots = merged(slotsOf(keep), slotsOf(duplicate));
    const isInside = (inner: Thing, outer: Thing): boolean =>
      planner.snapshot.ancestors(inner).some(({ id }) => id === outer.id);
    if (isInside(keep, duplicate) || (!keep.parentId && !isInside(duplicate, keep)))
      slots.parentId = duplicate.parentId;
    const stacks = [slotsOf(keep), slotsOf(duplicate)];
    const addsBought = args.addQuantities && stacks.some((stack) => stack[BOUGHT]);
    const bought = stacks.reduce((sum, stack) => sum + quantityBought(stack), 0);
    const fields = addsBought ? [{ name: CONVENTION_FIELDS.quantityBought, value: bought }] : [];
    if (addsBought) delete slots[fieldKey(`${CONVENTION_FIELDS.quantityBought} (merged)`)];
    planner.edit(
      keep,
      { set: { slots, fields }, adjustQuantity: args.addQuantities ? duplicate.quantity : undefined },
      { skipUnchanged: true },
    );
    const keptEntries = await inventory.maintenance(keep.id);
    await copyFiles(duplicate, keep, planner, context);
    const entryIds = await copyMaintenance(duplicate, keep.id, planner, context);
    for (const child of planner.snapshot.children(duplicate.id)) {
      if (child.id !== keep.id) planner.edit(child, { set: { parent: keep.id } });
    }
    // Files and maintenance change without a trace, so the delete checks that each one still has its copy.
    planner.steps.push({
      kind: "delete",
      id: duplicate.id,
      label: planner.labelOf(duplicate.id),
      parts: [...duplicate.attachments.map(({ id }) => id), ...entryIds],
      survivor: { id: keep.id, parts: [...keep.attachments, ...keptEntries].map(({ id }) => id) },
    });
    const notes = [
      `The duplicate's files, maintenance and contents go to the kept item before it is deleted. Where the two differ, its value is kept in a custom field ending in "(merged)".`,
    ];
    if (!args.addQuantities && duplicate.quantity > keep.quantity) {
      notes.push(
        `The quantity stays ${keep.quantity}; the duplicate's is ${duplicate.quantity}. addQuantities sums them.`,
      );
    }
    return submit(
      planner,
      planner.plan(`Merge ${duplicate.name} into ${keep.name}`, { stopOnFailure: true, notes }),
      context,
      true,
    );
  },
});

/** Blanks are filled. Where the two disagree, the duplicate's value is kept in a custom field of its own. */
function merged(kept: Slots, other: Slots): Slots {
  const slots: Slots = {};
  const addField = (name: string, field: ReturnType<typeof typed>): void => {
    const key = fieldKey(name);
    const held = fieldsIn({ ...kept, ...slots }, key);
    if (!held.some((other) => isSame([other], [{ ...field, name }]))) slots[key] = [...held, { ...field, name }];
  };
  for (const [key, value] of Object.entries(other)) {
    if (STAYS_AS_KEPT.test(key) || key === "parentId" || agree(key, kept[key], value)) continue;
    const joined = `${kept[key]}\n${value}`;
    // Fields are added, never set: the duplicate may hold a "(merged)" one from an earlier merge.
    if (key.startsWith(FIELD))
      for (const { name, ...field } of fieldsIn(other, key)) addField(kept[key] ? `${name} (merged)` : name, field);
    // A sale would take the thing that stays out of what is owned.
    else if ((!kept[key] && !key.startsWith("sold")) || key.startsWith(TAG)) slots[key] = value;
    else if (/^(notes|description)$/.test(key) && Buffer.byteLength(joined) <= NOTES_BYTES) slots[key] = joined;
    else for (const piece of piecesOf(String(value))) addField(`${key} (merged)`, typed(piece, "text"));
  }
  return slots;
}

function agree(key: string, a: Slot | undefined, b: Slot): boolean {
  if (typeof a !== "string" || typeof b !== "string") return isSame(a, b);
  return IS_A_NAME.test(key) ? nameKey(a) === nameKey(b) : a.trim() === b.trim();
}

/** A note can be twice as long as a field takes. */
function piecesOf(text: string): string[] {
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(FIELD_TEXT_BYTES));
  return read === text.length ? [text] : [text.slice(0, read), ...piecesOf(text.slice(read))];
}
