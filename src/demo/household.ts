import type { Details } from "./forms.ts";
import sample from "./household.json" with { type: "json" };

export interface HouseholdMaintenance {
  name: string;
  description?: string;
  cost?: number;
  scheduledDate?: string;
  completedDate?: string;
}

export interface HouseholdItem extends Partial<Omit<Details, "assetId">> {
  ref: string;
  name: string;
  /** A `/`-separated path. With neither this nor `inside`, the item has no parent. */
  location?: string;
  /** The `ref` of the item that holds this one. */
  inside?: string;
  tags?: string[];
  fields?: Record<string, string | number | boolean | undefined>;
  maintenance?: HouseholdMaintenance[];
}

export interface Household {
  currency?: string;
  locations?: string[];
  /** Parents first. */
  tags?: { name: string; parent?: string }[];
  items: HouseholdItem[];
}

/** An invented family's things. */
export const sampleHousehold: Household = sample;

/** Where a household is loaded to. Bodies are those of Homebox's API, and each `add` gives the new id. */
export interface Destination {
  /** The tags and top-level places that are there already. */
  tags: { id: string; name: string }[];
  places: { id: string; name: string }[];
  setCurrency(currency: string): Promise<void>;
  addTag(name: string, parentId?: string): Promise<string>;
  addPlace(name: string, parentId?: string): Promise<string>;
  addItem(body: object, maintenance: object[]): Promise<string>;
}

function customField([name, value]: [string, unknown]): object {
  if (typeof value === "boolean") return { name, type: "boolean", booleanValue: value };
  if (Number.isInteger(value)) return { name, type: "number", numberValue: value };
  return { name, type: "text", textValue: String(value) };
}

async function remembered(ids: Map<string, string>, key: string, add: () => Promise<string>): Promise<string> {
  const id = ids.get(key) ?? (await add());
  ids.set(key, id);
  return id;
}

/**
 * Loads a household, and gives the id of each `ref`. Past its own size, copies go under "Unit 2", "Unit 3" and so on,
 * up to `total` items.
 */
export async function loadHousehold(
  to: Destination,
  { currency, locations = [], tags = [], items }: Household,
  total = items.length,
): Promise<Record<string, string>> {
  const tagIds = new Map(to.tags.map(({ name, id }) => [name, id]));
  const placeIds = new Map(to.places.map(({ name, id }) => [name, id]));
  const itemIds = new Map<string, string>();
  const refs: Record<string, string> = {};

  const tag = (name: string, parent?: string): Promise<string> =>
    remembered(tagIds, name, async () => to.addTag(name, parent && (await tag(parent))));

  const place = (path: string): Promise<string> =>
    remembered(placeIds, path, async () => {
      const cut = path.lastIndexOf("/");
      return to.addPlace(path.slice(cut + 1), cut < 0 ? undefined : await place(path.slice(0, cut)));
    });

  async function parentOf({ inside, location }: HouseholdItem, copy: number): Promise<string | undefined> {
    if (!inside) return location && place(copy > 1 ? `Unit ${copy}/${location}` : location);
    const container = items.find(({ ref }) => ref === inside);
    if (!container) throw new Error(`The household has no item with the ref "${inside}".`);
    return item(container, copy);
  }

  const item = (entry: HouseholdItem, copy: number): Promise<string> =>
    remembered(itemIds, `${copy}:${entry.ref}`, async () => {
      const { ref, location, inside, tags = [], fields = {}, maintenance = [], ...details } = entry;
      if (copy > 1 && details.serialNumber) details.serialNumber += `-${copy}`;
      const body = {
        quantity: 1,
        ...details,
        parentId: await parentOf(entry, copy),
        tagIds: [] as string[],
        fields: Object.entries(fields).map(customField),
      };
      for (const name of tags) body.tagIds.push(await tag(name));
      const id = await to.addItem(
        body,
        maintenance.map((job) => ({ ...job, cost: String(job.cost ?? 0) })),
      );
      if (copy === 1) refs[ref] = id;
      return id;
    });

  if (currency) await to.setCurrency(currency);
  for (const { name, parent } of tags) await tag(name, parent);
  for (const path of locations) await place(path);
  for (let copy = 1; itemIds.size < total && items.length > 0; copy++) {
    for (const entry of items) if (itemIds.size < total) await item(entry, copy);
  }
  return refs;
}
