import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import { entityFields } from "../../generated/fields.ts";
import { digest, writeWhole } from "../base/store.ts";
import type { Tag, ThingType } from "./contents.ts";
import type { Thing } from "./thing.ts";

/** The cache can always be made again, so one in any other format is simply ignored. */
const FORMAT = digest("3", ...Object.keys(entityFields));
const THINGS_PER_LINE = 500;

export interface Cached {
  /** When Homebox last confirmed it. */
  confirmedAt: number;
  /** When each thing's own record, and so its files, was last read. */
  recordReadAt: [id: string, time: number][];
  tags: Tag[];
  types: ThingType[];
  things: Thing[];
}

/** A header, the things in batches so that neither reading nor writing stalls the server, and a checksum. */
export async function saveCache(path: string, { things, ...header }: Cached): Promise<void> {
  function* lines(): Generator<string> {
    const hash = createHash("sha1").update(FORMAT);
    for (let start = -THINGS_PER_LINE; start < things.length; start += THINGS_PER_LINE) {
      const line = JSON.stringify(start < 0 ? header : things.slice(start, start + THINGS_PER_LINE));
      hash.update(line);
      yield `${line}\n`;
    }
    yield JSON.stringify(hash.digest("hex"));
  }
  await writeWhole(path, lines());
}

export async function loadCache(path: string): Promise<Cached | undefined> {
  const hash = createHash("sha1").update(FORMAT);
  const file = createReadStream(path, { highWaterMark: 1 << 20 });
  let cached: Cached | undefined;
  try {
    for await (const line of createInterface({ input: file })) {
      const part: unknown = JSON.parse(line);
      if (typeof part === "string") return part === hash.digest("hex") ? cached : undefined;
      hash.update(line);
      if (cached) cached.things.push(...(part as Thing[]));
      else cached = { ...(part as Cached), things: [] };
    }
  } catch {
    // Missing or damaged: the mirror starts from nothing.
  } finally {
    file.destroy();
  }
  return undefined;
}
