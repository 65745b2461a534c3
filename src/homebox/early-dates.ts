import type { ApiRequest, Client } from "../../generated/client.ts";
import { entityFields } from "../../generated/fields.ts";
import { addDays, isDay } from "../base/dates.ts";
import { errorKindOf, HomeboxError } from "./errors.ts";

/** The keys of entities and maintenance entries that hold a day with no time. */
export const DAY_KEYS = [
  ...Object.keys(entityFields).filter((key) => /(Date|Expires)$/.test(key)),
  "scheduledDate",
  "completedDate",
];

const WEST_OF_UTC = /-\d\d:\d\d$/;
const SUB_MICROSECOND = /\.\d{7}/;

/**
 * Homebox stores a day as midnight UTC. PostgreSQL's driver hands that back in Homebox's own time zone, so west of UTC
 * each date reads a day early, and a PUT of what was read moves it for good. This puts the stored day back into
 * Homebox's replies, so that no other code needs to know.
 */
export class EarlyDates {
  readonly #uncorrected: Client;
  /** The last time stamp that was read. It is in Homebox's zone, which a restart can change. */
  #stamp = "";
  #isPostgres: Promise<boolean> | undefined;

  constructor(uncorrected: Client) {
    this.#uncorrected = uncorrected;
  }

  async areEarly(): Promise<boolean> {
    if (!WEST_OF_UTC.test(this.#stamp)) return false;
    this.#isPostgres ??= this.#askIfPostgres().catch((error: unknown) => {
      this.#isPostgres = undefined;
      throw error;
    });
    return this.#isPostgres;
  }

  /** Changes the reply in place. */
  async correct({ method, operation }: ApiRequest, reply: unknown): Promise<void> {
    if (method === "GET") this.#stamp = stampIn(reply) ?? this.#stamp;
    // A new maintenance entry is echoed, not read back from the database.
    if (operation !== "postEntitiesByIdMaintenance" && (await this.areEarly())) addOneDay(reply);
  }

  /** Homebox does not name its database, but only PostgreSQL turns down a negative LIMIT. */
  async #askIfPostgres(): Promise<boolean> {
    // PostgreSQL keeps microseconds, so a finer time stamp comes from SQLite.
    if (SUB_MICROSECOND.test(this.#stamp)) return false;
    try {
      await this.#uncorrected.getEntities({ q: "homebox-mcp asks which database this is", page: 1, pageSize: -2 });
      return false;
    } catch (error) {
      if (error instanceof HomeboxError && error.status === 500 && errorKindOf(error) === "rejected") return true;
      throw error;
    }
  }
}

/** From a record, a list or a page. */
function stampIn(reply: unknown): string | undefined {
  const rows = (reply as { items?: unknown } | undefined)?.items ?? reply;
  const record = (Array.isArray(rows) ? rows[0] : rows) as { updatedAt?: string } | undefined;
  // A zone's offset on a record that was never stamped, in the year 1, says nothing about today.
  return record?.updatedAt?.startsWith("000") ? undefined : record?.updatedAt;
}

function addOneDay(value: unknown): void {
  if (typeof value !== "object" || value === null) return;
  const record = value as Record<string, unknown>;
  for (const [key, inner] of Object.entries(record)) {
    if (DAY_KEYS.includes(key) && typeof inner === "string" && isDay(inner)) record[key] = addDays(inner, 1);
    else addOneDay(inner);
  }
}
