import sharp from "sharp";
import { addMonths } from "../base/dates.ts";
import type { Grouping } from "../inventory/grouping.ts";
import { sumMoney } from "../inventory/money.ts";
import { loadFonts } from "../pdf/faces.ts";
import { shorten, widthOf } from "../pdf/fit.ts";
import { COLORS, printedMoney } from "../pdf/look.ts";
import type { TextStyle } from "../pdf/runs.ts";
import { svgText } from "../pdf/svg.ts";
import { type Bucket, SHARING_RULE, withOthers } from "./spend.ts";

const WIDTH = 960;
const MARGIN = 36;
const TOP = 104;
const MAX_BARS = 15;
const MAX_COLUMNS = 120;
const MAX_YEARS = 60;
const LABEL: TextStyle = { size: 16, color: COLORS.ink };
const NOTE: TextStyle = { size: 14, color: COLORS.faint };
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

interface Drawing {
  shapes: string[];
  bottom: number;
}

/** A PNG of spend: bars by size, or columns over time. Nothing if there is nothing to draw. */
export async function spendChart(
  buckets: Bucket[],
  grouping: Grouping,
  currency: string,
  about: string,
): Promise<Buffer | undefined> {
  const dated = buckets.filter(({ id }) => id);
  const isTimeline =
    grouping.scale === "time" && [/^\d{4}$/, /^\d{4}-\d\d$/].some((form) => dated.every(({ id }) => form.test(id)));
  const drawn = isTimeline ? dated : withOthers(buckets, MAX_BARS);
  if (!drawn.some(({ total }) => total > 0)) return undefined;
  await loadFonts([about, grouping.name, ...drawn.map(({ label }) => label)]);
  const timeline = isTimeline ? everyPeriod(drawn) : undefined;
  const { shapes, bottom } = timeline ? columns(timeline, currency) : bars(drawn, currency);
  const totalOf = (some: Bucket[]): string =>
    `${printedMoney(sumMoney(some.map(({ total }) => total)), currency)} ${currency}`;
  const undated = timeline ? buckets.filter(({ id }) => !id) : [];
  const subtitle = [
    totalOf(drawn),
    undated.length > 0 && `and ${totalOf(undated)} with no date`,
    grouping.overlaps && SHARING_RULE,
    about,
  ];
  const subtitleStyle = { ...NOTE, size: 16 };
  const unit = timeline?.[0]?.id.length === 4 ? grouping.name.replace(/^month/, "year") : grouping.name;
  const svg = [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${bottom + 28}">`,
    '<rect width="100%" height="100%" fill="#fff"/>',
    svgText(`Spend by ${unit}`, MARGIN, 50, { size: 26, bold: true, color: COLORS.ink }),
    svgText(
      shorten(subtitle.filter(Boolean).join("  ·  "), subtitleStyle, WIDTH - 2 * MARGIN),
      MARGIN,
      78,
      subtitleStyle,
    ),
    ...shapes,
    "</svg>",
  ];
  return sharp(Buffer.from(svg.join("")))
    .removeAlpha()
    .png()
    .toBuffer();
}

function rect(x: number, y: number, width: number, height: number, color: string, radius = 0): string {
  return `<rect x="${x}" y="${y}" width="${width}" height="${height}" rx="${radius}" fill="${color}"/>`;
}

function bars(buckets: Bucket[], currency: string): Drawing {
  const pitch = 34;
  const labelWidth = Math.min(320, Math.max(...buckets.map(({ label }) => widthOf(label, LABEL))));
  const left = MARGIN + labelWidth + 14;
  const maxTotal = Math.max(...buckets.map(({ total }) => total));
  const room = WIDTH - MARGIN - left - widthOf(printedMoney(maxTotal, currency), LABEL) - 10;
  const shapes = buckets.flatMap(({ id, label, total }, row) => {
    const top = TOP + row * pitch;
    const length = Math.max(2, (total / maxTotal) * room);
    const name = shorten(label, LABEL, labelWidth + 1, label.includes("/") ? "end" : "start");
    return [
      svgText(name, left - 14, top + 18, { ...LABEL, anchor: "end" }),
      rect(left, top, length, 24, id ? COLORS.accent : COLORS.rest, 3),
      svgText(printedMoney(total, currency), left + length + 10, top + 18, { ...LABEL, color: COLORS.faint }),
    ];
  });
  return { shapes, bottom: TOP + buckets.length * pitch - 10 };
}

type Period = Pick<Bucket, "id" | "total">;

/** Fills in the periods with no purchase. Too many months are grouped into years; too many years are left unfilled. */
function everyPeriod(periods: Period[]): Period[] {
  const first = periods[0]?.id ?? "";
  const last = periods.at(-1)?.id ?? "";
  const isByYear = first.length === 4;
  const totalOf = (id: string): Period => ({
    id,
    total: sumMoney(periods.filter((period) => period.id.startsWith(id)).map(({ total }) => total)),
  });
  const ids = [first];
  const maxPeriods = isByYear ? MAX_YEARS : MAX_COLUMNS;
  const monthsPerPeriod = isByYear ? 12 : 1;
  const firstDay = isByYear ? `${first}-01-01` : `${first}-01`;
  while (ids.at(-1) !== last && ids.length <= maxPeriods) {
    const day = addMonths(firstDay, ids.length * monthsPerPeriod);
    ids.push(day.slice(0, first.length));
  }
  if (ids.at(-1) === last) return ids.map(totalOf);
  if (isByYear) return periods;
  const years = new Set(periods.map(({ id }) => id.slice(0, 4)));
  return everyPeriod([...years].map(totalOf));
}

function columns(periods: Period[], currency: string): Drawing {
  const left = MARGIN + 52;
  const top = TOP + 16;
  const floor = TOP + 316;
  const maxTotal = Math.max(...periods.map(({ total }) => total));
  const power = 10 ** Math.floor(Math.log10(maxTotal / 5));
  const step = power * ([1, 2, 5].find((factor) => factor * power * 5 >= maxTotal) ?? 10);
  const steps = Math.ceil(maxTotal / step);
  const yOf = (amount: number): number => floor - (Math.max(0, amount) / (steps * step)) * (floor - top);
  const pitch = (WIDTH - MARGIN - left) / periods.length;
  const thickness = Math.min(72, pitch * 0.72);
  const centred: TextStyle = { ...NOTE, anchor: "middle" };
  const inFull = (amount: number): string => printedMoney(amount, currency);
  const figureOf = widthOf(inFull(maxTotal), NOTE) + 6 < pitch ? inFull : compact.format;
  const grid = Array.from({ length: steps + 1 }, (_, at) => at * step).flatMap((amount) => [
    rect(left, Math.round(yOf(amount)), WIDTH - MARGIN - left, 1, amount ? COLORS.rule : COLORS.rest),
    svgText(compact.format(amount), left - 10, yOf(amount) + 5, { ...NOTE, anchor: "end" }),
  ]);
  const shapes = periods.flatMap(({ id, total }, at) => {
    const middle = left + (at + 0.5) * pitch;
    return [
      rect(middle - thickness / 2, yOf(total), thickness, floor - yOf(total), COLORS.accent, 2),
      total > 0 && pitch >= 44
        ? svgText(figureOf(total), middle, yOf(total) - 7, { ...centred, color: COLORS.ink })
        : "",
      ...ticksOf(id, at, pitch).map((text, row) => svgText(text, middle, floor + 22 + row * 19, centred)),
    ];
  });
  return { shapes: [...grid, ...shapes], bottom: floor + 40 };
}

/** The axis labels under a column. Narrow columns get fewer, so that they do not overlap. */
function ticksOf(id: string, at: number, pitch: number): string[] {
  const [year = "", month] = id.split("-");
  if (!month) return at % Math.ceil(48 / pitch) === 0 ? [year] : [];
  const index = Number(month) - 1;
  const every = [1, 2, 3, 6].find((count) => count * pitch >= 36) ?? 12;
  if (index % every !== 0) return [];
  return [MONTHS[index] ?? "", ...(index === 0 || at < every ? [year] : [])];
}
