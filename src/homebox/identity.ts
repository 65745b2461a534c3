import { type Client, createClient } from "../../generated/client.ts";
import type { Group } from "../../generated/types.ts";
import { didYouMean, nameKey, quote } from "../base/text.ts";
import type { Connection } from "./connection.ts";
import { HomeboxError } from "./errors.ts";
import { baseUrl, Http } from "./http.ts";

export type Collection = Pick<Group, "id" | "name" | "currency">;

const SETTING_ADVICE = "Set HOMEBOX_COLLECTION, or the end of the MCP address, to one of";

/** Who we are signed in as, and where. */
export interface Identity {
  version: string;
  userId: string;
  userName: string;
  collection: Collection;
  otherCollections: Collection[];
}

/** A client that sends no credentials, and tries each request once. */
export function anonymousClient(connection: Connection): Client {
  const http = new Http(connection);
  return createClient((request) => http.send(request, {}, false));
}

export function versionAt(connection: Connection): Promise<string> {
  return checkVersion(anonymousClient(connection), baseUrl(connection.url));
}

/** Before v0.26 the routes were `/items` and `/locations`. A build with no number, such as a nightly, is let through. */
export async function checkVersion(anonymous: Client, url: string): Promise<string> {
  const version: unknown = (await anonymous.getStatus())?.build?.version;
  if (typeof version !== "string") {
    throw new HomeboxError("incompatible", `${url} answers, but it is not a Homebox. Check HOMEBOX_URL.`);
  }
  const minor = /^v?0\.(\d+)\./.exec(version)?.[1];
  if (minor !== undefined && Number(minor) < 26) {
    throw new HomeboxError(
      "incompatible",
      `This Homebox is ${version}, and homebox-mcp needs v0.26 or later, whose API is different. Upgrade Homebox.`,
    );
  }
  return version;
}

export async function identify(signedIn: Client, version: string, wanted: string | undefined): Promise<Identity> {
  const [{ item: user }, groups] = await Promise.all([signedIn.getUsersSelf(), signedIn.getGroupsAll()]);
  const collections = groups.map(({ id, name, currency }) => ({ id, name, currency: currency.toUpperCase() }));
  const collection = chooseCollection(collections, wanted ?? user.defaultGroupId, SETTING_ADVICE);
  const otherCollections = collections.filter((other) => other !== collection);
  return { version, userId: user.id, userName: user.name, collection, otherCollections };
}

/** By name or id. */
export function findCollections(collections: Collection[], wanted: string): Collection[] {
  const key = nameKey(wanted);
  return collections.filter(({ id, name }) => id === key || nameKey(name) === key);
}

/** If there is not exactly one, the error ends in `advice` and the choices. */
export function chooseCollection(collections: Collection[], wanted: string, advice: string): Collection {
  const matches = findCollections(collections, wanted);
  if (matches.length === 1) return matches[0] as Collection;
  const names = collections.map(({ name }) => name);
  const problem =
    matches.length === 0
      ? `You are in no collection ${quote(wanted)}.${didYouMean(wanted, names)}`
      : `Several collections are named ${quote(wanted)}.`;
  const choices = collections.map(({ id, name }) => `${quote(name)} (${id})`).join(", ");
  throw new HomeboxError("refused", `${problem} ${advice}: ${choices}.`);
}
