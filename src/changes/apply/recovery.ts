import { troubleOf } from "../../homebox/errors.ts";
import type { Outcome } from "../steps.ts";
import { Batch, type Services } from "./batch.ts";
import type { Intent } from "./handler.ts";
import { handlerFor } from "./handlers.ts";

export interface Recovered {
  change: string;
  intent: Intent;
  outcome: Outcome;
}

/** Settles the steps that a crash or an outage left open. Call with the write lock held, before any other write. */
export async function recover(services: Services): Promise<Recovered[]> {
  const { journal } = services;
  const recovered: Recovered[] = [];
  for (const listed of journal.pending().reverse()) {
    const { unsettled } = journal.read(listed);
    const [writer, batch] = [journal.resume(listed), new Batch(services)];
    try {
      for (const [step, intent] of unsettled) {
        const outcome = await handlerFor(intent.kind)
          .settle(intent, batch)
          .catch((error: unknown): Outcome => {
            // A repair that Homebox turns down must not block every later change.
            if (troubleOf(error) !== "rejected" || isThrottled(error)) throw error;
            return {
              status: "unknown",
              label: intent.label,
              summary: `Could not be checked or mended. ${(error as Error).message}`,
            };
          });
        if (outcome.status === "failed" && Date.now() < (intent.mayLandUntil ?? 0)) {
          writer.leaveOpen(step);
          continue;
        }
        writer.settle(step, { ...outcome, undoes: intent.undoes });
        recovered.push({ change: listed.id, intent, outcome });
      }
      writer.pause();
    } finally {
      writer.close();
    }
  }
  return recovered;
}

export function isThrottled(error: unknown): boolean {
  return (error as { status?: number }).status === 429;
}
