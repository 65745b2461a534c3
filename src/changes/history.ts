import { Failure } from "../base/failure.ts";
import { oneLine } from "../base/text.ts";
import type { Entry, Journal, Listed } from "./journal/journal.ts";
import { tally } from "./report.ts";
import type { Outcome, Plan, Step } from "./steps.ts";

/** The steps that would undo what is left of a change, last first. */
export function undoPlan(journal: Journal, listed: Listed): Plan {
  const entry = journal.read(listed);
  const steps = stepsLeft(journal, entry);
  const { id: undoes, title, stopOnFailure } = entry;
  if (steps.length > 0) return { title: `Undo "${title}"`, steps, notes: [], undoes, stopOnFailure };
  if (!hasUndo(entry)) throw new Failure(`Change ${entry.id} (${entry.title}) holds nothing that can be undone.`);
  const latest = journal.list().find(({ undoes }) => undoes === entry.id);
  throw new Failure(`Change ${entry.id} is already undone, by ${latest?.id}. Undoing that one makes it again.`);
}

/** The newest change that is no undo itself and has something left to undo, besides what an undo chose to leave alone. */
export function latestUndoable(journal: Journal): Listed | undefined {
  const all = journal.list();
  return all.find((listed) => {
    if (listed.undoes) return false;
    const attempts = all
      .filter(({ undoes }) => undoes === listed.id)
      .flatMap((undoing) => outcomesOf(journal.read(undoing)));
    const leftAlone = new Set(attempts.flatMap(({ status, undoes }) => (status === "skipped" ? [undoes] : [])));
    return stepsLeft(journal, journal.read(listed)).some(({ undoes }) => !leftAlone.has(undoes));
  });
}

export function outcomesOf({ outcomes, unsettled }: Entry): Outcome[] {
  const open = [...unsettled].map(([step, { label }]): [number, Outcome] => [
    step,
    { status: "unknown", label, summary: "Sent, and not yet checked with Homebox." },
  ]);
  return [...outcomes, ...open].sort(([a], [b]) => a - b).map(([, outcome]) => outcome);
}

export function historyLines(journal: Journal, changes: Listed[]): string[] {
  const tried = new Set(journal.list().map(({ undoes }) => undoes));
  return changes.map((listed) => historyLine(journal, journal.read(listed), tried.has(listed.id)));
}

function historyLine(journal: Journal, entry: Entry, wasUndoTried: boolean): string {
  const outcomes = outcomesOf(entry);
  const [only] = outcomes;
  const what =
    entry.steps === 1 && only?.status === "applied" ? `${only.label}: ${only.summary}` : tally(outcomes, entry.steps);
  const isUndone = wasUndoTried && journal.undoneSteps(entry.id).size > 0;
  const state = [
    entry.end === undefined && outcomes.length < entry.steps && "interrupted, or still running",
    entry.end && `stopped: ${entry.end}`,
    isUndone && (stepsLeft(journal, entry).length > 0 ? "partly undone" : "undone"),
    !hasUndo(entry) && "nothing to undo",
  ];
  const time = new Date(entry.at).toLocaleString("sv").slice(0, 16);
  return oneLine([`${entry.id} ${time} ${entry.title}`, what, ...state].filter(Boolean).join(" | "));
}

function hasUndo({ outcomes }: Entry): boolean {
  return [...outcomes.values()].some(({ undo }) => undo?.length);
}

function stepsLeft(journal: Journal, { id, outcomes }: Entry): Step[] {
  const done = journal.undoneSteps(id);
  return [...outcomes]
    .sort(([a], [b]) => b - a)
    .flatMap(([index, { undo = [] }]) => undo.map((step, part) => ({ ...step, undoes: `${index}.${part}` })))
    .filter(({ undoes }) => !done.has(undoes));
}
