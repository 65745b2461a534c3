import { localTime } from "../base/dates.ts";
import { Failure } from "../base/failure.ts";
import { oneLine } from "../base/text.ts";
import type { Entry, Journal, Listed } from "./journal/journal.ts";
import { restOf, undoneSteps } from "./journal/undone.ts";
import { tally } from "./report.ts";
import type { Outcome, Plan, Step } from "./steps.ts";

/** The steps that would undo what is left of a change, last first. */
export function undoPlan(journal: Journal, listed: Listed): Plan {
  const entry = journal.read(listed);
  if (entry.problem) throw new Failure(`Change ${entry.id} cannot be undone. ${entry.problem}`);
  const steps = remainingUndoSteps(journal, entry);
  const { id: undoes, title, stopOnFailure } = entry;
  const notes = [...entry.unsettled.values()].map(
    ({ label }) =>
      `${label}: Homebox may still apply this, so it cannot be undone yet. changes_list will tell within two minutes.`,
  );
  if (steps.length > 0) return { title: `Undo "${title}"`, steps, notes, undoes, stopOnFailure };
  if (notes.length > 0) throw new Failure(notes);
  if (!hasUndo(entry)) {
    const why = outcomesOf(entry).every(({ status }) => status === "failed") ? " It was not applied." : "";
    throw new Failure(`Change ${entry.id} (${oneLine(title)}) holds nothing that can be undone.${why}`);
  }
  const latest = journal.list().find(({ undoes }) => undoes === entry.id);
  throw new Failure(`Change ${entry.id} is already undone, by ${latest?.id}. Undoing that one makes it again.`);
}

/** The newest change, other than an undo, that has steps left to undo. Steps that an undo skipped do not count. */
export function latestUndoable(journal: Journal): Listed | undefined {
  const all = journal.list();
  const undos = new Set(all.filter(({ undoes }) => undoes).map(({ id }) => id));
  return all.find((listed) => {
    if (listed.undoes) return false;
    // Undoing a later change may have removed the reason for a skip, so only the attempts since then count.
    const laterUndo = all.find(({ undoes = "" }) => undoes > listed.id && !undos.has(undoes));
    const attempts = all
      .filter(({ id, undoes }) => undoes === listed.id && id > (laterUndo?.id ?? ""))
      .flatMap((undoing) => outcomesOf(journal.read(undoing)));
    const leftAlone = new Set(
      attempts.flatMap(({ status, undoes }) => (/skipped|partial/.test(status) ? [undoes] : [])),
    );
    const entry = journal.read(listed);
    return entry.unsettled.size > 0 || remainingUndoSteps(journal, entry).some(({ undoes }) => !leftAlone.has(undoes));
  });
}

export function outcomesOf({ outcomes, unsettled }: Entry): Outcome[] {
  const open = [...unsettled].map(([step, { label }]): [number, Outcome] => [
    step,
    { status: "unknown", label, summary: "Sent, and not yet checked with Homebox." },
  ]);
  return [...outcomes, ...open].sort(([a], [b]) => a - b).map(([, outcome]) => outcome);
}

export function historyLines(journal: Journal, changes: Listed[], all = journal.list()): string[] {
  const tried = new Set(all.map(({ undoes }) => undoes));
  return changes.map((listed) => historyLine(journal, journal.read(listed), tried.has(listed.id)));
}

function historyLine(journal: Journal, entry: Entry, wasUndoTried: boolean): string {
  const outcomes = outcomesOf(entry);
  const [only] = outcomes;
  const what =
    entry.steps === 1 && only?.status === "applied" ? `${only.label}: ${only.summary}` : tally(outcomes, entry.steps);
  const isUndone = wasUndoTried && undoneSteps(journal, entry.id).size > 0;
  const state = [
    entry.end === undefined && outcomes.length < entry.steps && "interrupted, or still running",
    entry.end && `stopped: ${entry.end}`,
    isUndone && (remainingUndoSteps(journal, entry).length > 0 ? "partly undone" : "undone"),
    entry.problem ?? (!hasUndo(entry) && entry.unsettled.size === 0 && "nothing to undo"),
  ];
  return oneLine([`${entry.id} ${localTime(entry.at)} ${entry.title}`, what, ...state].filter(Boolean).join(" | "));
}

function hasUndo({ outcomes }: Entry): boolean {
  return [...outcomes.values()].some(({ undo }) => undo?.length);
}

function remainingUndoSteps(journal: Journal, { id, outcomes }: Entry): Step[] {
  const done = undoneSteps(journal, id);
  return [...outcomes]
    .sort(([a], [b]) => b - a)
    .flatMap(([index, { undo = [] }]) => undo.map((step, part) => ({ ...step, undoes: `${index}.${part}` })))
    .flatMap((step) => restOf(step, done.get(step.undoes)) ?? []);
}
