import { z } from "zod";
import { groupBy } from "../../src/base/groups.ts";
import { oneLine, plural, quote } from "../../src/base/text.ts";
import { describeWorth, formatMoney, worthOf } from "../../src/inventory/money.ts";
import { isOpened } from "../../src/inventory/rooms.ts";
import { isLost, isOwned, isSold } from "../../src/inventory/thing.ts";
import { defineTool } from "../define.ts";
import { type Branch, placeBranches, tagBranches } from "./branches.ts";

/** Of places, and of tags. Deeper levels are left out first. */
const MAX_NAMES = 150;

export default defineTool({
  description: "Total worth, and the places, tags and custom fields with counts.",
  risk: "read",
  listed: true,
  group: "items",
  input: z.object({}),
  async run(_args, context) {
    const { inventory, homebox } = await context.workspace();
    const [{ snapshot, caveats }, identity] = await Promise.all([
      inventory.view(context),
      // Collections and currency change without an event. If Homebox is down, the caveats say so.
      homebox.liveness.watch(homebox.signIn()).catch(() => homebox.identity),
    ]);
    const worth = worthOf(snapshot.all);
    const items = snapshot.all.filter((thing) => !thing.isPlace);
    const sold = items.filter(isSold).length;
    const lost = items.filter((thing) => isLost(thing) && !isSold(thing)).length;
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
      `${plural(worth.count, "item")} owned, ${describeWorth(worth, inventory.currency)}. Not counted: ${sold} sold, ${lost > 0 ? `${lost} lost, ` : ""}${items.length - worth.count - sold - lost} archived.`,
      ...caveats,
      `Collection ${quote(identity.collection.name)}${others.length > 0 ? ` (others: ${others.join(", ")})` : ""}. ` +
        `Writing is ${context.permissions.write ? "on" : "off (it needs READONLY=N)"}.`,
      `Places, with items at any depth${cutNote(places, "homebox://tree")}:`,
      ...roomLines(places, worth.count, snapshot.currency).slice(0, MAX_NAMES),
      ...(homeless > 0 ? [`(no place) ${homeless}`] : []),
      tagLine(tagBranches(snapshot)),
      `Custom fields: ${fieldBranches.slice(0, MAX_NAMES).join(", ") || "none"}${fields.size > MAX_NAMES ? ", …" : ""}`,
    ]
      .map(oneLine)
      .join("\n");
  },
});

/** A line for each room. The rooms of an opened place follow it, indented. */
function roomLines(places: Branch[], ownedCount: number, currency: string, depth = depthThatFits(places)): string[] {
  return places.flatMap((place) => {
    const worth = formatMoney(worthOf(place.items).total, currency);
    if (!isOpened(place.items.length, ownedCount) || depth < 2) return `${inline(place, depth)} | ${worth}`;
    const rooms = roomLines(place.branches, ownedCount, currency, depth - 1);
    return [`${inline(place, 1)} | ${worth}`, ...rooms.map((line) => `  ${line}`)];
  });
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
