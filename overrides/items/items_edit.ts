import { z } from "zod";
import { Failure } from "../../src/base/failure.ts";
import { nameKey, quote } from "../../src/base/text.ts";
import { adjustmentIn, type EditInput } from "../../src/changes/plan/input.ts";
import type { Planner } from "../../src/changes/planner.ts";
import { slotsOf } from "../../src/changes/slots.ts";
import type { Thing } from "../../src/inventory/thing.ts";
import type { Context } from "../context.ts";
import { defineTool } from "../define.ts";
import { confirm, selection } from "../shared/arguments.ts";
import { type ItemEdit, inputOf, itemEdit, newValues } from "../shared/item-keys.ts";
import { checkBulkSize, completeSnapshot, select, subject } from "../shared/selection.ts";
import { confirmed, newPlanner, planEach, submit } from "../shared/submit.ts";
import { holding, replacementOf } from "./replacing.ts";
import { checkStillEnough, checkWholeStack, planTake, stackToTakeFrom } from "./stacks.ts";

const optionalText = z.string().optional();

export default defineTool({
  description: "Move, tag, lend, sell or edit things; the rest of each is kept. ids apply at once, where previews.",
  risk: "destructive",
  listed: true,
  input: z.object({
    ...selection,
    set: newValues.optional(),
    items: z.array(itemEdit).optional().describe("In place of ids: different values for each"),
    clear: z.array(z.string()).optional().describe("Keys or custom fields to empty; lentTo ends a loan"),
    addTags: z.array(z.string()).optional(),
    removeTags: z.array(z.string()).optional(),
    appendNotes: optionalText,
    replace: z.object({ key: optionalText, from: optionalText, to: optionalText }).optional(),
    adjust: z.object({ key: optionalText, by: optionalText }).optional().describe("A price or field, by -5 or 10%"),
    adjustQuantity: z.number().optional(),
    take: z.number().optional().describe("Move, lend or sell only this many of a stack"),
    confirm,
  }),
  async run({ confirm, ids = [], where, items = [], set: given = {}, replace: toReplace = {}, ...beside }, context) {
    if (confirm) return confirmed(confirm, context);
    for (const key of ["appendNotes", "take"] as const) {
      if (key in given && key in beside && given[key] !== beside[key])
        throw new Failure(`${key} is given twice, in set and beside it.`);
    }
    const { appendNotes, take: takeInSet, ...set } = given;
    const { take = takeInSet, adjust: { key, by } = {}, ...rest } = beside;
    const adjust = key || by ? adjustmentIn(key ?? "", by ?? "", await completeSnapshot(context)) : undefined;
    const edit = { appendNotes, ...rest, adjust, set: inputOf(set) };
    const replace = await replacementOf(toReplace, context);
    const input = { ...edit, replace };
    const isSelected = ids.length > 0 || Boolean(where?.trim());
    if (items.length > 0) {
      if (isSelected || take !== undefined)
        throw new Failure("items names its own things, so leave out ids, where and take.");
      return editEach(items, input, context);
    }
    if (take === undefined) checkChangesSomething(input);

    const notes: string[] = [];
    const onlyReplaces = replace && !changesSomething(edit);
    const narrow = (things: Thing[]): Thing[] => (onlyReplaces ? holding(things, replace, notes) : things);
    const which = onlyReplaces && !isSelected ? { where: "is:any" } : { ids, where };
    const { planner, things: selected, isFiltered } = await select(which, context, narrow);
    const things = isFiltered ? selected : narrow(selected);
    if (take !== undefined) {
      const stack = await stackToTakeFrom(things, take, input, planner, context);
      if (take < stack.quantity) {
        notes.push(...(await planTake(stack, take, input, planner, context)), ...undatedSale([[stack, input]]));
        const plan = planner.plan(`Take ${take} of ${stack.name}`, { notes, stopOnFailure: true });
        return submit(planner, plan, context, isFiltered, () => checkStillEnough(stack, take, context));
      }
      checkChangesSomething(input);
    }
    notes.push(...planEdits(new Map(things.map((thing) => [thing, input])), input, planner, isFiltered));
    return submit(planner, planner.plan(`Edit ${subject(things)}`, { notes }), context, isFiltered);
  },
});

/** A different edit for each thing, laid over the one that they share. */
async function editEach(items: ItemEdit[], shared: EditInput, context: Context): Promise<string> {
  await checkBulkSize(items.length, context);
  const planner = await newPlanner(context);
  const edits = new Map<Thing, EditInput>();
  planEach(
    items,
    (item) => `items[${items.indexOf(item)}]`,
    (item) => {
      const thing = planner.likelyTarget(item.id);
      if (edits.has(thing)) throw new Failure(`${quote(thing.name)} is in items twice.`);
      const edit = laidOver(shared, item);
      checkChangesSomething(edit);
      edits.set(thing, edit);
    },
  );
  const notes = planEdits(edits, shared, planner, false);
  return submit(planner, planner.plan(`Edit ${subject([...edits.keys()])}`, { notes }), context);
}

function laidOver(shared: EditInput, item: ItemEdit): EditInput {
  const {
    id: _id,
    clear = [],
    addTags = [],
    removeTags = [],
    appendNotes,
    adjustQuantity,
    set: nested,
    ...values
  } = item;
  const { parent = shared.set?.parent, fields = [], ...set } = inputOf({ ...nested, ...values });
  const isOverridden = ({ name }: { name: string }): boolean =>
    fields.some((own) => nameKey(own.name) === nameKey(name));
  const sharedFields = (shared.set?.fields ?? []).filter((field) => !isOverridden(field));
  return {
    set: { ...shared.set, ...set, parent, fields: [...sharedFields, ...fields] },
    clear: [...(shared.clear ?? []), ...clear],
    addTags: [...(shared.addTags ?? []), ...addTags],
    removeTags: [...(shared.removeTags ?? []), ...removeTags],
    appendNotes: [shared.appendNotes, appendNotes].filter(Boolean).join("\n") || undefined,
    adjustQuantity: adjustQuantity ?? shared.adjustQuantity,
    replace: shared.replace,
    adjust: shared.adjust,
  };
}

function changesSomething({ set: { fields = [], ...plain } = {}, ...rest }: EditInput): boolean {
  const given = [...Object.values(plain), ...fields.map(({ value }) => value), ...Object.values(rest)].flat();
  return given.some((value) => value !== undefined);
}

function checkChangesSomething(input: EditInput): void {
  if (changesSomething(input)) return;
  throw new Failure(
    "Nothing to change: give set, clear, addTags, removeTags, appendNotes, replace or adjustQuantity. An empty value is ignored; only clear empties a field.",
  );
}

function undatedSale(edits: Iterable<[Thing, EditInput]>): string[] {
  const isUndated = ([thing, { set = {} }]: [Thing, EditInput]): boolean =>
    (set.soldTo !== undefined || set.soldPrice !== undefined) && !set.soldDate && !thing.soldDate;
  return [...edits].some(isUndated) ? ["No soldDate is recorded."] : [];
}

/** Plans the edits, and gives the notes for the reply. Things that share a move with their container stay in it. */
function planEdits(edits: Map<Thing, EditInput>, shared: EditInput, planner: Planner, isFiltered: boolean): string[] {
  const things = [...edits.keys()];
  const parent = shared.set?.parent;
  // "Everything on the shelf into the box" may well match the box too.
  const destination = isFiltered && parent ? planner.targets.parent(parent) : undefined;
  const sharesMove = (thing: Thing): boolean => edits.has(thing) && edits.get(thing)?.set?.parent === parent;
  const isCarried = (thing: Thing): boolean => sharesMove(thing) && planner.snapshot.ancestors(thing).some(sharesMove);
  const notes = undatedSale(edits);
  const { adjust } = shared;
  const lacking = adjust ? things.filter((thing) => !slotsOf(thing)[adjust.slot]) : [];
  if (lacking.length > 0) notes.push(`No number to adjust: ${subject(lacking)}.`);
  let isMove = false;
  planEach(
    [...edits],
    ([{ name }]) => name,
    ([thing, input]) => {
      notes.push(...checkWholeStack(thing, input));
      const keepParent = thing.id === destination || isCarried(thing);
      const changed = planner.edit(thing, input, { skipUnchanged: isFiltered, keepParent });
      isMove ||= sharesMove(thing) && changed.includes("parentId");
    },
  );
  const carried = isMove ? things.filter(isCarried) : [];
  if (carried.length > 0) notes.push(`Left inside a container that is selected too: ${subject(carried)}.`);
  const accountedFor = new Set([...carried, ...planner.steps].map((one) => "id" in one && one.id));
  const already = things.filter(({ id }) => !accountedFor.has(id)).length;
  if (already > 0) notes.push(`${already} of the ${things.length} that match need no change.`);
  return notes;
}
