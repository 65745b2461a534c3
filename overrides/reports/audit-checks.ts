import { localDay } from "../../src/base/dates.ts";
import { clip, oneLine } from "../../src/base/text.ts";
import { assetNumber, formatAssetId } from "../../src/homebox/ids.ts";
import { costOf, worthOf } from "../../src/inventory/money.ts";
import type { Snapshot } from "../../src/inventory/snapshot.ts";
import { isOwned, type Thing } from "../../src/inventory/thing.ts";
import { ALL_GAPS, dateFaultOf, type Gap, gapsOf, sharedAssetIds, strays } from "../../src/reports/audit.ts";
import { type Duplicates, findDuplicates } from "../../src/reports/duplicates.ts";
import { rowOf } from "../shared/rows.ts";

const MAX_ITEMS_PER_GROUP = 6;

interface AuditScope {
  snapshot: Snapshot;
  /** The selected items. */
  items: Thing[];
  /** Also places, and what is sold or archived: their ids and dates matter too. */
  matches(thing: Thing): boolean;
  /** The unit price above which a thing is valuable, or none if `where` says what is. */
  priceThreshold?: number;
}

interface Finding {
  stake: number;
  text(): string;
}

interface Section {
  title: string;
  findings: Finding[];
  /** Said once, under the rows. */
  footer?: string[];
}

export const CHECKS = {
  duplicates: [duplicates],
  gaps: [gaps],
  strays: [unplaced, sharedIds, cycles, dates],
};

function call(tool: string, args: object): string {
  return `${tool} ${JSON.stringify(args)}`;
}

function edit(things: Thing[], set: object, snapshot: Snapshot): string {
  return call("items_edit", { ids: things.map((thing) => snapshot.ref(thing)), set });
}

/** A line that says what is wrong, then a few of the things, then the calls that fix those. */
function groupText(problem: string, group: Thing[], fixes: (shown: Thing[]) => string[], snapshot: Snapshot): string {
  const shown = group.slice(0, MAX_ITEMS_PER_GROUP);
  const more = group.length > shown.length ? [`and ${group.length - shown.length} more like it`] : [];
  const lines = [...shown.map((thing) => rowOf(thing, snapshot)), ...more, ...fixes(shown).map((fix) => `Fix: ${fix}`)];
  return [`${oneLine(problem)}:`, ...lines].join("\n ");
}

/** The twin of a selected item may lie outside the selection. */
function duplicates({ snapshot, items }: AuditScope): Section {
  const selected = new Set(items);
  const problemOf = ({ things: [first], reason }: Duplicates): string => {
    if (reason === "serial") return `Same serial ${clip(first?.serialNumber ?? "", 60)}`;
    return `${reason === "model" ? `Like names, same model ${clip(first?.modelNumber ?? "", 60)}` : "Same name and place"}; may be separate things`;
  };
  const merges = ([keep, ...others]: Thing[]): string[] =>
    others.map((other) =>
      call("tools_write", {
        name: "items_merge",
        arguments: { keep: keep && snapshot.ref(keep), duplicate: snapshot.ref(other) },
      }),
    );
  const findings = findDuplicates(snapshot.all.filter((thing) => isOwned(thing) || selected.has(thing)))
    .filter(({ things }) => things.some((thing) => selected.has(thing)))
    .map((group) => ({
      stake: group.things.reduce((most, thing) => Math.max(most, costOf(thing)), 0),
      text: () => groupText(problemOf(group), group.things, merges, snapshot),
    }));
  return { title: "Duplicates", findings };
}

const GAP_WORDS: Record<Gap, string> = {
  insurance: "not insured",
  serial: "no serial",
  photo: "no photo",
  receipt: "no receipt",
};
const GAP_FIXES: Record<Gap, string> = {
  insurance: `once covered, ${call("items_edit", { ids: ["ID"], set: { insured: true } })}`,
  serial: call("items_edit", { ids: ["ID"], set: { serialNumber: "…" } }),
  photo: call("items_attach", { ids: ["ID"], type: "photo" }),
  receipt: call("items_attach", { ids: ["ID"], type: "receipt" }),
};

export function valuablesAmong(items: Thing[], priceThreshold: number | undefined): Thing[] {
  return items.filter((thing) => priceThreshold === undefined || thing.purchasePrice > priceThreshold || thing.insured);
}

/** A gap that all of many have is said once, and then the rows are those with something more. */
function gaps({ snapshot, items, priceThreshold }: AuditScope): Section {
  const valuables = valuablesAmong(items, priceThreshold);
  const lacking = valuables.map((thing) => ({ thing, gaps: gapsOf(thing) })).filter(({ gaps }) => gaps.length > 0);
  const countOf = (gap: Gap): number => lacking.filter(({ gaps }) => gaps.includes(gap)).length;
  const common = lacking.length > 5 ? ALL_GAPS.filter((gap) => countOf(gap) === lacking.length) : [];
  const own = (gaps: Gap[]): string => gaps.flatMap((gap) => (common.includes(gap) ? [] : GAP_WORDS[gap])).join(", ");
  const notable = lacking.filter(({ gaps }) => own(gaps));
  const rows = notable.length > 0 ? notable : lacking;
  const rest = lacking.length - rows.length;
  return {
    title: `Valuables${priceThreshold === undefined ? "" : ` over ${priceThreshold} each, or insured,`} with gaps`,
    findings: rows.map(({ thing, gaps }) => ({
      stake: costOf(thing),
      text: () => rowOf(thing, snapshot, [], [own(gaps)]),
    })),
    footer: [
      ...(common.length > 0
        ? [
            `All these${rest > 0 ? `, and ${rest} more valuables` : ""}: ${common.map((gap) => GAP_WORDS[gap]).join(", ")}.`,
          ]
        : []),
      `Fix: ${ALL_GAPS.filter((gap) => countOf(gap) > 0)
        .map((gap) => GAP_FIXES[gap])
        .join("; ")}`,
    ],
  };
}

function worthWithContents(thing: Thing, snapshot: Snapshot): number {
  return worthOf([thing, ...snapshot.descendants(thing.id)]).total;
}

function unplaced({ snapshot, items }: AuditScope): Section {
  const findings = strays(items, snapshot).map((thing) => ({
    stake: worthWithContents(thing, snapshot),
    text: () => rowOf(thing, snapshot, [], [`Fix: ${edit([thing], { parent: "PLACE" }, snapshot)}`]),
  }));
  return { title: "Items with no place", findings };
}

function sharedIds({ snapshot, matches }: AuditScope): Section {
  const groups = sharedAssetIds(snapshot).filter((holders) => holders.some(matches));
  // Above every ID that was ever shown too, since a deleted thing's label may still be about.
  const used = groups.length > 0 ? [...snapshot.all.map(({ assetId }) => assetId), ...snapshot.shown.assetIds()] : [];
  let highest = used.reduce((most, assetId) => Math.max(most, assetNumber(assetId) ?? 0), 0);
  const renumber = ([, ...later]: Thing[]): string[] =>
    later.map((thing) => edit([thing], { assetId: formatAssetId(++highest) }, snapshot));
  const findings = groups.map((holders) => ({
    stake: worthOf(holders).total,
    text: () => groupText(`Asset ID ${holders[0]?.assetId}`, holders, renumber, snapshot),
  }));
  return { title: "Shared asset IDs", findings };
}

function cycles({ snapshot, matches }: AuditScope): Section {
  const moveOut = (shown: Thing[]): string[] => [edit(shown.slice(0, 1), { parent: "PLACE" }, snapshot)];
  const findings = snapshot.cycles.flatMap((ring) => {
    const first = ring[0] as Thing;
    if (![first, ...snapshot.descendants(first.id)].some(matches)) return [];
    return {
      stake: worthWithContents(first, snapshot),
      text: () => groupText("Inside one another", ring, moveOut, snapshot),
    };
  });
  return { title: "Parent cycles", findings };
}

function dates({ snapshot, matches }: AuditScope): Section {
  const today = localDay();
  const findings = snapshot.all.flatMap((thing) => {
    const fault = dateFaultOf(thing, today);
    if (!fault || !matches(thing)) return [];
    const text = (): string =>
      rowOf(thing, snapshot, [], [fault.problem, `Fix: ${edit([thing], { [fault.key]: "YYYY-MM-DD" }, snapshot)}`]);
    return { stake: costOf(thing), text };
  });
  return { title: "Impossible dates", findings };
}
