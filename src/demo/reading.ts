import { addDays } from "../base/dates.ts";
import { toJson } from "../homebox/json.ts";
import { Reply } from "./http.ts";
import type { Settings } from "./store.ts";

const STAMP = /^(createdAt|updatedAt)$/;
const DAY = /^(purchaseDate|warrantyExpires|soldDate|scheduledDate|completedDate)$/;

/**
 * A JSON reply as Homebox's database would give it: with long numbers bare, stamps in Homebox's zone, and on PostgreSQL
 * each day, stored as midnight UTC, in that zone too. An echo of the request has not been through the database.
 */
export function asRead(reply: Reply, settings: Settings, isEcho: boolean): Reply {
  const { utcOffsetHours } = settings;
  if (!reply.headers["content-type"]?.includes("json") || typeof reply.body !== "string") return reply;
  if (utcOffsetHours === 0 && !reply.body.includes('"numberValue":"')) return reply;
  const read = JSON.parse(reply.body, (key, value) => {
    if (STAMP.test(key) && utcOffsetHours !== 0) return inZone(value, utcOffsetHours);
    return isEcho ? value : readValue(key, value, settings);
  });
  return new Reply(reply.status, reply.headers, toJson(read));
}

export function readValue<Value>(key: string, value: Value, { database, utcOffsetHours }: Settings): Value | string {
  const isEarly = database === "postgres" && utcOffsetHours < 0 && DAY.test(key);
  return isEarly && value ? addDays(String(value), -1) : value;
}

function inZone(stamp: string, hours: number): string {
  const local = new Date(Date.parse(stamp) + hours * 3_600_000).toISOString();
  const zone = `${hours < 0 ? "-" : "+"}${String(Math.abs(hours)).padStart(2, "0")}:00`;
  return local.slice(0, 19) + stamp.slice(19, -1) + zone;
}
