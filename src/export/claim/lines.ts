import { plural } from "../../base/text.ts";
import { conventionText } from "../../inventory/conventions.ts";
import { costOf, formatMoney, sumMoney } from "../../inventory/money.ts";
import type { Snapshot } from "../../inventory/snapshot.ts";
import { type Attachment, isLink, isLost, type Thing } from "../../inventory/thing.ts";
import { ageInYears, estimatedValue, replacementOf, usefulLifeOf } from "../../inventory/valuation.ts";
import type { Appraisals } from "../appraisals.ts";

export interface Exhibit {
  number: number;
  file: Attachment;
  /** The first of the lines that it supports. */
  item: Thing;
  /** Why it cannot be shown, as a sentence. */
  problem?: string;
}

/** Amounts are for the whole quantity, and rounded, so that the totals are the sums of what is printed. */
export interface Amounts {
  paid: number;
  replacement: number;
  value: number;
}

export interface ClaimLine extends Amounts {
  number: number;
  item: Thing;
  place: string;
  /** How and when it was lost, if that is recorded. */
  loss: string;
  age?: number;
  replacementEach: number;
  /** How the value was arrived at, in a few words. */
  basis: string;
  exhibits: Exhibit[];
}

export function claimLines(items: readonly Thing[], snapshot: Snapshot, appraisals?: Appraisals): ClaimLine[] {
  const rounded = (amount: number): number => Number(formatMoney(amount, snapshot.currency));
  const exhibitsOf = exhibitNumberer();
  return items.map((item, at) => {
    const appraisal = appraisals?.amounts.get(item);
    // What was paid long ago says less about replacing a thing than an appraisal does.
    const hasOwnCost = conventionText(item, "replacementCost") !== "";
    const replacementEach = hasOwnCost ? replacementOf(item) : (appraisal ?? replacementOf(item));
    return {
      number: at + 1,
      item,
      place: snapshot.path(item),
      loss: isLost(item) ? conventionText(item, "lost") : "",
      age: ageInYears(item),
      paid: rounded(costOf(item)),
      replacementEach,
      replacement: rounded(replacementEach * item.quantity),
      value: rounded((appraisal ?? estimatedValue(item, snapshot)) * item.quantity),
      basis: appraisal === undefined ? basisOf(item, snapshot) : "appraised",
      exhibits: exhibitsOf(item),
    };
  });
}

function basisOf(item: Thing, snapshot: Snapshot): string {
  if (replacementOf(item) === 0) return "";
  const life = usefulLifeOf(item, snapshot);
  return life && item.purchaseDate ? `${Number(life.toFixed(1))}-year life` : "not depreciated";
}

/** Homebox stores equal files at one path, so a receipt for several things is one exhibit. */
function exhibitNumberer(): (item: Thing) => Exhibit[] {
  const known = new Map<string, Exhibit>();
  return (item) => {
    const photos = item.attachments.filter(({ type }) => type === "photo");
    const receipts = item.attachments.filter(({ type }) => type === "receipt");
    photos.sort((a, b) => Number(b.primary) - Number(a.primary));
    const exhibits = [...photos, ...receipts].map((file) => {
      const key = `${file.type} ${file.path || file.id}`;
      const problem = isLink(file) ? "It is a link to a document that is kept elsewhere." : undefined;
      const exhibit = known.get(key) ?? { number: known.size + 1, file, item, problem };
      known.set(key, exhibit);
      return exhibit;
    });
    return [...new Set(exhibits)];
  };
}

export function exhibitsIn(lines: ClaimLine[]): Exhibit[] {
  return [...new Set(lines.flatMap(({ exhibits }) => exhibits))];
}

export function totalsOf(lines: ClaimLine[]): Amounts {
  const sum = (key: keyof Amounts): number => sumMoney(lines.map((line) => line[key]));
  return { paid: sum("paid"), replacement: sum("replacement"), value: sum("value") };
}

/** The exhibits of one kind that can be shown. */
export function proofOf({ exhibits }: ClaimLine, type: "photo" | "receipt"): Exhibit[] {
  return exhibits.filter(({ file, problem }) => file.type === type && !problem);
}

/** What an adjuster would ask for, each with the lines that lack it. */
export function gapsIn(lines: ClaimLine[]): { lack: string; lines: ClaimLine[] }[] {
  const has = (line: ClaimLine, type: "photo" | "receipt"): boolean => proofOf(line, type).length > 0;
  return [
    { lack: "No photo or receipt", lines: lines.filter((line) => !has(line, "photo") && !has(line, "receipt")) },
    { lack: "No receipt", lines: lines.filter((line) => has(line, "photo") && !has(line, "receipt")) },
    { lack: "No photo", lines: lines.filter((line) => !has(line, "photo") && has(line, "receipt")) },
    { lack: "No price, so nothing is claimed yet", lines: lines.filter((line) => line.basis === "") },
  ].filter((gap) => gap.lines.length > 0);
}

/** A sentence for each gap, and for each exhibit that cannot be shown. */
export function describeGaps(lines: ClaimLine[]): string[] {
  const named = (some: ClaimLine[]): string => `${some.length === 1 ? "line" : "lines"} ${numberList(some)}`;
  const unshown = exhibitsIn(lines).filter(({ problem }) => problem);
  return [
    ...gapsIn(lines).map((gap) => `${gap.lack}: ${named(gap.lines)}.`),
    ...unshown.map((exhibit) => {
      const users = named(lines.filter(({ exhibits }) => exhibits.includes(exhibit)));
      return `Exhibit ${exhibit.number} (${exhibit.file.title}, ${users}) cannot be shown. ${exhibit.problem}`;
    }),
  ];
}

/** "1, 4–7, 9" */
export function numberList(numbered: { number: number }[]): string {
  const runs: [first: number, last: number][] = [];
  for (const { number } of numbered.toSorted((a, b) => a.number - b.number)) {
    const run = runs.at(-1);
    if (run?.[1] === number - 1) run[1] = number;
    else runs.push([number, number]);
  }
  return runs.map(([first, last]) => (first === last ? first : `${first}–${last}`)).join(", ");
}

/** How the figures were worked out. */
export function methodNotes(currency: string, appraisals?: Appraisals): string[] {
  const appraised = appraisals?.amounts.size ?? 0;
  return [
    `Amounts are in ${currency}, for the whole quantity. Replacement cost is the owner's figure for buying the item again, or else the price paid.`,
    "Present value is an estimate: the replacement cost, less straight-line depreciation over the useful life shown, down to a tenth. Age runs to the date of the loss where one is recorded, and otherwise to the date of this document. An item with no useful life or no purchase date is not depreciated.",
    ...(appraised > 0
      ? [
          `The value of ${plural(appraised, "line")} marked "appraised" is the owner's own appraisal, which also stands for a missing replacement cost.`,
        ]
      : []),
  ];
}
