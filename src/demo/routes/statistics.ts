import type { Routes } from "../call.ts";
import { Refusal } from "../http.ts";
import { parseDay } from "../input.ts";
import { entitiesOf, isActiveItem, isPlace } from "../inventory.ts";
import { daysFromNow, stamp, stampKey, today } from "../stamps.ts";
import { byId, type Entity } from "../store.ts";

function unitPrices(entities: Entity[]): number {
  return entities.reduce((sum, { details }) => sum + details.purchasePrice, 0);
}

function totalsOrNull(rows: { id: string; name: string; total: number }[]): object[] | null {
  return rows.length > 0 ? byId(rows) : null;
}

function startOfDay(text: string | null): string | undefined {
  if (!text) return undefined;
  if (parseDay(text) === text) return `${text}T00:00:00Z`;
  throw new Refusal(400, `parsing time "${text}" as "2006-01-02": cannot parse "${text}" as "2006"`);
}

// No two of these count the same things.
export const statisticsRoutes: Routes = {
  "GET /groups/statistics"({ collection }) {
    const entities = entitiesOf(collection);
    const items = entities.filter(isActiveItem).map(({ details }) => details);
    return {
      totalUsers: collection.members.size,
      totalItems: items.length,
      totalLocations: entities.filter(isPlace).length,
      totalTags: collection.tags.size,
      totalItemPrice: items.reduce((sum, item) => sum + item.purchasePrice * item.quantity, 0),
      totalWithWarranty: items.filter((item) => item.lifetimeWarranty || item.warrantyExpires > today()).length,
    };
  },

  "GET /groups/statistics/locations"({ collection }) {
    const rows = entitiesOf(collection)
      .filter(isPlace)
      .map(({ id, details, children }) => {
        return { id, name: details.name, total: unitPrices([...children].filter((child) => !isPlace(child))) };
      });
    return totalsOrNull(rows.filter(({ total }) => total > 0));
  },

  "GET /groups/statistics/tags"({ collection }) {
    const rows = [...collection.tags.values()].flatMap((tag) => {
      const tagged = entitiesOf(collection).filter(({ tags }) => tags.includes(tag));
      return tagged.length > 0 ? { id: tag.id, name: tag.name, total: unitPrices(tagged) } : [];
    });
    return totalsOrNull(rows);
  },

  "GET /groups/statistics/purchase-price"({ collection, query }) {
    const start = startOfDay(query.get("start")) ?? daysFromNow(-31);
    const end = startOfDay(query.get("end")) ?? stamp();
    const items = entitiesOf(collection).filter(isActiveItem);
    const before = (time: string) => (item: Entity) => stampKey(item.createdAt) < stampKey(time);
    const entries = items
      .filter((item) => before(end)(item) && !before(start)(item))
      .map(({ createdAt, details }) => ({ date: createdAt, value: details.purchasePrice, name: "" }));
    const [valueAtStart, valueAtEnd] = [start, end].map((time) => unitPrices(items.filter(before(time))));
    return { valueAtStart, valueAtEnd, start, end, entries };
  },
};
