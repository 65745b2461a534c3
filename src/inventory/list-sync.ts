import type { Homebox } from "../homebox/homebox.ts";
import { listAll, listNewest, type Page } from "../homebox/listing.ts";
import type { Contents } from "./contents.ts";

/** A change can be stamped before another and still be committed after it. */
const LATE_COMMIT_MS = 1000;
/** The first is larger than most news, because after the clocks go back a new edit sorts below some older ones. */
const PROBE_SIZES = [32, 1024];
/** No two time zones are further apart, so after this long new edits sort first again. */
const MAX_ZONE_GAP_MS = 26 * 3_600_000;

/** Keeps the list's columns of either the items or the places current, with as few rows as will do. */
export class ListSync {
  readonly #homebox: Homebox;
  readonly #contents: Contents;
  readonly #isPlace: boolean;
  /** Everything stamped at or before this has been seen. */
  #seenUpTo = 0;

  constructor(homebox: Homebox, contents: Contents, isPlace: boolean) {
    this.#homebox = homebox;
    this.#contents = contents;
    this.#isPlace = isPlace;
  }

  /**
   * Takes in the newest rows. Returns a check, to run once the other kind is in too (an item can become a place),
   * of whether that explains all that Homebox showed. A delete or a restored backup does not.
   */
  async probe(): Promise<() => boolean> {
    for (const size of PROBE_SIZES) {
      const moment = this.#contents.moment();
      const askedAt = this.#homebox.now();
      const page = await listNewest(this.#homebox, this.#isPlace, size);
      this.#contents.takeRows(page.rows, moment);
      const oldest = page.rows[size - 1];
      if (oldest && Date.parse(oldest.updatedAt) > this.#seenUpTo) continue;
      this.#advance(Math.max(0, ...page.rows.map(({ updatedAt }) => Date.parse(updatedAt))), askedAt);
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
    this.#seenUpTo = Math.min(newest, askedAt - LATE_COMMIT_MS);
  }

  /** Whether we hold as many things as Homebox does, and our newest ones are those that it gave as its newest. */
  #agreesWith({ rows, total }: Page, moment: number): boolean {
    const listed = new Set(rows.map(({ id }) => id));
    const last = rows.at(-1)?.updatedAt ?? "";
    const lastAt = Date.parse(last);
    const recently = this.#homebox.now() - MAX_ZONE_GAP_MS;
    let count = 0;
    for (const { id, isPlace, updatedAt } of this.#contents.things.values()) {
      if (isPlace !== this.#isPlace) continue;
      count++;
      if (listed.has(id) || this.#contents.writtenSince(id, moment)) continue;
      const stampedAt = Date.parse(updatedAt);
      // SQLite sorts stamps as local text. If that left out a recent edit, it may be leaving out the next one too.
      if (stampedAt > lastAt && (updatedAt > last || stampedAt > recently)) return false;
    }
    return count === total;
  }
}
