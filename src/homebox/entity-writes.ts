import type { EntityFieldData, EntityOut, EntityPatch, EntityUpdate } from "../../generated/types.ts";
import { shouldRepeat } from "./errors.ts";
import type { Homebox } from "./homebox.ts";
import { NIL_ID } from "./ids.ts";

/** `numberValue` is a string of digits where a number would be rounded. */
export type Field = Omit<EntityFieldData, "numberValue"> & { numberValue: number | string };

/** What is to change, under the keys of a PUT. An empty `parentId` is the top level. */
export type EntityChanges = Record<string, unknown> & {
  parentId?: string;
  tagIds?: string[];
  fields?: Partial<Field>[];
};

const PATCHABLE = ["quantity", "parentId", "entityTypeId", "tagIds"];

/** Changes what is named and nothing else: by PATCH where that is enough, since a PUT replaces the whole record. */
export async function writeEntity(homebox: Homebox, record: EntityOut, changes: EntityChanges): Promise<EntityOut> {
  const { id } = record;
  const write = (): Promise<EntityOut> =>
    isPatch(changes)
      ? homebox.api.patchEntitiesById({ id, body: changes as EntityPatch })
      : homebox.api.putEntitiesById({ id, body: wholeBody(record, changes) });
  // Both state whole values, and a second PUT completes one that was half applied.
  for (let attempt = 1; ; attempt++) {
    try {
      return await write();
    } catch (error) {
      if (!(await shouldRepeat(error, attempt))) throw error;
    }
  }
}

export function isPatch(changes: EntityChanges): boolean {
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
 * Up to v0.26, a PUT or a move of a thing with `syncChildEntityLocations` on moves its contents up to its parent,
 * unless it is a PUT that switches the flag off. A build with no version number is assumed to do so too.
 */
export function wouldDisplaceContents(homebox: Homebox, record: EntityOut, changes: EntityChanges): boolean {
  const [, major, minor] = /^v?(\d+)\.(\d+)\./.exec(homebox.identity.version) ?? [];
  const isFixed = Number(major) > 0 || Number(minor) > 26;
  const isPutOrMove = !isPatch(changes) || changes.parentId !== undefined;
  const hasParent = Boolean(changes.parentId ?? record.parent);
  return record.syncChildEntityLocations && isPutOrMove && hasParent && !isFixed;
}
