import type { Intent } from "../journal/intent.ts";
import type { Outcome, Step } from "../steps.ts";
import type { Batch } from "./batch.ts";

export type IntentOf<Kind> = Extract<Intent, { kind: Kind }>;

export interface Handler<Kind extends Step["kind"]> {
  /** Reads afresh, calls `intend` to journal the intent before any write, and writes. */
  apply(step: Extract<Step, { kind: Kind }>, batch: Batch, intend: (intent: IntentOf<Kind>) => void): Promise<Outcome>;
  /** After a failed request or a crash: asks Homebox what happened, and repairs what was left half done. */
  settle(intent: IntentOf<Kind>, batch: Batch, error?: unknown): Promise<Outcome>;
}

export function notApplied({ label }: Intent): Outcome {
  return { status: "failed", label, summary: "Not applied." };
}

/** An undo passes over what has been deleted since. For any other change that is a failure. */
export function noLongerExists({ label, undoes }: Step): Outcome {
  return { status: undoes ? "skipped" : "failed", label, summary: "It is no longer in Homebox." };
}

export function skipped(label: string, summary: string): Outcome {
  return { status: "skipped", label, summary };
}
