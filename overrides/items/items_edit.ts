import { z } from "zod";
import { Failure } from "../../src/base/failure.ts";
import type { EditInput } from "../../src/changes/plan/input.ts";
import type { Planner } from "../../src/changes/planner.ts";
import type { Thing } from "../../src/inventory/thing.ts";
import { defineTool } from "../define.ts";
import { confirm, selection } from "../shared/arguments.ts";
import { inputOf, newValues } from "../shared/item-keys.ts";
import { select, subject } from "../shared/selection.ts";
import { confirmed, planEach, submit } from "../shared/submit.ts";
import { checkWholeStack, planTake, stackToTakeFrom } from "./stacks.ts";

export default defineTool({
  description: "Move, tag, lend, sell or edit things; the rest of each is kept. ids apply at once, where previews.",
  risk: "destructive",
  listed: true,
  input: z.object({
    ...selection,
    set: newValues.optional(),
    clear: z.array(z.string()).optional().describe("Keys or custom fields to empty; lentTo ends a loan"),
    addTags: z.array(z.string()).optional(),
    removeTags: z.array(z.string()).optional(),
    appendNotes: z.string().optional().describe("Adds a line to the notes"),
    adjustQuantity: z.number().optional(),
    take: z
      .number()
      .optional()
      .describe("Move, lend or sell only this many of a stack: they become a record of their own"),
    confirm,
  }),
  async run({ confirm, ids, where, set: given = {}, ...beside }, context) {
    if (confirm) return confirmed(confirm, context);
    for (const key of ["appendNotes", "take"] as const) {
      if (key in given && key in beside && given[key] !== beside[key])
        throw new Failure(`${key} is given twice, in set and beside it.`);
    }
    const { appendNotes, take: takeInSet, ...set } = given;
    const { take = takeInSet, ...edit } = beside;
    const input = { appendNotes, ...edit, set: inputOf(set) };
    if (take === undefined) checkChangesSomething(input);
    const { planner, things, isFiltered } = await select({ ids, where }, context);
    const isSale = set.soldTo !== undefined || set.soldPrice !== undefined;
    const isUndated = isSale && !set.soldDate && things.some(({ soldDate }) => !soldDate);
    const notes = isUndated ? ["No soldDate is recorded."] : [];

    if (take !== undefined) {
      const stack = await stackToTakeFrom(things, take, input, planner, context);
      if (take < stack.quantity) {
        notes.unshift(...(await planTake(stack, take, input, planner, context)));
        const plan = planner.plan(`Take ${take} of ${stack.name}`, { notes, stopOnFailure: true });
        return submit(planner, plan, context, isFiltered);
      }
      checkChangesSomething(input);
    }
    notes.push(...planEdits(things, input, planner, isFiltered));
    return submit(planner, planner.plan(`Edit ${subject(things)}`, { notes }), context, isFiltered);
  },
});

function checkChangesSomething({ set: { fields = [], ...plain } = {}, ...rest }: EditInput): void {
  const given = [...Object.values(plain), ...fields.map(({ value }) => value), ...Object.values(rest)].flat();
  if (given.some((value) => value !== undefined)) return;
  throw new Failure(
    "Nothing to change: give set, clear, addTags, removeTags, appendNotes or adjustQuantity. An empty value is ignored; only clear empties a field.",
  );
}

/** Plans one edit for several things, and gives the notes for the reply. */
function planEdits(things: Thing[], input: EditInput, planner: Planner, isFiltered: boolean): string[] {
  const selected = new Set(things);
  // "Everything on the shelf into the box" may well match the box too.
  const destination = isFiltered && input.set?.parent ? planner.targets.parent(input.set.parent) : undefined;
  const isCarried = (thing: Thing): boolean => planner.snapshot.ancestors(thing).some((above) => selected.has(above));
  const notes: string[] = [];
  let isMove = false;
  planEach(
    things,
    ({ name }) => name,
    (thing) => {
      notes.push(...checkWholeStack(thing, input));
      const keepParent = thing.id === destination || isCarried(thing);
      isMove = planner.edit(thing, input, { skipUnchanged: isFiltered, keepParent }).includes("parentId") || isMove;
    },
  );
  const carried = isMove ? things.filter(isCarried) : [];
  if (carried.length > 0) notes.push(`Left inside a container that is selected too: ${subject(carried)}.`);
  const accountedFor = new Set([...carried, ...planner.steps].map((one) => "id" in one && one.id));
  const already = things.filter(({ id }) => !accountedFor.has(id)).length;
  if (already > 0) notes.push(`${already} of the ${things.length} that match need no change.`);
  return notes;
}
