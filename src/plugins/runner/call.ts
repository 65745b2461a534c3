import { Failure } from "../../base/failure.ts";
import type { Context } from "../api.d.ts";
import type { Outcome, Request, Services } from "../messages.ts";

/** One call of the handler, and its requests to the server. */
export class Call {
  readonly cancelled = new AbortController();
  readonly #send: (request: Request) => void;
  readonly #waiting = new Map<number, (outcome: Outcome) => void>();
  #nextId = 0;
  #onAnswer?: () => void;
  #hasEnded = false;

  constructor(send: (request: Request) => void) {
    this.#send = send;
  }

  get context(): Context {
    const service = <Name extends keyof Services>(name: Name): Services[Name] =>
      ((...args: unknown[]) => this.#ask(name, args)) as Services[Name];
    const call = service("call");
    return {
      inventory: {
        select: service("select"),
        search: service("search"),
        get: service("get"),
        maintenance: service("maintenance"),
        currency: service("currency"),
      },
      changes: {
        add: (items) => call("items_add", { items }),
        edit: (edit) => call("items_edit", edit),
        remove: (removal) => call("items_remove", removal),
        logMaintenance: (entry) => call("maintenance_log", entry),
        undo: (change) => call("changes_undo", { change }),
      },
      call,
      signal: this.cancelled.signal,
    };
  }

  answer(id: number, outcome: Outcome): void {
    this.#waiting.get(id)?.(outcome);
    this.#waiting.delete(id);
    // Wait a turn, so that code which was awaiting this answer can make its next request before `end` counts them.
    setImmediate(() => this.#onAnswer?.());
  }

  /** Waits for requests that the handler did not await, then disables the context: the next caller may be someone else. */
  async end(): Promise<void> {
    while (this.#waiting.size > 0) {
      await new Promise<void>((resolve) => {
        this.#onAnswer = resolve;
      });
    }
    this.#hasEnded = true;
  }

  async #ask(service: keyof Services, args: unknown[]): Promise<unknown> {
    if (this.#hasEnded) throw new Error("The context was used after its call had ended.");
    const id = this.#nextId++;
    this.#send({ kind: "request", id, service, args });
    const outcome = await new Promise<Outcome>((resolve) => this.#waiting.set(id, resolve));
    if ("failure" in outcome) throw new Failure(outcome.failure.split("\n"));
    if ("fault" in outcome) throw new Error(outcome.fault);
    return outcome.value;
  }
}
