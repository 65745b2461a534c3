import { type Api, apiFor, startHomebox } from "../tests/support/homebox.ts";
import { startWithCopiedRows } from "./copied-rows.ts";
import { otherHousehold } from "./household.ts";

export interface Bench {
  size: number;
  env: { HOMEBOX_URL: string; HOMEBOX_API_KEY: string };
  api: Api;
  close(): Promise<void>;
}

/**
 * A Homebox of each size in `SIZES`, holding the untuned household: the stand-in, or a new account at
 * `TEST_HOMEBOX_URL`. Loading a real one is slow, so `LOADED` can name accounts instead, as `key@url` with commas.
 */
export async function* homeboxes(): AsyncGenerator<Bench> {
  for (const account of process.env.LOADED?.split(",") ?? []) {
    const [key = "", url = ""] = account.split("@");
    const api = apiFor(url, `Bearer ${key}`);
    const { total } = await api("GET", "/entities?includeArchived=true&page=1&pageSize=1");
    yield { size: total, env: { HOMEBOX_URL: url, HOMEBOX_API_KEY: key }, api, close: async () => {} };
  }
  for (const size of process.env.LOADED ? [] : (process.env.SIZES ?? "240,2000,20000").split(",").map(Number)) {
    // With the path of that real Homebox's SQLite file, rows are copied in it, which takes seconds.
    const database = process.env.TEST_HOMEBOX_DB;
    const homebox = await (database
      ? startWithCopiedRows(database, size)
      : startHomebox({ household: otherHousehold(size) }));
    yield { ...homebox, size };
    await homebox.close();
  }
}
