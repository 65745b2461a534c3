import { groupBy } from "../../src/base/groups.ts";
import { oneLine, plural, quote } from "../../src/base/text.ts";
import { describeWorth, formatMoney, worthOf } from "../../src/inventory/money.ts";
import type { Snapshot } from "../../src/inventory/snapshot.ts";
import { isOwned, isSold, type Thing } from "../../src/inventory/thing.ts";
import type { Context } from "../context.ts";
import { compareText } from "../shared/columns.ts";

/** Of places, and of tags. Deeper levels are left out first. */
const MAX_NAMES = 150;

interface Branch {
  name: string;
  /** Owned items at any depth. */
  items: Thing[];
  branches: Branch[];
}

export async function overview(context: Context): Promise<string> {
  const { inventory, homebox } = await context.workspace();
  const [{ snapshot, caveats }, identity] = await Promise.all([
    inventory.view(context),
    // Collections and currency change without an event. If Homebox is down, the caveats say so.
    homebox.signIn().catch(() => homebox.identity),
  ]);
  const worth = worthOf(snapshot.all);
  const items = snapshot.all.filter((thing) => !thing.isPlace);
  const sold = items.filter(isSold).length;
  const homeless = items.filter((thing) => isOwned(thing) && !thing.parentId).length;
  const fields = groupBy(
    items.filter(isOwned).flatMap((thing) => [...new Set(thing.fields.map(({ name }) => name))]),
    String,
  );
  const fieldBranches = [...fields]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([name, uses]) => `${name} ${uses.length}`);
  const others = identity.otherCollections.map(({ name }) => quote(name));
  const places = placeBranches(snapshot);
  return [
    `${plural(worth.count, "item")} owned, ${describeWorth(worth, inventory.currency)}. Not counted: ${sold} sold, ${items.length - worth.count - sold} archived.`,
    ...caveats,
    `Collection ${quote(identity.collection.name)}${others.length > 0 ? ` (others: ${others.join(", ")})` : ""}. ` +
      `Writing is ${context.permissions.write ? "on" : "off (it needs READONLY=N)"}.`,
    `Places, with items at any depth${cutNote(places, "homebox://tree")}:`,
    ...places
      .slice(0, MAX_NAMES)
      .map((room) => `${inline(room, depthThatFits(places))} | ${formatMoney(worthOf(room.items).total)}`),
    ...(homeless > 0 ? [`(no place) ${homeless}`] : []),
    tagLine(tagBranches(snapshot)),
    `Custom fields: ${fieldBranches.slice(0, MAX_NAMES).join(", ") || "none"}${fields.size > MAX_NAMES ? ", …" : ""}`,
  ]
    .map(oneLine)
    .join("\n");
}

export function treeResource(context: Context): Promise<string> {
  return outline(placeBranches, context);
}

export function tagsResource(context: Context): Promise<string> {
  return outline(tagBranches, context);
}

async function outline(branchesOf: (snapshot: Snapshot) => Branch[], context: Context): Promise<string> {
  const { snapshot, caveats } = await (await context.workspace()).inventory.view(context);
  const lines = (branch: Branch, indent: string): string[] => [
    `${indent}${oneLine(branch.name)} (${branch.items.length})`,
    ...branch.branches.flatMap((child) => lines(child, `${indent}  `)),
  ];
  return [...caveats, ...branchesOf(snapshot).flatMap((branch) => lines(branch, ""))].join("\n");
}

/** A place inside an item hangs from the nearest place above it. */
function placeBranches(snapshot: Snapshot): Branch[] {
  const inCycle = new Set(snapshot.cycles.flat());
  const above = (place: Thing): string =>
    inCycle.has(place) ? "" : (snapshot.ancestors(place).find(({ isPlace }) => isPlace)?.id ?? "");
  const places = groupBy(
    snapshot.all.filter(({ isPlace }) => isPlace),
    above,
  );
  return branchesUnder("", places, (place) => snapshot.descendants(place.id).filter(isOwned));
}

function tagBranches(snapshot: Snapshot): Branch[] {
  const tagged = snapshot.all.filter(isOwned).flatMap((thing) => thing.tagIds.map((id) => ({ id, thing })));
  const byTag = groupBy(tagged, ({ id }) => id);
  return branchesUnder(
    "",
    groupBy(snapshot.tags.values(), (tag) => tag.parentId),
    (tag) => [
      ...new Set([...snapshot.tagFamily(tag.id)].flatMap((id) => byTag.get(id) ?? []).map(({ thing }) => thing)),
    ],
  );
}

function branchesUnder<Node extends { id: string; name: string }>(
  parentId: string,
  byParent: Map<string, Node[]>,
  itemsOf: (node: Node) => Thing[],
): Branch[] {
  return (byParent.get(parentId) ?? [])
    .map((node) => ({ name: node.name, items: itemsOf(node), branches: branchesUnder(node.id, byParent, itemsOf) }))
    .sort((a, b) => compareText(a.name, b.name));
}

function tagLine(tags: Branch[]): string {
  const names = tags.slice(0, MAX_NAMES).map((tag) => inline(tag, depthThatFits(tags)));
  return `Tags, with child tags' items${cutNote(tags, "homebox://tags")}: ${names.join(", ") || "none"}`;
}

function inline({ name, items, branches }: Branch, depth: number): string {
  const inner =
    depth > 1 && branches.length > 0 ? ` [${branches.map((branch) => inline(branch, depth - 1)).join(", ")}]` : "";
  return `${name} (${items.length})${inner}`;
}

/** How many levels can be shown. Infinite if all can. */
function depthThatFits(top: Branch[]): number {
  let count = 0;
  for (let level = top, depth = 0; level.length > 0; level = level.flatMap(({ branches }) => branches), depth++) {
    count += level.length;
    if (count > MAX_NAMES) return Math.max(1, depth);
  }
  return Number.POSITIVE_INFINITY;
}

function cutNote(top: Branch[], resource: string): string {
  return Number.isFinite(depthThatFits(top)) ? ` (not all are shown; the resource ${resource} has the rest)` : "";
}
