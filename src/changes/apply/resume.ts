import type { Entry } from "../journal/journal.ts";
import type { Outcome, Plan } from "../steps.ts";

const STILL_OPEN = "It was sent before, and Homebox may still apply it. Repeat the call in two minutes to finish it.";

/** By step, what an earlier run of a change has settled for good. The steps with none are still to be done. */
export function earlierOutcomes({ steps }: Plan, { outcomes, unsettled }: Entry): (Outcome | undefined)[] {
  return steps.map(({ kind, label }, index) => {
    if (unsettled.has(index)) return { status: "unknown", label, summary: STILL_OPEN };
    const outcome = outcomes.get(index);
    if (outcome && outcome.status !== "failed") return outcome;
    // A job does not keep a request's body.
    return kind === "request" ? { status: "failed", label, summary: "Not applied. Ask for it again." } : undefined;
  });
}

export function resumedNote({ steps }: Plan, earlier: (Outcome | undefined)[]): string {
  const done = steps.filter((_step, index) => /applied|partial/.test(earlier[index]?.status ?? ""));
  const verb = done.some(({ kind }) => kind === "create") ? "added" : "applied";
  return `This repeats a call that was cut short, so it finishes that job and does nothing twice: ${done.length} of ${steps.length} already ${verb}.`;
}
