/** The part of a search's reply that `groupBy` asks for: a row for each group, with its first things. */
import { clip, oneLine, plural } from "../../src/base/text.ts";
import { type Group, type Grouping, groupsOf } from "../../src/inventory/grouping.ts";
import { worthOf } from "../../src/inventory/money.ts";
import type { Snapshot } from "../../src/inventory/snapshot.ts";
import type { Thing } from "../../src/inventory/thing.ts";
import type { Sum } from "../../src/inventory/totals.ts";
import { compareText, firstByPlace, firstSorted, parseOrder } from "../shared/columns.ts";
import { rowsThatFit } from "../shared/rows.ts";
import { describeSum, summaryOf } from "./summary.ts";

const MAX_GROUPS = 100;
/** Of groups and things together, so that a page fits a reply. */
const MAX_ROWS = 300;
const THINGS_IF_SORTED = 3;

export interface GroupOptions {
  grouping: Grouping;
  sum?: Sum;
  sort?: string;
  /** How many things to show in each group. */
  limit?: number;
  page?: number;
}

/** Whether `sort` is about the groups themselves, as `-count` or `room` is, and so orders no things. */
export function sortsGroups(sort: string, { name }: Grouping): boolean {
  return ["count", "sum", "total", name].includes(parseOrder(sort).name.toLowerCase());
}

export function groupLines(
  things: Thing[],
  options: GroupOptions,
  snapshot: Snapshot,
  rowOf: (thing: Thing) => string,
): string[] {
  const { grouping, sum, page = 1 } = options;
  const sort = options.sort && !sortsGroups(options.sort, grouping) ? options.sort : undefined;
  const limit = Math.min(MAX_ROWS - 1, options.limit ?? (sort ? THINGS_IF_SORTED : 0));
  const groups = inOrder(groupsOf(things, grouping), options);
  const largest = groups.reduce((most, group) => Math.max(most, group.things.length), 0);
  const perPage = Math.min(MAX_GROUPS, Math.floor(MAX_ROWS / (1 + Math.min(limit, largest))));
  const pages = Math.ceil(groups.length / perPage);
  if (page > pages) return [`There is no such page: the last is ${pages}.`];

  const linesOf = ({ label, things: members }: Group): string[] => {
    const totals = [
      summaryOf(members, snapshot.currency),
      unitsIn(members),
      sum && describeSum(sum, members, snapshot.currency),
    ];
    const first = sort
      ? firstSorted(members, limit, sort, snapshot)
      : firstByPlace(members, limit, snapshot).slice(0, limit);
    return [
      oneLine(`${clip(label, 200)}: ${totals.filter(Boolean).join(" | ")}`),
      ...first.map((thing) => `  ${rowOf(thing)}`),
    ];
  };
  const lines = groups.slice((page - 1) * perPage, page * perPage).flatMap(linesOf);
  const shown = rowsThatFit(lines);
  const heading = [
    `By ${grouping.name}, ${plural(groups.length, "group")}`,
    limit > 0 && limit < largest ? `, each with its first ${limit}` : "",
    grouping.overlaps ? " (a thing counts under each of its own tags)" : "",
    pages > 1 ? `, page ${page} of ${pages}` : "",
  ];
  const cut = shown.length < lines.length ? ["The rest of this page does not fit: lower limit, or narrow where."] : [];
  return [oneLine(`${heading.join("")}:`), ...shown, ...cut];
}

function unitsIn(things: Thing[]): string {
  const units = things.reduce((count, { isPlace, quantity }) => count + (isPlace ? 1 : quantity), 0);
  return units === things.length ? "" : plural(Number(units.toFixed(4)), "unit");
}

/** Largest first, by the sum or else the count, unless the groups have a scale or `sort` says otherwise. */
function inOrder(groups: Group[], { grouping, sum, sort = "" }: GroupOptions): Group[] {
  const { name, isDescending } = parseOrder(sort.toLowerCase());
  const sign = isDescending ? -1 : 1;
  const bySize = (sizeOf: (group: Group) => number, direction: number): Group[] =>
    groups
      .map((group) => ({ group, size: sizeOf(group) }))
      // Ties go by plain order, since collating thousands of groups would take longer than all the rest.
      .sort((a, b) => direction * (a.size - b.size) || (a.group.id < b.group.id ? -1 : 1))
      .map(({ group }) => group);
  const count = ({ things }: Group): number => things.length;
  const total = ({ things }: Group): number => (sum ? sum.of(things).sum : worthOf(things).total);
  if (name === "count") return bySize(count, sign);
  if (name === "sum" || name === "total") return bySize(total, sign);
  if (name === grouping.name) return groups.sort((a, b) => sign * compareText(a.label, b.label));
  if (grouping.scale) return groups;
  return bySize(sum || name === "worth" ? total : count, -1);
}
