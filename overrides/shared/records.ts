import type { Snapshot } from "../../src/inventory/snapshot.ts";
import type { Thing } from "../../src/inventory/thing.ts";

/** A thing under the keys of Homebox's list rows, with its path added. */
export function summaryOf(thing: Thing, snapshot: Snapshot): Record<string, unknown> {
  const {
    id,
    assetId,
    name,
    description,
    quantity,
    insured,
    archived,
    purchasePrice,
    soldDate,
    imageId,
    createdAt,
    updatedAt,
  } = thing;
  // The row shows the asset ID, so a later write by it must be checked against this thing.
  snapshot.ref(thing);
  const columns = { id, assetId, name, description, quantity, insured, archived, purchasePrice, soldDate, imageId };
  return { ...columns, createdAt, updatedAt, ...relationsOf(thing, snapshot) };
}

export function relationsOf(thing: Thing, snapshot: Snapshot): Record<string, unknown> {
  const parent = snapshot.things.get(thing.parentId);
  const type = snapshot.types.get(thing.typeId);
  return {
    path: snapshot.path(thing),
    parent: parent && { id: parent.id, name: parent.name },
    entityType: type && { id: type.id, name: type.name, isLocation: type.isLocation },
    tags: snapshot.tagsOf(thing).map(({ id, name }) => ({ id, name })),
  };
}

/** A thing under the keys of Homebox's whole record. */
export function recordOf(thing: Thing, snapshot: Snapshot): Record<string, unknown> {
  const { parentId: _parentId, tagIds: _tagIds, typeId: _typeId, isPlace: _isPlace, readAt: _readAt, ...plain } = thing;
  return { ...summaryOf(thing, snapshot), ...plain };
}

/** For a JSON reply, where there is something stale or missing to own up to. */
export function withCaveats<Value extends object>(value: Value, caveats: string[]): object {
  if (caveats.length === 0) return value;
  return { caveats, ...(Array.isArray(value) ? { items: value } : value) };
}
