import type { Routes } from "../call.ts";
import { Refusal } from "../http.ts";
import { checkForm, isTrue, isUuid, parseAssetId, readQuery } from "../input.ts";
import { entitiesOf, isActiveItem, isPlace, lineage, pathTo, primaryPhoto } from "../inventory.ts";
import { stampKey } from "../stamps.ts";
import { byId, type Collection, type Entity, type Field, sortedBy } from "../store.ts";
import { rowView } from "../views.ts";

const SEARCHED = ["name", "description", "serialNumber", "modelNumber", "manufacturer", "notes"] as const;
const TREE_DEPTH = 10;

/** SQLite lowers no letter beyond A to Z, so a stored accented capital matches nothing. */
function lowerAscii(text: string): string {
  return text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}

function matchesText({ details }: Entity, q: string): boolean {
  const assetId = q.startsWith("#") ? parseAssetId(q.slice(1)) : undefined;
  if (assetId !== undefined) return assetId === 0 || details.assetId === assetId;
  return SEARCHED.some((column) => lowerAscii(details[column]).includes(q.toLowerCase()));
}

function filtered(collection: Collection, query: URLSearchParams): Entity[] {
  const on = (key: string) => isTrue(query.get(key));
  const ids = (key: string) => query.getAll(key).flatMap((id) => (isUuid(id) ? id.toLowerCase() : []));
  const places = on("isLocation");
  const negated = on("negateTags");
  const q = query.get("q") ?? "";
  const tagIds = ids("tags");
  const parentIds = ids("parentIds");
  const pairs = query.getAll("fields").filter((pair) => pair.includes("="));
  const filters: [applies: boolean, keeps: (entity: Entity) => boolean][] = [
    [true, (entity) => isPlace(entity) === places],
    [!on("includeArchived"), ({ details }) => !details.archived],
    [on("filterChildren"), ({ parent }) => !parent],
    [on("onlyWithPhoto"), (entity) => Boolean(primaryPhoto(entity))],
    [on("onlyWithoutPhoto"), (entity) => !primaryPhoto(entity)],
    [q !== "", (entity) => matchesText(entity, q)],
    [parentIds.length > 0, ({ parent }) => parentIds.includes(parent?.id ?? "")],
    [tagIds.length > 0, ({ tags }) => tags.flatMap(lineage).some(({ id }) => tagIds.includes(id)) !== negated],
    [pairs.length > 0, ({ fields }) => fields.some(({ name, textValue }) => pairs.includes(`${name}=${textValue}`))],
  ];
  return filters.reduce((rows, [applies, keeps]) => (applies ? rows.filter(keeps) : rows), entitiesOf(collection));
}

function ordered(rows: Entity[], by: string | null): Entity[] {
  if (by === "createdAt" || by === "updatedAt") return sortedBy(rows, (row) => stampKey(row[by]), -1);
  return sortedBy(rows, ({ details }) => (by === "assetId" ? details.assetId : details.name));
}

function paged(rows: Entity[], query: URLSearchParams): { page: number; pageSize: number; items: Entity[] } {
  const read = (key: string) => Number(/^[+-]?\d+$/.exec(query.get(key) ?? "")?.[0] ?? -1);
  const page = read("page");
  const pageSize = read("pageSize");
  const start = page === -1 && pageSize === -1 ? 0 : Math.max(0, (page - 1) * pageSize);
  return { page, pageSize, items: rows.slice(start, pageSize > 0 ? start + pageSize : undefined) };
}

function listRow(entity: Entity): object {
  const photo = primaryPhoto(entity);
  const contents = isPlace(entity) ? [...entity.children].filter(isActiveItem) : [];
  const itemCount = contents.reduce((sum, item) => sum + item.details.quantity, 0) || undefined;
  return rowView(entity, { imageId: photo?.id, thumbnailId: photo?.thumbnail?.id, itemCount });
}

/** `depth` counts levels of one kind: it starts again at the first item below the places. */
function branches(entities: Entity[], withItems: boolean, depth = 0): object[] {
  if (depth > TREE_DEPTH) return [];
  return sortedBy(byId(entities), ({ details }) => lowerAscii(details.name)).map((entity) => {
    const children = [...entity.children];
    const places = isPlace(entity) ? branches(children.filter(isPlace), withItems, depth + 1) : [];
    const items = children.filter((child) => withItems && !isPlace(child));
    return {
      id: entity.id,
      name: entity.details.name,
      type: isPlace(entity) ? "location" : "item",
      children: [...places, ...branches(items, withItems, isPlace(entity) ? 0 : depth + 1)],
    };
  });
}

function fieldsOf(collection: Collection): Field[] {
  return entitiesOf(collection).flatMap(({ fields }) => fields);
}

export const listingRoutes: Routes = {
  "GET /entities"({ store, collection, query }) {
    if (store.settings.database === "postgres" && Number(query.get("pageSize")) < -1) throw new Refusal();
    const rows = ordered(filtered(collection, query), query.get("orderBy"));
    const { items, ...paging } = paged(rows, query);
    const unsold = items.map(({ details }) => (details.soldDate ? 0 : details.purchasePrice));
    const cents = unsold.reduce((sum, price) => sum + Math.sign(price) * Math.round(Math.abs(price) * 100), 0);
    return { ...paging, total: rows.length, items: items.map(listRow), totalPrice: cents / 100 };
  },

  "GET /assets/*id"({ collection, id, query }) {
    const assetId = parseAssetId(id);
    if (assetId === undefined) throw new Refusal();
    const rows = entitiesOf(collection).filter(({ details }) => details.assetId === assetId);
    const { items, ...paging } = paged(ordered(rows, "name"), query);
    return { ...paging, total: items.length, items: items.map((entity) => rowView(entity)) };
  },

  "GET /entities/tree"(call) {
    const roots = entitiesOf(call.collection).filter((entity) => isPlace(entity) && !entity.parent);
    return branches(roots, isTrue(readQuery(call, "withItems")));
  },

  async "GET /entities/:id/path"({ collection, id }) {
    const path = await pathTo(collection.entities.get(id));
    return path.length > 0 ? path.map((step) => ({ type: "location", id: step.id, name: step.details.name })) : null;
  },

  "GET /entities/fields": ({ collection }) => [...new Set(fieldsOf(collection).map(({ name }) => name))],

  "GET /entities/fields/values"(call) {
    const field = readQuery(call, "field");
    checkForm("query", { field }, ["field"]);
    return [...new Set(fieldsOf(call.collection).flatMap(({ name, textValue }) => (name === field ? textValue : [])))];
  },
};
