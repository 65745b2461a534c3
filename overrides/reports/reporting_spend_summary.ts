import type { ContentBlock } from "@modelcontextprotocol/server";
import { z } from "zod";
import { requireDay } from "../../src/base/dates.ts";
import { Failure, messageOf } from "../../src/base/failure.ts";
import { clip, oneLine, plural } from "../../src/base/text.ts";
import { findKey } from "../../src/inventory/fields.ts";
import { costOf, formatMoney, sumMoney } from "../../src/inventory/money.ts";
import type { Snapshot } from "../../src/inventory/snapshot.ts";
import { isOwned, type Thing } from "../../src/inventory/thing.ts";
import { compile } from "../../src/inventory/where/filter.ts";
import { type Expression, termsOf } from "../../src/inventory/where/syntax.ts";
import { type Bucket, bucketsOf, type Dimension, isOverTime, withOthers } from "../../src/reports/spend.ts";
import { guard } from "../../src/spreadsheet/format.ts";
import type { Context } from "../context.ts";
import { defineTool } from "../define.ts";
import { unlisted } from "../shared/arguments.ts";
import { cappedJson } from "../shared/capped-json.ts";
import { rowOf } from "../shared/rows.ts";

const FEW_ITEMS = 20;
const DEAREST_ITEMS = 10;
const MAX_GROUPS = 50;
const TAG_RULE = "A thing with several tags is shared equally among them; where tag:NAME gives a tag's whole spend.";

interface Spend {
  snapshot: Snapshot;
  currency: string;
  /** What was selected and has a price. */
  bought: Thing[];
  total: number;
  /** How things were counted, and what is stale. */
  notes: string[];
}

const input = z.object({
  where: z.string().optional(),
  groupBy: z.enum(["vendor", "room", "place", "tag", "month", "year"]).optional(),
  charts: z.boolean().optional(),
  startDate: unlisted(z.string().describe("First day of purchase, YYYY-MM-DD")),
  endDate: unlisted(z.string().describe("Last day of purchase, YYYY-MM-DD")),
  locationIds: unlisted(z.array(z.string()).max(500).describe("Only what is in one of these places, at any depth")),
  tagIds: unlisted(z.array(z.string()).max(500).describe("Only what has one of these tags, or a tag below it")),
  topN: unlisted(z.int().min(1).max(50).describe("How many groups or items to show")),
});

type Args = z.output<typeof input>;

export default defineTool({
  description:
    "Money spent, on sold and archived things too. Always give where (vendor:Acme bought:2023), groupBy or both.",
  risk: "read",
  listed: true,
  input,
  // With neither `where` nor `groupBy`, the reply is the older JSON of four breakdowns, which programs read.
  async run(args, context) {
    const spend = await gather(args, context);
    if (args.where === undefined && args.groupBy === undefined) {
      const charts = args.charts === false ? {} : await drawCharts(["vendor", "place", "tag", "month"], args, spend);
      return [{ type: "text", text: await asJson(spend, args.topN ?? 20, charts.error) }, ...(charts.images ?? [])];
    }
    const charts = args.charts
      ? await drawCharts(args.groupBy ? [args.groupBy] : ["room", "vendor", "month"], args, spend)
      : {};
    const lines = [...asText(spend, args), ...(charts.error ? [`No chart could be drawn: ${charts.error}`] : [])];
    return [{ type: "text", text: lines.join("\n") }, ...(charts.images ?? [])];
  },
});

async function gather(args: Args, context: Context): Promise<Spend> {
  const start = args.startDate && requireDay("startDate", args.startDate);
  const end = args.endDate && requireDay("endDate", args.endDate);
  if (start && end && start > end) throw new Failure(`startDate ${start} is after endDate ${end}.`);
  const { inventory } = await context.workspace();
  const isItem = (thing: Thing): boolean => !thing.isPlace;
  const { snapshot, expression, things, caveats } = await inventory.select(args.where, context, { scope: isItem });
  const isWithin = withinTest(args, snapshot);
  const isInTime = ({ purchaseDate: day }: Thing): boolean =>
    day ? day >= (start ?? "") && day <= (end ?? day) : !start && !end;
  const selected = things.filter((thing) => isWithin(thing) && isInTime(thing));
  const bought = selected.filter((thing) => thing.purchasePrice !== 0);

  const isByDate = start || end || termsOf(expression).some(({ key }) => findKey(key)?.name === "bought");
  const undated = isByDate ? undatedMatches(expression, bought, snapshot).filter(isWithin) : [];
  const gone = bought.filter((thing) => isItem(thing) && !isOwned(thing));
  const none = bought.filter((thing) => thing.quantity === 0);
  const leftOut = [
    selected.length > bought.length && `${selected.length - bought.length} with no price`,
    undated.length > 0 && `${undated.length} with no purchase date (${formatMoney(totalOf(undated))})`,
  ].filter(Boolean);
  const counting = [
    gone.length > 0 && `Includes ${gone.length} sold or archived (${formatMoney(totalOf(gone))}).`,
    none.length > 0 && `${none.length} with quantity 0 count as 0.`,
    leftOut.length > 0 && `Not counted: ${leftOut.join(", ")}.`,
  ].filter(Boolean);
  const notes = [...(counting.length > 0 ? [counting.join(" ")] : []), ...caveats];
  return { snapshot, currency: inventory.currency, bought, total: totalOf(bought), notes };
}

function totalOf(things: Thing[]): number {
  return sumMoney(things.map(costOf));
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

function asText({ snapshot, currency, bought, total, notes }: Spend, { groupBy, topN }: Args): string[] {
  const lines = [`Spent ${formatMoney(total)} ${currency} on ${plural(bought.length, "item")}.`, ...notes];
  if (bought.length === 0) return lines;
  if (groupBy) {
    const buckets = bucketsOf(bought, groupBy, snapshot);
    const shown = isOverTime(groupBy) ? buckets : withOthers(buckets, topN ?? MAX_GROUPS);
    if (groupBy === "tag") lines.push(TAG_RULE);
    lines.push(
      `By ${groupBy} (items):`,
      ...shown.map(({ label, total, count }) => `${oneLine(label)}: ${formatMoney(total)} (${count})`),
    );
    if (bought.length > DEAREST_ITEMS) return lines;
  }
  const most = (!groupBy && topN) || (bought.length > FEW_ITEMS ? DEAREST_ITEMS : FEW_ITEMS);
  const dearest = bought.toSorted((a, b) => costOf(b) - costOf(a)).slice(0, most);
  const heading = dearest.length < bought.length ? [`The dearest ${dearest.length}:`] : groupBy ? ["Items:"] : [];
  return [
    ...lines,
    ...heading,
    ...dearest.map((thing) => rowOf(thing, snapshot, [], [thing.purchaseFrom, thing.purchaseDate])),
  ];
}

async function asJson(
  { snapshot, currency, bought, total, notes }: Spend,
  topN: number,
  chartsError?: string,
): Promise<string> {
  const { csvOf } = await import("../../src/spreadsheet/csv.ts");
  const rounded = (amount: number): number => Number(formatMoney(amount));
  const list = (dimension: Dimension): Bucket[] =>
    bucketsOf(bought, dimension, snapshot).map((bucket) => ({
      ...bucket,
      key: dimension === "vendor" || !bucket.key ? bucket.label : bucket.key,
      total: rounded(bucket.total),
    }));
  const lists = {
    vendor: list("vendor").slice(0, topN),
    location: list("place").slice(0, topN),
    tag: list("tag").slice(0, topN),
    month: list("month").filter(({ key }) => /^\d/.test(key)),
  };
  const rows = Object.entries(lists).flatMap(([dimension, buckets]) =>
    buckets.map(({ label, total, count }) => [dimension, guard(label), formatMoney(total), count]),
  );
  const undated = bought.filter((thing) => !thing.purchaseDate);
  return cappedJson({
    scanned: snapshot.all.filter((thing) => !thing.isPlace).length,
    matched: bought.length,
    totalSpend: rounded(total),
    currency,
    notes: [...notes, ...(undated.length > 0 ? [`byMonth leaves out ${undated.length} with no date.`] : []), TAG_RULE],
    byVendor: lists.vendor,
    byLocation: lists.location,
    byTag: lists.tag,
    byMonth: lists.month,
    csv: csvOf([["dimension", "key", "total", "count"], ...rows], "\n").trimEnd(),
    chartsError,
  });
}

/** The figures stand without their charts, so a failure to draw is only reported. */
async function drawCharts(
  dimensions: Dimension[],
  args: Args,
  { bought, snapshot, currency }: Spend,
): Promise<{ images?: ContentBlock[]; error?: string }> {
  const about = [args.where, args.startDate && `from ${args.startDate}`, args.endDate && `to ${args.endDate}`];
  try {
    const { spendChart } = await import("../../src/reports/charts.ts");
    const charts = await Promise.all(
      dimensions.map((dimension) =>
        spendChart(
          bucketsOf(bought, dimension, snapshot),
          dimension,
          currency,
          clip(about.filter(Boolean).join(" "), 200),
        ),
      ),
    );
    return {
      images: charts.flatMap((png) =>
        png ? { type: "image", mimeType: "image/png", data: png.toString("base64") } : [],
      ),
    };
  } catch (error) {
    return { error: messageOf(error) };
  }
}
