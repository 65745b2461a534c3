import { addDays } from "../../src/base/dates.ts";
import { Failure } from "../../src/base/failure.ts";
import { groupBy } from "../../src/base/groups.ts";
import { nameKey, plural, quote, squash } from "../../src/base/text.ts";
import type { EditInput, ItemInput } from "../../src/changes/plan/input.ts";
import { planRemoval } from "../../src/changes/plan/removal.ts";
import { Planner } from "../../src/changes/planner.ts";
import { formatMoney, sumMoney } from "../../src/inventory/money.ts";
import { pathKey, pathParts } from "../../src/inventory/references.ts";
import type { Snapshot } from "../../src/inventory/snapshot.ts";
import { isOwned, type Thing } from "../../src/inventory/thing.ts";
import type { ValueOf } from "../../src/mcp/schema.ts";
import type { Reply } from "../../src/mcp/tool.ts";
import type { Context } from "../context.ts";
import { checkBulkSize, select } from "../shared/selection.ts";
import { confirmed, newPlanner, planEach, submit } from "../shared/submit.ts";
import type { addInput, editInput, ItemArgs, removeInput, shiftInput } from "../tools/writing.ts";
import { checkWholeStack, planTake, stackToTakeFrom } from "./stacks.ts";

export async function addItems({ items }: ValueOf<typeof addInput>, context: Context): Promise<Reply> {
  if (items.length === 0) throw new Failure("items is empty.");
  await checkBulkSize(items.length, context);
  let planner = await newPlanner(context);
  // A serial can only be matched against records that have been read.
  if (planner.snapshot.unread > 0 && items.some((item) => item.serialNumber)) {
    planner = new Planner((await (await context.workspace()).inventory.view(context)).snapshot);
  }
  planEach(
    containersFirst(items),
    (item) => `items[${items.indexOf(item)}] ${quote(item.name ?? "")}`,
    (item) => planner.add(inputOf(item)),
  );
  const notes = [...likelyDuplicates(items, planner.snapshot), ...(await receiptTotal(items, context))];
  return submit(planner, planner.plan(`Add ${subject(items)}`, { notes }), context);
}

export async function editItems(
  { confirm, ids, where, set: given = {}, ...beside }: ValueOf<typeof editInput>,
  context: Context,
): Promise<Reply> {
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
}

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

export async function removeItems(
  { confirm, ids, where, ...removal }: ValueOf<typeof removeInput>,
  context: Context,
): Promise<Reply> {
  if (confirm) return confirmed(confirm, context);
  const { planner, things, isFiltered } = await select({ ids, where }, context);
  const moved = planRemoval(planner, things, removal);
  await checkBulkSize(moved, context);
  const plan = planner.plan(`${removal.permanent ? "Delete" : "Archive"} ${subject(things)}`);
  const holdsSomething = things.some(({ id }) => planner.snapshot.children(id).length > 0);
  return submit(planner, plan, context, isFiltered || holdsSomething || removal.permanent);
}

export async function shiftDates(
  { confirm, days, dates, ...which }: ValueOf<typeof shiftInput>,
  context: Context,
): Promise<Reply> {
  if (confirm) return confirmed(confirm, context);
  if (!days) throw new Failure("days is required, and cannot be 0.");
  const { inventory } = await context.workspace();
  const { planner, things } = await select(which, context);
  const keys = dates?.length ? dates : (["purchaseDate", "warrantyExpires", "soldDate"] as const);
  for (const known of things) {
    const thing = known.readAt ? known : await inventory.live(known);
    const set = Object.fromEntries(keys.flatMap((key) => (thing[key] ? [[key, addDays(thing[key], days)]] : [])));
    planner.edit(thing, { set }, { skipUnchanged: true });
  }
  return submit(
    planner,
    planner.plan(`Shift the dates of ${subject(things)} by ${plural(days, "day")}`),
    context,
    true,
  );
}

export function subject(things: { name?: string }[]): string {
  return things.length === 1 ? (things[0]?.name ?? "") : `${things.length} things`;
}

/** What another of the items is to go into comes before it, wherever it stands in the list. */
function containersFirst(items: ItemArgs[]): ItemArgs[] {
  const byName = groupBy(items, ({ name = "" }) => nameKey(name));
  const seen = new Set<ItemArgs>();
  const ordered: ItemArgs[] = [];
  const visit = (item: ItemArgs): void => {
    if (seen.has(item)) return;
    seen.add(item);
    for (const part of pathParts(item.parent ?? item.location ?? "")) byName.get(nameKey(part))?.forEach(visit);
    ordered.push(item);
  };
  items.forEach(visit);
  return ordered;
}

function inputOf({ location, warranty, ...input }: ItemArgs): ItemInput {
  if (location && input.parent && pathKey(location) !== pathKey(input.parent)) {
    throw new Failure(
      "In Homebox a thing has one parent, a place or a containing item, so it cannot belong to one and be kept in another. " +
        "Give only the parent, and name the other in a custom field.",
    );
  }
  return { ...input, parent: input.parent ?? location, warrantyExpires: input.warrantyExpires ?? warranty };
}

/** To check against the receipt. */
async function receiptTotal(items: ItemArgs[], context: Context): Promise<string[]> {
  const costs = items.flatMap(({ purchasePrice, quantity = 1 }) => (purchasePrice ? [purchasePrice * quantity] : []));
  if (costs.length < 2) return [];
  const { currency } = (await context.workspace()).inventory;
  return [`The ${costs.length} with a price come to ${formatMoney(sumMoney(costs))} ${currency}.`];
}

/** Pointed out, never refused: people do own two of a thing. */
function likelyDuplicates(items: ItemArgs[], snapshot: Snapshot): string[] {
  const hasCodes = items.some((item) => item.serialNumber || item.modelNumber);
  const owned = hasCodes
    ? snapshot.all.filter((thing) => isOwned(thing) && (thing.serialNumber || thing.modelNumber))
    : [];
  const bySerial = groupBy(owned, (thing) => squash(thing.serialNumber));
  const byModel = groupBy(owned, (thing) => squash(thing.modelNumber));
  const withCode = (things: Map<string, Thing[]>, code = ""): Thing[] =>
    (squash(code) && things.get(squash(code))) || [];
  return items.flatMap(({ name = "", serialNumber = "", modelNumber, isPlace }) => {
    const mayBeSame = (thing: Thing): boolean => !serialNumber || !thing.serialNumber;
    const namesakes = snapshot
      .namedAsEndOf(pathKey(name))
      .filter((thing) => nameKey(thing.name) === nameKey(name) && (isPlace ? thing.isPlace : isOwned(thing)));
    const candidates = {
      serial: withCode(bySerial, serialNumber),
      name: namesakes.filter(mayBeSame),
      model: withCode(byModel, modelNumber).filter(mayBeSame),
    };
    const [why, [twin] = []] = Object.entries(candidates).find(([, things]) => things.length > 0) ?? [];
    return twin
      ? [`Possible duplicate: ${quote(name)} has the same ${why} as ${snapshot.label(twin)}. items_merge joins two.`]
      : [];
  });
}
