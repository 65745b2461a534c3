import { setTimeout as sleep } from "node:timers/promises";
import { checkField, DETAIL_BYTES, type Details, EMPTY_DETAILS, type FieldForm, type ReplaceForm } from "./forms.ts";
import { found, Refusal } from "./http.ts";
import { checkStored, NIL } from "./input.ts";
import { newRow, stampKey, update } from "./stamps.ts";
import {
  type Attachment,
  announce,
  byId,
  type Collection,
  type Entity,
  type EntityType,
  type Field,
  insert,
  removeWhere,
  type Settings,
  sortedBy,
  type Tag,
} from "./store.ts";

export interface Links {
  parent?: Entity;
  type?: EntityType;
  tags?: Tag[];
  /** It passes the look-up, and fails only when saved. */
  hasNilTag?: boolean;
}

export function findLinks(
  collection: Collection,
  ids: { parentId?: string; entityTypeId?: string; tagIds?: string[] | null },
): Links {
  const tagIds = ids.tagIds && [...new Set(ids.tagIds)].filter((id) => id !== NIL);
  return {
    parent: ids.parentId ? found(collection.entities.get(ids.parentId)) : undefined,
    type: ids.entityTypeId ? found(collection.types.get(ids.entityTypeId)) : undefined,
    tags: tagIds ? byId(tagIds.map((id) => found(collection.tags.get(id)))) : undefined,
    hasNilTag: ids.tagIds?.includes(NIL),
  };
}

export function entitiesOf(collection: Collection): Entity[] {
  return [...collection.entities.values()];
}

/** Oldest first. */
export function childrenOf(entity: Entity): Entity[] {
  return sortedBy(entity.children, ({ createdAt }) => stampKey(createdAt));
}

export function isPlace(entity: Entity): boolean {
  return entity.type.isLocation;
}

export function isActiveItem(entity: Entity): boolean {
  return !isPlace(entity) && !entity.details.archived;
}

export function primaryPhoto(entity: Entity): Attachment | undefined {
  return entity.attachments.find(({ type, primary }) => primary && type === "photo");
}

/** The oldest type of its kind, which is made when first needed. */
export function defaultType(collection: Collection, isLocation: boolean): EntityType {
  return (
    [...collection.types.values()].find((type) => type.isLocation === isLocation) ??
    insert(collection.types, { ...newRow(), name: isLocation ? "Location" : "Item", isLocation, icon: "" })
  );
}

export function nextAssetId(collection: Collection): number {
  if (collection.entities.size === 0) return 1;
  return entitiesOf(collection).reduce((highest, entity) => Math.max(highest, entity.details.assetId), -1) + 1;
}

export function addEntity(collection: Collection, details: Partial<Details>, links: Links): Entity {
  const entity: Entity = {
    type: links.type ?? defaultType(collection, false),
    ...newRow(),
    details: { ...EMPTY_DETAILS, ...details },
    savedWhole: "warrantyDetails" in details,
    importRef: "",
    children: new Set(),
    tags: links.tags ?? [],
    fields: [],
    attachments: [],
  };
  checkStored(entity.details, DETAIL_BYTES);
  if (links.hasNilTag) throw new Refusal();
  setParent(entity, links.parent);
  announce(collection, "entity");
  return insert(collection.entities, entity);
}

/** A place that Homebox makes by itself, which gets no asset ID. */
export function addPlace(collection: Collection, name: string, parent?: Entity): Entity {
  return addEntity(collection, { name, quantity: 1 }, { parent, type: defaultType(collection, true) });
}

export function addTag(collection: Collection, values: Pick<Tag, "name"> & Partial<Tag>): Tag {
  checkStored(values, { color: 255, icon: 255 });
  announce(collection, "tag");
  return insert(collection.tags, { ...newRow(), description: "", color: "", icon: "", ...values });
}

/** The tag and its ancestors. */
export function lineage(tag: Tag | undefined): Tag[] {
  return tag ? [tag, ...lineage(tag.parent)] : [];
}

export function newField(field: FieldForm): Field {
  return { ...field, id: crypto.randomUUID() };
}

function setParent(entity: Entity, parent: Entity | undefined): void {
  entity.parent?.children.delete(entity);
  entity.parent = parent;
  parent?.children.add(entity);
}

export function tipsBoxesOut({ version }: Settings): boolean {
  return /^v?0\.26\./.test(version);
}

function spillChildren(box: Entity, into: Entity): void {
  if (into !== box) for (const child of childrenOf(box)) setParent(update(child), into);
}

/** Lets other requests in between two steps that Homebox does not join in a transaction. */
export function betweenSteps(): Promise<void> {
  return sleep(1);
}

export function patchEntity(entity: Entity, links: Links, quantity = entity.details.quantity, tips = true): void {
  const { parent, type = entity.type, tags = entity.tags } = links;
  if (links.hasNilTag) throw new Refusal();
  update(entity, { type, tags, details: { ...entity.details, quantity } });
  if (!parent) return;
  setParent(entity, parent);
  if (tips && entity.details.syncChildEntityLocations) spillChildren(entity, parent);
}

/**
 * A PUT. Each step stays done when a later one fails. Only the middle step asks whose entity it is, so one from
 * another collection keeps its columns and loses its fields.
 */
export async function replaceEntity(
  collection: Collection,
  entity: Entity | undefined,
  { id, parentId, entityTypeId, tagIds, fields, ...details }: ReplaceForm,
  tips = true,
): Promise<void> {
  const { parent, type, tags, hasNilTag } = findLinks(collection, { parentId, entityTypeId, tagIds });
  if (tips && entity && parent && details.syncChildEntityLocations) spillChildren(entity, parent);

  checkStored(details, DETAIL_BYTES);
  if (entity && collection.entities.has(entity.id)) {
    if (hasNilTag) throw new Refusal();
    setParent(update(entity, { details, savedWhole: true, tags, type: type ?? entity.type }), parent);
  }

  await betweenSteps();
  saveFields(entity, fields, newField, (field) => field);
  announce(collection, "entity");
}

/** Adds the fields with no id, changes those with a known one, and only then drops the ones left out. */
export function saveFields<F extends Field>(
  owner: { fields: F[] } | undefined,
  wanted: FieldForm[],
  make: (field: FieldForm) => F,
  changesFrom: (field: FieldForm) => Partial<FieldForm>,
): void {
  const dropped = new Set(owner?.fields);
  for (const field of wanted) {
    checkField(field);
    const held = owner?.fields.find(({ id }) => id === field.id);
    if (held) dropped.delete(Object.assign(held, changesFrom(field)));
    if (field.id) continue;
    if (!owner) throw new Refusal();
    owner.fields.push(make(field));
  }
  if (owner) owner.fields = owner.fields.filter((field) => !dropped.has(field));
}

export function removeEntity(collection: Collection, entity: Entity): void {
  for (const orphan of [entity, ...entity.children]) setParent(orphan, undefined);
  removeWhere(collection.maintenance, (entry) => entry.entity === entity);
  collection.entities.delete(entity.id);
}

/** From the top down. In a cycle Homebox never answers; the stand-in gives up after a moment. */
export async function pathTo(entity: Entity | undefined): Promise<Entity[]> {
  const path: Entity[] = [];
  for (let step = entity; step; step = step.parent) {
    if (path.includes(step)) {
      await sleep(500);
      throw new Refusal(500, "the parents form a cycle, on which a real Homebox hangs");
    }
    path.unshift(step);
  }
  return path;
}
