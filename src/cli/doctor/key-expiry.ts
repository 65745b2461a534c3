import type { APIKeyOut } from "../../../generated/types.ts";
import { daysBetween, localDay } from "../../base/dates.ts";
import { quote } from "../../base/text.ts";
import type { Connection } from "../../homebox/connection.ts";
import { Homebox } from "../../homebox/homebox.ts";
import { type Finding, warn } from "./finding.ts";

const WARN_WITHIN_DAYS = 14;

/** Warns of a key that works but is about to expire. Otherwise it has nothing to say. */
export async function* checkKeyExpiry(connection: Connection): AsyncGenerator<Finding> {
  const key = await keyInUse(connection);
  if (!key?.expiresAt) return;
  const lastDay = localDay(key.expiresAt);
  if (daysBetween(localDay(), lastDay) > WARN_WITHIN_DAYS) return;
  const advice = "Make one with a later date in Homebox under Profile, and set HOMEBOX_API_KEY.";
  yield { subject: "Key expiry", ...warn(`The key ${quote(key.name)} expires on ${lastDay}.\n${advice}`) };
}

/** The list does not say which key asked for it, but Homebox has just stamped that one as used. */
async function keyInUse(connection: Connection): Promise<APIKeyOut | undefined> {
  const { api } = new Homebox({ ...connection, collection: undefined }, { write: false, admin: false });
  const keys = await api.getUsersSelfApiKeys().catch(() => []);
  const usedAt = ({ lastUsedAt }: APIKeyOut): number => (lastUsedAt ? Date.parse(lastUsedAt) : 0);
  return keys.toSorted((a, b) => usedAt(b) - usedAt(a))[0];
}
