import type { Snapshot } from "../../src/inventory/snapshot.ts";
import type { Thing } from "../../src/inventory/thing.ts";
import type { Context } from "../context.ts";
import { cappedJson } from "../shared/capped-json.ts";
import { compareText } from "../shared/columns.ts";
import { recordOf, summaryOf, withCaveats } from "../shared/records.ts";

/** From the mirror, since Homebox's own tree lacks top-level items and places inside items, and its paths can hang. */
async function answer(context: Context, value: (snapshot: Snapshot) => object | Promise<object>): Promise<string> {
  const { snapshot, caveats } = await (await context.workspace()).inventory.view(context, []);
  return cappedJson(withCaveats(await value(snapshot), caveats));
}

interface Node {
  id: string;
  name: string;
  type: "location" | "item";
}

function nodeOf({ id, name, isPlace }: Thing): Node {
  return { id, name, type: isPlace ? "location" : "item" };
}

function childrenByName(id: string, snapshot: Snapshot): Thing[] {
  const inCycle = new Set(snapshot.cycles.flat());
  const children =
    id === "" ? [...snapshot.children(""), ...inCycle] : snapshot.children(id).filter((child) => !inCycle.has(child));
  return children.sort((a, b) => compareText(a.name, b.name));
}

export function pathOf(reference: string, context: Context): Promise<string> {
  return answer(context, (snapshot) => {
    const thing = snapshot.resolve(reference, "entity");
    return [thing, ...snapshot.ancestors(thing)].reverse().map(nodeOf);
  });
}

export function listPlaces(context: Context): Promise<string> {
  return answer(context, (snapshot) => {
    const under = (parentId: string): object[] =>
      childrenByName(parentId, snapshot).flatMap(({ id, name, isPlace }) => [
        ...(isPlace ? [{ id, name, parentId: parentId || null }] : []),
        ...under(id),
      ]);
    return under("");
  });
}

export function placeTree(withItems: boolean | undefined, context: Context): Promise<string> {
  return answer(context, (snapshot) => {
    const under = (parentId: string): object[] =>
      childrenByName(parentId, snapshot).flatMap((thing) => {
        const children = under(thing.id);
        return withItems || thing.isPlace || children.length > 0 ? [{ ...nodeOf(thing), children }] : [];
      });
    return under("");
  });
}

export function getPlace(reference: string, context: Context): Promise<string> {
  return answer(context, async (snapshot) => {
    const place = await (await context.workspace()).inventory.live(snapshot.resolve(reference, "place"));
    const inside = (isPlace: boolean): object[] =>
      childrenByName(place.id, snapshot).flatMap((child) =>
        child.isPlace === isPlace ? [summaryOf(child, snapshot)] : [],
      );
    return { ...recordOf(place, snapshot), children: inside(true), items: inside(false) };
  });
}

export function getTag(reference: string, context: Context): Promise<string> {
  return answer(context, async (snapshot) => {
    const { id } = snapshot.resolve(reference, "tag");
    const family = snapshot.tagFamily(id);
    const tagged = snapshot.all.filter((thing) => thing.tagIds.some((tagId) => family.has(tagId)));
    const tag = await (await context.workspace()).homebox.api.getTagsById({ id }, context.signal);
    return { ...tag, items: tagged.map((thing) => summaryOf(thing, snapshot)) };
  });
}
