import { z } from "zod";
import { Failure } from "../../src/base/failure.ts";
import { groupBy } from "../../src/base/groups.ts";
import { parentsFirst } from "../../src/base/ordering.ts";
import { nameKey, quote, squash } from "../../src/base/text.ts";
import type { ItemInput } from "../../src/changes/plan/input.ts";
import { Planner } from "../../src/changes/planner.ts";
import { formatMoney, sumMoney } from "../../src/inventory/money.ts";
import { pathKey, pathParts, resolveTypes } from "../../src/inventory/references.ts";
import type { Snapshot } from "../../src/inventory/snapshot.ts";
import { isOwned, type Thing } from "../../src/inventory/thing.ts";
import type { Context } from "../context.ts";
import { defineTool } from "../define.ts";
import { newItem } from "../shared/item-keys.ts";
import { checkBulkSize, subject } from "../shared/selection.ts";
import { newPlanner, planEach, submit } from "../shared/submit.ts";
import { withTemplates } from "./item-templates.ts";

export default defineTool({
  description: "Add items or places. Prices are per unit. Missing tags are made.",
  risk: "write",
  listed: true,
  input: z.object({ items: z.array(newItem), template: z.string().optional() }),
  async run({ items: given, template }, context) {
    if (given.length === 0) throw new Failure("items is empty.");
    await checkBulkSize(given.length, context);
    const { items, notes } = await withTemplates(given, template, context);
    let planner = await newPlanner(context);
    // A serial can only be matched against records that have been read.
    if (planner.snapshot.unread > 0 && items.some((item) => item.serialNumber)) {
      planner = new Planner((await (await context.workspace()).inventory.view(context)).snapshot);
    }
    planEach(
      containersFirst(items),
      (item) => `items[${items.indexOf(item)}] ${quote(item.name ?? "")}`,
      (item) => planner.add(item),
    );
    notes.push(
      ...unplaced(items, planner.snapshot),
      ...likelyDuplicates(items, planner.snapshot),
      ...(await receiptTotal(items, context)),
    );
    return submit(planner, planner.plan(`Add ${subject(items)}`, { notes }), context);
  },
});

/** What another of the items is to go into comes before it, wherever it stands in the list. */
function containersFirst(items: ItemInput[]): ItemInput[] {
  const byName = groupBy(items, ({ name = "" }) => nameKey(name));
  return parentsFirst(items, (item) => {
    const names = pathParts(item.parent ?? "");
    return names.flatMap((name) => byName.get(nameKey(name)) ?? []);
  });
}

function unplaced(items: ItemInput[], snapshot: Snapshot): string[] {
  const isPlace = ({ isPlace, type }: ItemInput): boolean =>
    type ? resolveTypes(snapshot, type).some((id) => snapshot.types.get(id)?.isLocation) : isPlace === true;
  const strays = items.filter((item) => pathParts(item.parent ?? "").length === 0 && !isPlace(item));
  return strays.length > 0 ? [`In no place, so missing from Homebox's tree of locations: ${subject(strays)}.`] : [];
}

/** To check against the receipt. */
async function receiptTotal(items: ItemInput[], context: Context): Promise<string[]> {
  const costs = items.flatMap(({ purchasePrice, quantity = 1 }) => (purchasePrice ? [purchasePrice * quantity] : []));
  if (costs.length < 2) return [];
  const { currency } = (await context.workspace()).inventory;
  return [`The ${costs.length} with a price come to ${formatMoney(sumMoney(costs), currency)} ${currency}.`];
}

/** Pointed out, never refused: people do own two of a thing. */
function likelyDuplicates(items: ItemInput[], snapshot: Snapshot): string[] {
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
