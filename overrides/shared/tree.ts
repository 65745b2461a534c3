import type { Snapshot } from "../../src/inventory/snapshot.ts";
import type { Thing } from "../../src/inventory/thing.ts";
import type { Context } from "../context.ts";
import { cappedJson } from "./capped-json.ts";
import { compareText } from "./columns.ts";
import { withCaveats } from "./records.ts";

/** A JSON reply from the mirror, since Homebox's own tree lacks top-level items and places inside items, and its paths can hang. */
export async function answerFromMirror(
  context: Context,
  value: (snapshot: Snapshot) => object | Promise<object>,
): Promise<string> {
  const { inventory } = await context.workspace();
  const { snapshot, caveats } = await inventory.view(context, []);
  return cappedJson(withCaveats(await value(snapshot), caveats));
}

interface Node {
  id: string;
  name: string;
  type: "location" | "item";
}

export function nodeOf({ id, name, isPlace }: Thing): Node {
  return { id, name, type: isPlace ? "location" : "item" };
}

/** The id "" is the top level. Things whose parents form a loop are shown there, so that a walk down ends. */
export function childrenByName(id: string, snapshot: Snapshot): Thing[] {
  const inCycle = new Set(snapshot.cycles.flat());
  const children =
    id === "" ? [...snapshot.children(""), ...inCycle] : snapshot.children(id).filter((child) => !inCycle.has(child));
  return children.sort((a, b) => compareText(a.name, b.name));
}
