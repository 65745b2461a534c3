import type { Homebox } from "../homebox/homebox.ts";
import { listAll, listNewest, type Page } from "../homebox/listing.ts";
import type { Contents } from "./contents.ts";

/** A change can be stamped before another and still be committed after it. */
const LATE_COMMIT_MS = 1000;
const PROBE_SIZES = [4, 64, 1024];

/** Keeps the list's columns of either the items or the places current, with as few rows as will do. */
export class ListSync {
  /** Everything stamped at or before this has been seen. Undefined until the first whole list. */
  seenUpTo: number | undefined;
  readonly #homebox: Homebox;
  readonly #contents: Contents;
  readonly #isPlace: boolean;

  constructor(homebox: Homebox, contents: Contents, isPlace: boolean) {
    this.#homebox = homebox;
    this.#contents = contents;
    this.#isPlace = isPlace;
  }

  /**
   * Takes in the rows that changed. Returns a check, to run once the other kind is in too (an item can become
   * a place), of whether that explains all that Homebox showed. A delete or a restored backup does not.
   */
  async catchUp(): Promise<() => boolean> {
    const { seenUpTo } = this;
    if (seenUpTo === undefined) return () => false;
    for (const size of PROBE_SIZES) {
      const moment = this.#contents.moment();
      const askedAt = this.#homebox.now();
      const page = await listNewest(this.#homebox, this.#isPlace, size);
      this.#contents.takeRows(page.rows, moment);
      const oldest = page.rows[size - 1];
      if (oldest && Date.parse(oldest.updatedAt) > seenUpTo) continue;
      this.#advance(page.rows[0] ? Date.parse(page.rows[0].updatedAt) : 0, askedAt);
      return () => this.#agreesWith(page, moment);
    }
    return () => false;
  }

  /** Takes in every row. Returns the step that drops what is gone, to run once the other kind is in too. */
  async listAll(): Promise<() => void> {
    const moment = this.#contents.moment();
    const askedAt = this.#homebox.now();
    let newest = 0;
    const listed = await listAll(this.#homebox, { isLocation: this.#isPlace }, (rows) => {
      this.#contents.takeRows(rows, moment);
      for (const row of rows) newest = Math.max(newest, Date.parse(row.updatedAt));
    });
    return () => {
      const gone = [...this.#contents.things.values()].filter(
        ({ id, isPlace }) => isPlace === this.#isPlace && !listed.has(id) && !this.#contents.writtenSince(id, moment),
      );
      this.#contents.remove(gone.map((thing) => thing.id));
      this.#advance(newest, askedAt);
    };
  }

  #advance(newest: number, askedAt: number): void {
    this.seenUpTo = Math.min(newest, askedAt - LATE_COMMIT_MS);
  }

  #agreesWith({ rows, total }: Page, moment: number): boolean {
    // Stamps are compared as text first, which is cheap; their zones can differ, so the few left are parsed.
    const newest = rows[0]?.updatedAt ?? "";
    let count = 0;
    for (const { id, isPlace, updatedAt } of this.#contents.things.values()) {
      if (isPlace !== this.#isPlace) continue;
      count++;
      const isFromTheFuture = updatedAt > newest && Date.parse(updatedAt) > Date.parse(newest);
      if (isFromTheFuture && !this.#contents.writtenSince(id, moment)) return false;
    }
    return count === total;
  }
}
