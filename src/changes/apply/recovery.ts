import { Failure } from "../../base/failure.ts";
import { errorKindOf, Timeout } from "../../homebox/errors.ts";
import type { Intent } from "../journal/intent.ts";
import { JOURNAL_FORMAT, type Journal } from "../journal/journal.ts";
import type { Outcome } from "../steps.ts";
import { Batch, type Services } from "./batch.ts";
import { abandonedCreates, removeIfUntouched } from "./create.ts";
import { notApplied } from "./handler.ts";
import { handlerFor } from "./handlers.ts";

/** The statuses with which a proxy reports a timeout. 524 is Cloudflare's. */
const GATEWAY_TIMEOUTS = [504, 524];
/** A request whose connection broke, or whose process died, seldom arrives later, and then soon. */
const WATCH_MS = 30_000;

/** A step whose request may yet be carried out. */
export interface OpenStep {
  change: string;
  index: number;
  intent: Intent;
  until: number;
  /** It counts as failed, so it may be tried again. Otherwise its outcome is unknown. */
  isWatched: boolean;
}

/**
 * Settles the steps that a crash or an outage left open, and gives those that have to stay open.
 * Call with the write lock held, before any other write.
 */
export async function recover(services: Services): Promise<OpenStep[]> {
  const { journal } = services;
  const open: OpenStep[] = [];
  for (const listed of journal.pending().reverse()) {
    const { unsettled, watched, format, problem } = journal.read(listed);
    if (format > JOURNAL_FORMAT) throw new Failure(`Change ${listed.id} is unfinished. ${problem}`);
    if (problem) continue;
    const writer = journal.resume(listed);
    const batch = new Batch(services);
    try {
      for (const [step, intent] of [...unsettled, ...watched]) {
        const outcome = await handlerFor(intent.kind)
          .settle(intent, batch)
          .catch((error: unknown): Outcome => {
            // A repair that Homebox turns down must not block every later change.
            if (errorKindOf(error) !== "rejected" || isThrottled(error)) throw error;
            return {
              status: "unknown",
              label: intent.label,
              summary: `Could not be checked or mended. ${(error as Error).message}`,
            };
          });
        const until = intent.mayLandUntil ?? (outcome.status === "failed" ? (intent.sentAt ?? 0) + WATCH_MS : 0);
        if (!mayStillApply({ ...intent, mayLandUntil: until }, outcome)) {
          writer.settle(step, { ...outcome, undoes: intent.undoes });
          continue;
        }
        const isWatched = intent.mayLandUntil === undefined;
        if (isWatched && !watched.has(step)) writer.watch(step, outcome);
        writer.leaveOpen(step);
        open.push({ change: listed.id, index: step, intent, until, isWatched });
      }
      writer.pause();
    } finally {
      writer.close();
    }
  }
  const abandoned = abandonedCreates(services.inventory.mirror.contents.things.values());
  for (const thing of abandoned) await removeIfUntouched(thing, new Batch(services));
  return open;
}

/** Call before trying a watched step again, so that the new attempt's work is not taken for the old one's. */
export function stopWatching({ change, index, intent }: OpenStep, journal: Journal): void {
  const writer = journal.resume(journal.find(change));
  try {
    writer.settle(index, notApplied(intent));
  } finally {
    writer.close();
  }
}

/** Whether Homebox could still apply a request that has had no effect so far. */
export function mayStillApply(intent: Intent, { status }: Outcome): boolean {
  if (Date.now() >= (intent.mayLandUntil ?? 0)) return false;
  if (intent.kind === "request") return intent.reachesEverything === true;
  // A half-made thing has been removed, so its second request has nothing to change.
  return status === "failed" && !(intent.kind === "create" && intent.madeId);
}

/** We, or a proxy, stopped waiting for an answer. */
export function isTimeout(error: unknown): boolean {
  return error instanceof Timeout || GATEWAY_TIMEOUTS.includes((error as { status?: number }).status ?? 0);
}

export function isThrottled(error: unknown): boolean {
  return (error as { status?: number }).status === 429;
}
