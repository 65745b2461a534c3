import { atMost } from "../base/waiting.ts";

/** Silence is counted in short steps, so that a stall of our own process counts as one step and no more. */
const STEP_MS = 100;
const PING_AFTER_MS = 700;
const MAX_SILENCE_MS = 2200;

/** Tells a Homebox that is frozen from one that is busy with a long request: the busy one still answers a ping. */
export class Liveness {
  readonly #ping: () => Promise<unknown>;
  readonly #failure: () => Error;
  #answers = 0;
  #fastestMs: number | undefined;
  #isPinging = false;
  #isSilent = false;

  constructor(ping: () => Promise<unknown>, failure: () => Error) {
    this.#ping = ping;
    this.#failure = failure;
  }

  noteAnswer(tookMs: number): void {
    this.#answers++;
    this.#fastestMs = Math.min(tookMs, this.#fastestMs ?? tookMs);
    this.#isSilent = false;
  }

  /** Waits for the work as long as Homebox shows signs of life, and throws when it shows none. The work goes on. */
  async watch<Result>(work: Promise<Result>): Promise<Result> {
    let answers = this.#answers;
    let silentMs = 0;
    if (this.#isSilent) this.#sendPing();
    while (!(await atMost(STEP_MS, work))) {
      silentMs = answers === this.#answers ? silentMs + STEP_MS : 0;
      answers = this.#answers;
      if (silentMs >= PING_AFTER_MS) this.#sendPing();
      // Over a slow link, even a ping takes long.
      if (silentMs >= MAX_SILENCE_MS + 2 * (this.#fastestMs ?? 0)) this.#isSilent = true;
      if (this.#isSilent) throw this.#failure();
    }
    return work;
  }

  #sendPing(): void {
    if (this.#isPinging) return;
    this.#isPinging = true;
    void Promise.allSettled([this.#ping()]).then(() => {
      this.#isPinging = false;
    });
  }
}
