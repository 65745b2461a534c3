import { LRUCache } from "lru-cache";
import { checkSize, MAX_FILE_BYTES } from "../base/bytes.ts";
import { Failure } from "../base/failure.ts";
import { quote } from "../base/text.ts";
import type { NamedFile } from "../media/source.ts";

const MAX_UNFINISHED_BYTES = 2 * MAX_FILE_BYTES;
const MAX_UNFINISHED_FILES = 20;
const MAX_IDLE_MS = 10 * 60_000;
const MAX_REMEMBERED_OUTCOMES = 1000;

export interface Part {
  name: string;
  /** Of the whole file. */
  size: number;
  offset: number;
  bytes: Buffer;
}

interface Unfinished {
  parts: Buffer[];
  received: number;
}

/** Puts together files that come in parts. Any part may come twice, as it does when a reply was lost. */
export class UploadParts<Outcome> {
  readonly #unfinished = new LRUCache<string, Unfinished>({
    max: MAX_UNFINISHED_FILES,
    maxSize: MAX_UNFINISHED_BYTES,
    sizeCalculation: ({ received }) => received || 1,
    ttl: MAX_IDLE_MS,
    ttlAutopurge: true,
  });
  readonly #outcomes = new LRUCache<string, Promise<Outcome>>({ max: MAX_REMEMBERED_OUTCOMES });

  /** Says how much of the file is here. Once that is all, `finish` gets the file, once, and its outcome is given too. */
  async add(
    key: string,
    { name, size, offset, bytes }: Part,
    finish: (file: NamedFile) => Promise<Outcome>,
  ): Promise<{ received: number; outcome?: Outcome }> {
    const known = this.#outcomes.get(key);
    if (known) return { received: size, outcome: await known };

    checkSize(quote(name), size);
    const held = this.#unfinished.get(key) ?? { parts: [], received: 0 };
    if (offset !== held.received) return { received: held.received };
    const received = offset + bytes.length;
    if (received > size || (bytes.length === 0 && size > 0)) {
      throw new Failure(`The parts of ${quote(name)} do not add up to its size.`);
    }
    const parts = [...held.parts, bytes];
    if (received < size) {
      this.#unfinished.set(key, { parts, received });
      return { received };
    }

    this.#unfinished.delete(key);
    const outcome = finish({ name, bytes: Buffer.concat(parts) });
    this.#outcomes.set(key, outcome);
    // A file that failed may be sent again.
    outcome.catch(() => this.#outcomes.delete(key));
    return { received, outcome: await outcome };
  }
}
