import type { ContentBlock } from "@modelcontextprotocol/server";
import { z } from "zod";
import { requireDay } from "../../src/base/dates.ts";
import { Failure, messageOf } from "../../src/base/failure.ts";
import { clip, joinLines, oneLine, plural } from "../../src/base/text.ts";
import { findKey, needsOfKeys } from "../../src/inventory/fields.ts";
import { groupingBy, groupsOf } from "../../src/inventory/grouping.ts";
import { costOf, formatMoney, spendOn, sumMoney } from "../../src/inventory/money.ts";
import type { Snapshot } from "../../src/inventory/snapshot.ts";
import { isLost, isOwned, type Thing } from "../../src/inventory/thing.ts";
import { compile } from "../../src/inventory/where/filter.ts";
import { type Expression, termsOf } from "../../src/inventory/where/syntax.ts";
import { bucketsOf, SHARING_RULE, withOthers } from "../../src/reports/spend.ts";
import { datedThing, type Payment, paymentsFor } from "../../src/reports/upkeep.ts";
import type { Context } from "../context.ts";
import { defineTool } from "../define.ts";
import { unlisted } from "../shared/arguments.ts";
import { rowOf } from "../shared/rows.ts";

const FEW_ITEMS = 20;
const DEAREST_ITEMS = 10;
const MAX_GROUPS = 50;
const MAX_PERIODS = 600;
/** The breakdowns for a call that names neither a filter nor a grouping. */
const OVERVIEW = ["room", "vendor", "tag", "year"];
const GROUPS_IN_OVERVIEW = 10;
const CHARTED = ["room", "vendor", "month"];

interface Spend {
  snapshot: Snapshot;
  /** What was selected and has a price. */
  bought: Thing[];
  total: number;
  upkeep: Payment[];
  /** How things were counted, and what is stale. */
  notes: string[];
}

const input = z.object({
  where: z.string().optional(),
  groupBy: z.string().optional().describe("As in items_search"),
  charts: z.boolean().optional(),
  startDate: unlisted(z.string().describe("First day of purchase, YYYY-MM-DD")),
  endDate: unlisted(z.string().describe("Last day of purchase, YYYY-MM-DD")),
  locationIds: unlisted(z.array(z.string()).max(500).describe("Only what is in one of these places, at any depth")),
  tagIds: unlisted(z.array(z.string()).max(500).describe("Only what has one of these tags, or a tag below it")),
  topN: unlisted(z.int().min(1).max(50).describe("How many groups or items to show")),
});

type Args = z.output<typeof input>;

export default defineTool({
  description: "Money spent on things, sold ones too, and on maintenance, e.g. where=in:Car bought:2023",
  risk: "read",
  listed: true,
  input,
  async run(args, context) {
    const spend = await gather(args, context);
    const text = joinLines([...asText(spend, args), ...upkeepLines(spend, args)]);
    return [{ type: "text", text }, ...(args.charts ? await drawCharts(spend, args) : [])];
  },
});

async function gather(args: Args, context: Context): Promise<Spend> {
  const start = args.startDate && requireDay("startDate", args.startDate);
  const end = args.endDate && requireDay("endDate", args.endDate);
  if (start && end && start > end) throw new Failure(`startDate ${start} is after endDate ${end}.`);
  const { inventory } = await context.workspace();
  const isItem = (thing: Thing): boolean => !thing.isPlace;
  const { snapshot, expression, things, caveats, isUncertain } = await inventory.select(args.where, context, {
    scope: isItem,
    needs: needsOfKeys([args.groupBy]),
  });
  const money = (some: Thing[]): string => formatMoney(totalOf(some), snapshot.currency);
  const isWithin = withinTest(args, snapshot);
  const isInTime = ({ purchaseDate: day }: Thing): boolean =>
    day ? day >= (start ?? "") && day <= (end ?? day) : !start && !end;
  const selected = things.filter((thing) => isWithin(thing) && isInTime(thing));
  const bought = selected.filter((thing) => thing.purchasePrice !== 0);

  const isByDate = start || end || termsOf(expression).some(({ key }) => findKey(key)?.name === "bought");
  const undated = isByDate ? undatedMatches(expression, bought, snapshot).filter(isWithin) : [];
  const gone = bought.filter((thing) => isItem(thing) && !isOwned(thing));
  const none = bought.filter((thing) => spendOn(thing) === 0);
  const leftOut = [
    selected.length > bought.length && `${selected.length - bought.length} with no price`,
    undated.length > 0 && `${undated.length} with no purchase date (${money(undated)})`,
  ].filter(Boolean);
  const counting = [
    gone.length > 0 &&
      `Includes ${gone.length} ${gone.some(isLost) ? "sold, lost" : "sold"} or archived (${money(gone)}).`,
    none.length > 0 && `${none.length} with quantity 0 count as 0.`,
    leftOut.length > 0 && `Not counted: ${leftOut.join(", ")}.`,
  ].filter(Boolean);
  const notes = [...(counting.length > 0 ? [counting.join(" ")] : []), ...caveats];
  // Purchases can be answered from the cache while Homebox is down, but maintenance is not kept there.
  if (isUncertain) notes.push("Maintenance is not counted.");
  const payments = isUncertain ? [] : paymentsFor(await inventory.maintenance(), expression, snapshot);
  const upkeep = payments.filter((payment) => isWithin(payment.thing) && isInTime(datedThing(payment)));
  return { snapshot, bought, total: totalOf(bought), upkeep, notes };
}

function totalOf(things: Thing[]): number {
  return sumMoney(things.map(spendOn));
}

function withinTest({ locationIds = [], tagIds = [] }: Args, snapshot: Snapshot): (thing: Thing) => boolean {
  const inside = new Set(locationIds.flatMap((place) => snapshot.descendants(snapshot.resolve(place, "entity").id)));
  const tags = new Set(tagIds.flatMap((tag) => [...snapshot.tagFamily(snapshot.resolve(tag, "tag").id)]));
  return (thing) =>
    (locationIds.length === 0 || inside.has(thing)) && (tagIds.length === 0 || thing.tagIds.some((id) => tags.has(id)));
}

/** The priced items that are left out only because they have no purchase date. */
function undatedMatches(expression: Expression, bought: Thing[], snapshot: Snapshot): Thing[] {
  const { matches } = compile(withoutPurchaseDates(expression), snapshot);
  const counted = new Set(bought);
  return snapshot.all.filter(
    (thing) =>
      !thing.purchaseDate && thing.purchasePrice !== 0 && !thing.isPlace && !counted.has(thing) && matches(thing),
  );
}

/** What the filter would select if every purchase date suited it. */
function withoutPurchaseDates(expression: Expression): Expression {
  if (expression.kind === "not") return expression;
  if (expression.kind !== "term") return { ...expression, parts: expression.parts.map(withoutPurchaseDates) };
  return findKey(expression.key)?.name === "bought" ? { kind: "and", parts: [] } : expression;
}

function asText(spend: Spend, { where, groupBy, topN }: Args): string[] {
  const { snapshot, bought, total, notes } = spend;
  const { currency } = snapshot;
  const lines = [`Spent ${formatMoney(total, currency)} ${currency} on ${plural(bought.length, "item")}.`, ...notes];
  if (bought.length === 0) return lines;
  if (groupBy) lines.push(...breakdown(spend, groupBy, topN));
  else if (!where) lines.push(...OVERVIEW.flatMap((word) => breakdown(spend, word, topN ?? GROUPS_IN_OVERVIEW)));
  if (groupBy && bought.length > DEAREST_ITEMS) return lines;
  const most = (!groupBy && topN) || (bought.length > FEW_ITEMS ? DEAREST_ITEMS : FEW_ITEMS);
  const dearest = bought
    .map((thing) => ({ thing, paid: spendOn(thing) }))
    .sort((a, b) => b.paid - a.paid)
    .slice(0, most);
  if (dearest.length < bought.length) lines.push(`The dearest ${dearest.length}:`);
  else if (groupBy || !where) lines.push("Items:");
  for (const { thing, paid } of dearest) {
    const usedUp = paid === costOf(thing) ? "" : `${formatMoney(paid, currency)} for all that were bought`;
    lines.push(rowOf(thing, snapshot, [], [usedUp, thing.purchaseFrom, thing.purchaseDate]));
  }
  return lines;
}

function breakdown({ snapshot, bought }: Spend, groupBy: string, maxGroups = MAX_GROUPS): string[] {
  const grouping = groupingBy(groupBy, snapshot);
  const buckets = withOthers(bucketsOf(bought, grouping), grouping.scale === "time" ? MAX_PERIODS : maxGroups);
  return [
    ...(grouping.overlaps ? [`${SHARING_RULE}; where tag:NAME gives a tag's whole spend.`] : []),
    `By ${grouping.name} (items):`,
    ...buckets.map(
      ({ label, total, count }) => `${clip(label, 200)}: ${formatMoney(total, snapshot.currency)} (${count})`,
    ),
  ];
}

function upkeepLines({ snapshot, upkeep, total }: Spend, { groupBy }: Args): string[] {
  if (upkeep.length === 0) return [];
  const money = (amounts: number[]): string => formatMoney(sumMoney(amounts), snapshot.currency);
  const costs = upkeep.map(({ cost }) => cost);
  const line = `Maintenance cost ${money(costs)} more, for ${plural(upkeep.length, "task")}, which makes ${money([total, ...costs])} in all.`;
  if (!groupBy) return [line];
  const grouping = groupingBy(groupBy, snapshot);
  const paid = new Map(upkeep.map((payment) => [datedThing(payment), payment.cost]));
  const groups = groupsOf([...paid.keys()], grouping);
  const parts = groups
    .slice(0, MAX_GROUPS)
    .map(({ label, things }) => `${clip(label, 200)} ${money(things.map((thing) => paid.get(thing) ?? 0))}`);
  if (groups.length > MAX_GROUPS) parts.push(`and ${groups.length - MAX_GROUPS} more`);
  return [
    line,
    `Maintenance by ${grouping.name}${grouping.overlaps ? ", in full under each" : ""}: ${parts.join(" | ")}`,
  ];
}

/** The figures stand without their charts, so a failure to draw is only reported. */
async function drawCharts({ bought, snapshot }: Spend, args: Args): Promise<ContentBlock[]> {
  const filters = [args.where, args.startDate && `from ${args.startDate}`, args.endDate && `to ${args.endDate}`];
  const about = clip(filters.filter(Boolean).join(" "), 200);
  const groupings = (args.groupBy ? [args.groupBy] : CHARTED).map((word) => groupingBy(word, snapshot));
  try {
    const { spendChart } = await import("../../src/reports/charts.ts");
    const charts = await Promise.all(
      groupings.map((grouping) => spendChart(bucketsOf(bought, grouping), grouping, snapshot.currency, about)),
    );
    return charts.flatMap((png) => (png ? { type: "image", mimeType: "image/png", data: png.toString("base64") } : []));
  } catch (error) {
    return [{ type: "text", text: oneLine(`No chart could be drawn: ${messageOf(error)}`) }];
  }
}
