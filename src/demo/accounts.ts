import { randomBytes } from "node:crypto";
import type { Call, SignedInCall } from "./call.ts";
import { Refusal } from "./http.ts";
import { isUuid, NIL } from "./input.ts";
import { addPlace, addTag } from "./inventory.ts";
import { newRow, stamp } from "./stamps.ts";
import { byId, type Collection, insert, type Store, type Token, type User } from "./store.ts";

const FIRST_TAGS = ["Appliances", "IOT", "Electronics", "Servers", "General", "Important"];
const FIRST_PLACES = ["Living Room", "Garage", "Kitchen", "Bedroom", "Bathroom", "Office", "Attic", "Basement"];

export function addCollection(store: Store, name: string, owner: User): Collection {
  return insert(store.collections, {
    ...newRow(),
    name,
    currency: "USD",
    owner,
    members: new Set([owner]),
    entities: new Map(),
    types: new Map(),
    tags: new Map(),
    maintenance: new Map(),
    templates: new Map(),
    notifiers: new Map(),
    backups: new Map(),
    listeners: new Set(),
  });
}

/** Adds a user to the collection that invited them, or else to a new one with a few tags and places. */
export function addAccount(
  store: Store,
  person: Pick<User, "name" | "email" | "password">,
  invitedTo?: Collection,
): { user: User; collection: Collection } {
  const user = insert(store.users, { ...person, id: crypto.randomUUID(), defaultGroupId: NIL, settings: {} });
  const collection = invitedTo ?? addCollection(store, `${user.name}'s Home`, user);
  collection.members.add(user);
  user.defaultGroupId = collection.id;
  if (!invitedTo) {
    for (const name of FIRST_TAGS) addTag(collection, { name });
    for (const name of FIRST_PLACES) addPlace(collection, name);
  }
  return { user, collection };
}

export function findUser(store: Store, email: string): User | undefined {
  return [...store.users.values()].find((user) => user.email.toLowerCase() === email.toLowerCase());
}

export function collectionsOf(store: Store, user: User): Collection[] {
  return byId(store.collections.values()).filter(({ members }) => members.has(user));
}

export function newSecret(): string {
  return randomBytes(13).toString("hex").toUpperCase();
}

export function addToken(store: Store, token: Pick<Token, "kind" | "user" | "name" | "expiresAt">): Token {
  const secret = token.kind === "key" ? `hb_${randomBytes(32).toString("base64url")}` : newSecret();
  const added = { ...token, secret, id: crypto.randomUUID(), createdAt: stamp(), lastUsedAt: null };
  store.tokens.set(secret, added);
  return added;
}

export function hasPassed(time: string | null): boolean {
  return time !== null && Date.parse(time) < Date.now();
}

function findToken({ store, headers, query }: Call): Token {
  const offered =
    headers.authorization || headers["sec-websocket-protocol"]?.split(",")[1]?.trim() || query.get("access_token");
  if (!offered) throw new Refusal(401, "authorization header or query is required");
  const token = store.tokens.get(offered.replace(/^Bearer /, ""));
  if (!token || hasPassed(token.expiresAt) || (token.kind === "key" && !headers.authorization)) {
    throw new Refusal(401, "valid authorization token is required");
  }
  token.lastUsedAt = stamp();
  return token;
}

export function signIn(call: Call, attachmentTokenWillDo = false): SignedInCall {
  const token = findToken(call);
  const { user } = token;
  const tenant = String(call.headers["x-tenant"] || call.query.get("tenant") || user.defaultGroupId);
  if (!isUuid(tenant)) throw new Refusal(400, "invalid X-Tenant header format");
  const collection = call.store.collections.get(tenant.toLowerCase());
  if (!collection?.members.has(user)) throw new Refusal(403, "user does not have access to the requested tenant");
  if (token.kind === "attachments" && !attachmentTokenWillDo) throw new Refusal(403, "Forbidden");
  return { ...call, token, user, collection };
}
