import { Failure } from "../base/failure.ts";
import { quote } from "../base/text.ts";

export type Pair = [across: number, down: number];

/** Label paper. Lengths are in millimetres. */
export interface Stock {
  name: string;
  page: Pair;
  label: Pair;
  count: Pair;
  gap: Pair;
  /** From the page's top left corner to the first label's. */
  margin: Pair;
  /** What a roll printer cannot reach at a label's edges. */
  inset?: Pair;
  /** Plain paper, which gets lines to cut along. */
  isPlain?: boolean;
}

const MM_PER_INCH = 25.4;
const MM_PER_METRIC_UNIT: Record<string, number> = { mm: 1, cm: 10 };
const A4: Pair = [210, 297];
const LETTER = inches(8.5, 11);
const PAPERS = new Map<string, Pair>(Object.entries({ a4: A4, a5: [148, 210], letter: LETTER }));
const MIN_SIDE_MM = 10;
const MAX_SIDE_MM = 500;

function inches(across: number, down: number): Pair {
  return [across * MM_PER_INCH, down * MM_PER_INCH];
}

function perAxis(value: (axis: 0 | 1) => number): Pair {
  return [value(0), value(1)];
}

/** Die-cut sheets have their labels in the middle of the page. */
function centred(name: string, page: Pair, label: Pair, count: Pair, gap: Pair): Stock {
  const margin = perAxis((axis) => (page[axis] - count[axis] * (label[axis] + gap[axis]) + gap[axis]) / 2);
  return { name, page, label, count, gap, margin };
}

function roll(name: string, label: Pair, inset?: Pair): Stock {
  return { ...centred(name, label, label, [1, 1], [0, 0]), inset };
}

export function plainA4(columns: number, rows = 6): Stock {
  const label: Pair = [(200 - 2 * columns) / columns, (264 - 2 * rows) / rows];
  return { name: "plain A4", page: A4, label, count: [columns, rows], gap: [2, 2], margin: [6, 12], isPlain: true };
}

/** By the product numbers that share a layout. A J marks Avery's A4 inkjet range: J8160 is not the Letter-sized 8160. */
const STOCKS: [string[], Stock][] = [
  [["5160", "5260", "8160"], centred("Avery 5160", LETTER, inches(2.625, 1), [3, 10], inches(0.125, 0))],
  [["5163", "8163"], centred("Avery 5163", LETTER, inches(4, 2), [2, 5], inches(0.1875, 0))],
  [["18294", "5195"], centred("Avery 18294", LETTER, inches(1.75, 2 / 3), [4, 15], inches(0.3, 0))],
  [["7160", "j8160"], centred("Avery L7160", A4, [63.5, 38.1], [3, 7], [2.54, 0])],
  [["7163", "j8163"], centred("Avery L7163", A4, [99.06, 38.1], [2, 7], [2.54, 0])],
  [["7165", "j8165"], centred("Avery L7165", A4, [99.06, 67.73], [2, 4], [2.54, 0])],
  [["4737"], centred("Avery L4737", A4, [63.5, 29.6], [3, 9], [2.54, 0])],
  [["brother", "11209", "1209"], roll("Brother 62x29", [62, 29], [3, 3])],
  [["dymo", "30252", "99010"], roll("Dymo 30252", [89, 28], [6, 2.5])],
  [["99012"], roll("Dymo 99012", [89, 36], [6, 2.5])],
];

const HELP =
  `Give a4, ${STOCKS.map(([, { name }]) => name).join(", ")}; or a label's size, alone for a roll ("57x32", "4x2in") ` +
  'or on a4, a5 or letter paper ("70x37 a4", "63.5x38.1 3x7 a4 gap 2.5x0 margin 7.2x15.1").';

/** A stock by its name or its dimensions. `columns` applies to plain A4, which is the default. */
export function stockFor(sheet = "a4", columns?: number): Stock {
  const text = sheet
    .toLowerCase()
    .replace(/(?<=\d),(?=\d)/g, ".")
    .replace(/(?<=[\d"]|mm|cm|in)\s*[x×*]\s*(?=[\d.])/g, "x")
    .trim();
  if (/^(plain[ -]?)?a4([ -]?grid)?$/.test(text)) return plainA4(columns ?? 5);
  if (columns !== undefined) throw new Failure("cols is for plain A4 only: other sheets have their own columns.");
  const product =
    /^(?:avery|zweckform|dymo|brother|[\s_-])*(?:l(?=[47])|dk-?)?(j?\d{4,5})(?:rev)?(?:-\d+|\/\d+)?$/.exec(text);
  const key = product?.[1] ?? text.replace(/^(brother)?[\s_-]*62x29\s*(mm)?$/, "brother");
  const known = STOCKS.find(([keys]) => keys.includes(key));
  return known ? known[1] : custom(text, sheet);
}

const PAIR =
  /(?:(gap|margin|page)s?[\s=:]*)?(\d*\.?\d+)(?:\s*(?:mm|cm|in|"))?x(\d*\.?\d+)\s*(mm|cm|in(?:ch(?:es)?)?|")?/g;

function custom(text: string, typed: string): Stock {
  const refuse = (problem: string): never => {
    throw new Failure(`sheet ${quote(typed)} ${problem} ${HELP}`);
  };
  const pairs = new Map<string, Pair>();
  let unit = 1;
  const rest = text.replace(PAIR, (whole, named: string | undefined, across: string, down: string, word?: string) => {
    const key = named ?? (pairs.has("label") ? "count" : "label");
    if (pairs.has(key)) return whole;
    if (word) unit = MM_PER_METRIC_UNIT[word] ?? MM_PER_INCH;
    pairs.set(key, key === "count" ? [Number(across), Number(down)] : [Number(across) * unit, Number(down) * unit]);
    return " ";
  });
  const [paper, ...unread] = rest.match(/[^\s,;]+/g)?.filter((word) => !/^(on|dymo|brother)$/.test(word)) ?? [];
  const label = pairs.get("label");
  if (!label || unread.length > 0 || (paper && !PAPERS.has(paper))) return refuse("is not a known stock or size.");
  const page = PAPERS.get(paper ?? "") ?? pairs.get("page");
  if ([...label, ...(page ?? [])].some((side) => side < MIN_SIDE_MM || side > MAX_SIDE_MM)) {
    refuse(`has a side under ${MIN_SIDE_MM} mm or over ${MAX_SIDE_MM} mm.`);
  }
  const name = `${label.map((side) => Number(side.toFixed(1))).join("x")} mm`;
  if (!page) return pairs.size === 1 ? roll(name, label) : refuse("does not say which paper.");
  const gap: Pair = pairs.get("gap") ?? [0, 0];
  const margin = pairs.get("margin");
  const fitting = (axis: 0 | 1, before = 0): number =>
    Math.floor((page[axis] - before + gap[axis] + 0.05) / (label[axis] + gap[axis]));
  const count = pairs.get("count") ?? perAxis((axis) => fitting(axis, 2 * (margin?.[axis] ?? 0)));
  const fits = (axis: 0 | 1): boolean =>
    Number.isInteger(count[axis]) && count[axis] >= 1 && count[axis] <= fitting(axis, margin?.[axis]);
  if (!fits(0) || !fits(1)) refuse("does not fit on its page.");
  return { ...centred(name, page, label, count, gap), ...(margin && { margin }) };
}

export function labelsPerPage({ count }: Stock): number {
  return count[0] * count[1];
}

/** The top left corner of a page's label. They count along the rows, from the top. */
export function cornerOf({ margin, label, gap, count }: Stock, slot: number): Pair {
  const cell: Pair = [slot % count[0], Math.floor(slot / count[0])];
  return perAxis((axis) => margin[axis] + cell[axis] * (label[axis] + gap[axis]));
}
