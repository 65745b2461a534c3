import { localDay } from "../../src/base/dates.ts";
import { oneLine, plural } from "../../src/base/text.ts";
import type { Thing } from "../../src/inventory/thing.ts";
import { type Comparison, type Finding, quantityOf, sectionsOf } from "./compare.ts";
import { isSeenToday, lastSeen, type Stock } from "./stock.ts";

const MAX_ROWS = 60;

const ADVICE: Partial<Record<Finding["kind"], string>> = {
  misplaced: "to be moved here",
  miscounted: "to be corrected",
  partial: "left alone; items_edit with take moves a part",
  missing: "left as they are",
};

/** What to look for, before anything has been seen. */
export function checklistLines(stock: Stock): string[] {
  const left = stock.items.filter((thing) => !isSeenToday(thing));
  const done = stock.items.length - left.length;
  const rows = left.slice(0, MAX_ROWS).map((thing) => {
    const details = [stock.whereIs(thing), quantityOf(thing), stock.whyAway(thing), lastSeen(thing)];
    return rowOf(thing, details, stock);
  });
  return [
    `Stocktake of ${stock.path}: ${plural(left.length, "item")} to check${done > 0 ? `, and ${done} seen today` : ""}.`,
    ...rows,
    ...more(left.length, notSeenToday(stock)),
    "Call again with what is there, as seen or as photos of labels in sources. It can be done in several goes.",
  ].map(oneLine);
}

export function comparisonLines({ stock, findings, unrecognised }: Comparison): string[] {
  const lines = sectionsOf(findings).flatMap(({ kind, heading, findings: all }) => {
    const title = `${heading} (${all.length})${ADVICE[kind] ? `, ${ADVICE[kind]}` : ""}:`;
    const rows = all.slice(0, MAX_ROWS).map(({ thing, details }) => rowOf(thing, details, stock));
    if (kind === "confirmed" || kind === "earlier") return [[title, rows.join(", "), ...more(all.length)].join(" ")];
    return [title, ...rows, ...more(all.length, kind === "missing" ? notSeenToday(stock) : "")];
  });
  if (!findings.some(({ kind }) => kind === "missing")) lines.push("Nothing is missing.");
  if (unrecognised.length > 0) {
    const title = `Not recognised (${unrecognised.length}), left out; find the id with items_search, and add only what is new:`;
    lines.push(title, ...unrecognised.slice(0, MAX_ROWS), ...more(unrecognised.length));
  }
  return lines.map(oneLine);
}

function rowOf(thing: Thing, details: string[], { snapshot }: Stock): string {
  return [`${snapshot.ref(thing)} ${thing.name}`, ...details.filter(Boolean)].join(" | ");
}

function more(count: number, advice = ""): string[] {
  return count > MAX_ROWS ? [`… and ${count - MAX_ROWS} more.${advice}`] : [];
}

function notSeenToday({ place, snapshot }: Stock): string {
  return ` items_search where="in:${snapshot.ref(place)} -seen:${localDay()}" lists all that is not recorded as seen today.`;
}
