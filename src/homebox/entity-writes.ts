import type { EntityFieldData, EntityOut, EntityPatch, EntityUpdate } from "../../generated/types.ts";
import { shouldRepeat, troubleOf, unlessMissing } from "./errors.ts";
import type { Homebox } from "./homebox.ts";
import { NIL_ID } from "./ids.ts";
import { listChildren } from "./listing.ts";

/** What is to change, under the keys of a PUT. An empty `parentId` is the top level. */
export type EntityChanges = Record<string, unknown> & {
  parentId?: string;
  tagIds?: string[];
  fields?: Partial<EntityFieldData>[];
};

/** Where a thing belongs, and where Homebox may tip it. */
export interface Home {
  id: string;
  parentId: string;
  spillsTo: string;
}

const PATCHABLE = ["quantity", "parentId", "entityTypeId", "tagIds"];

/**
 * Changes what is named and nothing else: by PATCH where that is enough, since a PUT replaces the whole record.
 * Even a rejected PUT can tip a box out, so `onRejected` hears of each.
 */
export function writeEntity(
  homebox: Homebox,
  record: EntityOut,
  changes: EntityChanges,
  onRejected?: () => void,
): Promise<EntityOut> {
  const { id } = record;
  const write = (): Promise<EntityOut> =>
    isPatch(changes)
      ? homebox.api.patchEntitiesById({ id, body: changes as EntityPatch })
      : homebox.api.putEntitiesById({ id, body: wholeBody(record, changes) });
  // Both state whole values, and a second PUT completes one that was half applied.
  const attempt = (count: number): Promise<EntityOut> =>
    write().catch(async (error: unknown) => {
      if (troubleOf(error) === "rejected") onRejected?.();
      return (await shouldRepeat(error, count)) ? attempt(count + 1) : Promise.reject(error);
    });
  return attempt(1);
}

function isPatch(changes: EntityChanges): boolean {
  return changes.parentId !== "" && Object.keys(changes).every((key) => PATCHABLE.includes(key));
}

/** A record is read under other keys than it is written. Keys that we do not know go back as they came. */
function wholeBody(record: EntityOut, changes: EntityChanges): EntityUpdate {
  const { parent, entityType, tags, children: _children, attachments: _attachments, ...plain } = record;
  const relations = { parentId: parent?.id, entityTypeId: entityType?.id, tagIds: (tags ?? []).map((tag) => tag.id) };
  const body = { ...plain, ...relations, ...changes };
  // An empty asset ID is stored as -1, which Homebox's own repair of missing IDs then skips.
  return { ...body, parentId: body.parentId || NIL_ID, assetId: body.assetId || "0" } as EntityUpdate;
}

/**
 * With `syncChildEntityLocations` on, a PUT or a move tips the children into the parent, and putting back a child
 * with that flag tips out its own. Lists, outermost first, what `putBack` must see to after the write.
 */
export async function homesAtRisk(homebox: Homebox, record: EntityOut, changes: EntityChanges): Promise<Home[]> {
  const parentId = changes.parentId ?? record.parent?.id;
  const isFlagged = changes.syncChildEntityLocations ?? record.syncChildEntityLocations;
  if (!isFlagged || !parentId || (isPatch(changes) && changes.parentId === undefined)) return [];
  const homes: Home[] = [];
  const boxes = new Map([[record.id, parentId]]);
  for (const [boxId, spillsTo] of boxes) {
    for (const { id } of await listChildren(homebox, boxId)) {
      if (boxes.has(id)) continue;
      homes.push({ id, parentId: boxId, spillsTo });
      const child = await unlessMissing(homebox.api.getEntitiesById({ id }));
      if (child?.syncChildEntityLocations) boxes.set(id, boxId);
    }
  }
  return homes;
}

/** Safe to repeat, also after a crash: a thing is moved only from where it would have been tipped. */
export async function putBack(homebox: Homebox, homes: Home[], onWritten: (record: EntityOut) => void): Promise<void> {
  for (const { id, parentId, spillsTo } of homes) {
    const record = await unlessMissing(homebox.api.getEntitiesById({ id }));
    if (record?.parent?.id !== spillsTo) continue;
    const moved = await unlessMissing(writeEntity(homebox, record, { parentId }));
    if (moved) onWritten(moved);
  }
}
