import { appendFileSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { compactFile } from "../../base/busy-files.ts";
import { assetNumber, formatAssetId } from "../../homebox/ids.ts";
import { lineOf, readLines } from "../journal/lines.ts";

/**
 * Hands out asset IDs that nothing has had before. Homebox's own are the highest plus one, so parallel creates share
 * one, and an old label would open whatever came after a deleted thing. Use with the write lock held.
 */
export class AssetIds {
  readonly #path: string;
  #highest: number;
  #previous: Promise<unknown> | undefined;

  constructor(path: string, inUse: Iterable<string>) {
    this.#path = path;
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    const lines = readLines<{ highest: number }>(path);
    this.#highest = lines.reduce((max, { highest }) => Math.max(max, highest), 0);
    for (const assetId of inUse) this.#highest = Math.max(this.#highest, assetNumber(assetId) ?? 0);
    if (lines.length > 100) compactFile(path, lineOf({ highest: this.#highest }));
  }

  /** The ID for a thing being created, no lower than Homebox's own. Things get theirs in the order of asking. */
  next(created: Promise<{ assetId: string }>): Promise<string> {
    const next = Promise.allSettled([this.#previous, created]).then(async () => {
      const assetId = formatAssetId(Math.max(this.#highest + 1, assetNumber((await created).assetId) ?? 0));
      this.retire(assetId);
      return assetId;
    });
    this.#previous = next.catch(() => {});
    return next;
  }

  /** Makes sure that this ID is never handed out. */
  retire(assetId: string): void {
    this.#highest = Math.max(this.#highest, assetNumber(assetId) ?? 0);
    appendFileSync(this.#path, lineOf({ highest: this.#highest }), { mode: 0o600 });
  }
}
