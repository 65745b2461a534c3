import { addDays, localDay } from "../../../src/base/dates.ts";
import { holderOf, type Seen } from "./state.ts";

/** The state has nothing that this action could be done to. */
export class Impossible extends Error {}

/** Seeded choices. They favour what was chosen last, since faults come from two actions on one thing. */
export class Dice {
  seen: Seen;
  /** The thing that was chosen last. */
  focus = "";
  #state: number;
  #count = 1;

  constructor(seed: number) {
    this.#state = Math.imul(seed, 0x9e3779b9);
  }

  below(limit: number): number {
    this.#state = (Math.imul(this.#state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((this.#state / 2 ** 32) * limit);
  }

  chance(percent: number): boolean {
    return this.below(100) < percent;
  }

  oneOf<Choice>(choices: readonly Choice[]): Choice {
    if (choices.length === 0) throw new Impossible();
    return choices[this.below(choices.length)];
  }

  /** Never the same twice, so each value tells which action wrote it. */
  number(): number {
    return ++this.#count;
  }

  /** Too unlike any other to be taken for a typing mistake. */
  word(prefix: string): string {
    const letters = Array.from({ length: 6 }, () => this.oneOf([..."BCDFGHJKLMNPRSTVWZ"]));
    return prefix + letters.join("");
  }

  day(fromToday: number): string {
    return addDays(localDay(), fromToday);
  }

  /** The key of a record of a kind, such as `item|place` or `file`. */
  record(kinds: string, fits: (key: string) => unknown = () => true): string {
    const pattern = new RegExp(`(^|/)(${kinds})[A-Z]+$`);
    const keys = Object.keys(this.seen.state).filter((key) => pattern.test(key) && fits(key));
    const near = keys.filter((key) => holderOf(key) === this.focus);
    return this.oneOf((near.length > 0 && this.chance(70) ? near : keys).sort());
  }

  /** Like `record`, for what an action is about. */
  subject(kinds: string, fits?: (key: string) => unknown): string {
    const key = this.record(kinds, fits);
    this.focus = holderOf(key);
    return key;
  }
}
