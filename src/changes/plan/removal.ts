import { Failure } from "../../base/failure.ts";
import { plural, quote } from "../../base/text.ts";
import type { Thing } from "../../inventory/thing.ts";
import type { Planner } from "../planner.ts";

export interface Removal {
  permanent?: boolean;
  moveContentsTo?: string;
}

/** Archives or deletes things, after moving out what is in them. Gives the number of things moved. */
export function planRemoval(planner: Planner, things: Thing[], { permanent, moveContentsTo }: Removal): number {
  const { snapshot } = planner;
  const leaving = new Set(things.map(({ id }) => id));
  const staying = (thing: Thing): Thing[] => snapshot.children(thing.id).filter(({ id }) => !leaving.has(id));
  const containers = things.filter((thing) => staying(thing).length > 0);
  const chosen = moveContentsTo && containers.length > 0 ? planner.targets.parent(moveContentsTo) : undefined;
  if (chosen && leaving.has(chosen)) throw new Failure("moveContentsTo is itself being removed.");

  for (const container of containers) {
    const above = snapshot.ancestors(container).find(({ id }) => !leaving.has(id))?.id;
    const contents = staying(container);
    if (!chosen && !above) {
      const names = contents
        .slice(0, 8)
        .map(({ name }) => name)
        .join(", ");
      throw new Failure(
        `${quote(container.name)} holds ${plural(contents.length, "thing")} (${names}${contents.length > 8 ? ", …" : ""}) and has nothing above it. ` +
          "Nothing was changed. Say where they go with moveContentsTo.",
      );
    }
    for (const child of contents) {
      // The chosen place may be one of the contents, and then it takes the container's own place.
      const parentId = (child.id === chosen ? above : (chosen ?? above)) ?? null;
      planner.edit(child, { set: { slots: { parentId } } });
    }
  }
  const innermostFirst = things
    .map((thing) => ({ thing, depth: snapshot.ancestors(thing).length }))
    .sort((a, b) => b.depth - a.depth);
  for (const { thing } of innermostFirst) {
    if (permanent) planner.delete(thing);
    else planner.edit(thing, { set: { archived: true } });
  }
  return containers.flatMap(staying).length;
}
