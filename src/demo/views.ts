import { NIL } from "./input.ts";
import { childrenOf, isPlace, primaryPhoto } from "./inventory.ts";
import type { Attachment, Collection, Entity, EntityType, Tag } from "./store.ts";

export function formatAssetId(assetId: number): string {
  return assetId > 0 ? String(assetId).padStart(6, "0").replace(/^.../, "$&-") : "";
}

export function typeView({ defaultTemplateId, ...type }: EntityType): object {
  return { ...type, description: "" };
}

/** Wherever a tag is nested in something else, its `parentId` is nil even if it has a parent. */
export function nestedTagView({ parent, ...tag }: Tag): object {
  return { ...tag, parentId: NIL };
}

export function collectionView({ id, name, createdAt, updatedAt, currency }: Collection): object {
  return { id, name, createdAt, updatedAt, currency };
}

function thumbnailView({ id, createdAt, updatedAt, type, title, path, mimeType }: Attachment): object {
  return { id, created_at: createdAt, updated_at: updatedAt, type, title, path, mime_type: mimeType, edges: {} };
}

function attachmentView({ content, thumbnail, ...attachment }: Attachment): object {
  return { ...attachment, thumbnail: thumbnail && thumbnailView(thumbnail) };
}

/** A parent or child: its tags are always empty. */
function nestedView({ id, createdAt, updatedAt, details }: Entity, more?: object): object {
  const { name, description, quantity, insured, archived, purchasePrice, soldDate } = details;
  const assetId = formatAssetId(details.assetId);
  return {
    id,
    assetId,
    name,
    description,
    quantity,
    insured,
    archived,
    createdAt,
    updatedAt,
    purchasePrice,
    soldDate,
    tags: [],
    ...more,
  };
}

function typedView(entity: Entity): object {
  return nestedView(entity, { entityType: typeView(entity.type) });
}

export function rowView(entity: Entity, more?: object): object {
  return nestedView(entity, {
    parent: entity.parent && nestedView(entity.parent),
    entityType: typeView(entity.type),
    tags: entity.tags.map(nestedTagView),
    ...more,
  });
}

export function entityView(entity: Entity): object {
  const places = childrenOf(entity).filter(isPlace);
  return rowView(entity, {
    ...entity.details,
    assetId: formatAssetId(entity.details.assetId),
    parent: entity.parent && typedView(entity.parent),
    imageId: primaryPhoto(entity)?.id,
    attachments: entity.attachments.map(attachmentView),
    fields: entity.fields,
    children: places.length > 0 ? places.map(typedView) : undefined,
  });
}
