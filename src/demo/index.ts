import { addAccount, addToken } from "./accounts.ts";
import { maintenanceForm, replaceForm } from "./forms.ts";
import { type Destination, type Household, loadHousehold, sampleHousehold } from "./household.ts";
import { addEntity, addTag, defaultType, entitiesOf, findLinks, newField } from "./inventory.ts";
import { addSampleFiles } from "./sample-files.ts";
import { serve } from "./server.ts";
import { type Collection, insert, newStore } from "./store.ts";

export type { Household };

export interface StandInOptions {
  /** The sample one by default; `false` leaves the account as Homebox makes it. */
  household?: Household | false;
  /** Gives the sample household pictures, a manual and a receipt. */
  sampleFiles?: boolean;
  /** Repeats the household up to this many items. */
  total?: number;
  webSocket?: boolean;
  /** Before v0.26 there are no entity routes, and after it no box is tipped out. */
  version?: string;
  /** `false` is a server with single sign-on only. */
  localLogin?: boolean;
  /** Homebox's own setting: a request is refused once it is a megabyte larger than this. */
  maxUploadMb?: number;
  database?: "sqlite" | "postgres";
  /** Of Homebox's time zone. West of UTC, on PostgreSQL, dates read a day early. */
  utcOffsetHours?: number;
}

export interface StandIn {
  url: string;
  apiKey: string;
  username: string;
  password: string;
  /** The id of each household item, by its `ref`. */
  refs: Record<string, string>;
  close(): Promise<void>;
}

function straightInto(collection: Collection): Destination {
  let assetId = 0;
  return {
    tags: [...collection.tags.values()],
    places: entitiesOf(collection).map(({ id, details }) => ({ id, name: details.name })),
    async setCurrency(currency) {
      collection.currency = currency.toUpperCase();
    },
    async addTag(name, parentId = "") {
      return addTag(collection, { name, parent: collection.tags.get(parentId) }).id;
    },
    async addPlace(name, parentId = "") {
      const links = { parent: collection.entities.get(parentId), type: defaultType(collection, true) };
      return addEntity(collection, { name, assetId: ++assetId }, links).id;
    },
    async addItem(body, maintenance) {
      const { id, parentId, entityTypeId, tagIds, fields, ...details } = replaceForm.parse(body);
      details.assetId = ++assetId;
      const entity = addEntity(collection, details, findLinks(collection, { parentId, tagIds }));
      entity.fields = fields.map(newField);
      for (const entry of maintenance) {
        insert(collection.maintenance, { ...maintenanceForm.parse(entry), id: crypto.randomUUID(), entity });
      }
      return entity.id;
    },
  };
}

/** Starts an in-memory server that answers as Homebox v0.26.2 does, faults included. tests/contract holds it to that. */
export async function startStandIn(options: StandInOptions = {}): Promise<StandIn> {
  const { household = sampleHousehold, total } = options;
  const { version = "v0.26.2", webSocket = true, localLogin = true, maxUploadMb = 10 } = options;
  const { database = "sqlite", utcOffsetHours = 0 } = options;
  const store = newStore({ database, utcOffsetHours, version, webSocket, localLogin, maxUploadMb });
  const person = { name: "Owner", email: "owner@example.com", password: crypto.randomUUID() };
  const { user, collection } = addAccount(store, person);
  const apiKey = addToken(store, { kind: "key", user, name: "homebox-mcp", expiresAt: null }).secret;
  const refs = household ? await loadHousehold(straightInto(collection), household, total) : {};
  if (options.sampleFiles) addSampleFiles(collection, refs);
  return { ...(await serve(store)), apiKey, username: user.email, password: user.password, refs };
}
