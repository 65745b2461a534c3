import { groupBy } from "../../src/base/groups.ts";
import { oneLine } from "../../src/base/text.ts";
import type { Snapshot } from "../../src/inventory/snapshot.ts";
import { isOwned, type Thing } from "../../src/inventory/thing.ts";
import type { Context } from "../context.ts";
import { compareText } from "../shared/columns.ts";

/** A place or a tag, with those below it. */
export interface Branch {
  name: string;
  /** Owned items at any depth. */
  items: Thing[];
  branches: Branch[];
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
export function placeBranches(snapshot: Snapshot): Branch[] {
  const inCycle = new Set(snapshot.cycles.flat());
  const above = (place: Thing): string =>
    inCycle.has(place) ? "" : (snapshot.ancestors(place).find(({ isPlace }) => isPlace)?.id ?? "");
  const places = groupBy(
    snapshot.all.filter(({ isPlace }) => isPlace),
    above,
  );
  return branchesUnder("", places, (place) => snapshot.descendants(place.id).filter(isOwned));
}

export function tagBranches(snapshot: Snapshot): Branch[] {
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
