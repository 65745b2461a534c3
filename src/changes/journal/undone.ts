import type { Outcome, Step } from "../steps.ts";
import type { Journal, Listed } from "./journal.ts";

/** How far one stored undo step has been carried out. */
export interface Undone {
  isWhole: boolean;
  /** The slots or values that have been put back. */
  keys: string[];
  /** The latest change that worked on it. */
  by: string;
}

/** How far each of a change's undo steps has been carried out. An undo that was itself undone does not count. */
export function undoneSteps(journal: Journal, id: string, all: Listed[] = journal.list()): Map<string, Undone> {
  const done = new Map<string, Undone>();
  const redoneBy = new Map<string, string>();
  for (const undoing of all.filter(({ undoes }) => undoes === id).reverse()) {
    const redone = new Map(
      [...undoneSteps(journal, undoing.id, all)].map(([name, { by }]) => [Number.parseInt(name, 10), by]),
    );
    for (const [index, outcome] of journal.read(undoing).outcomes) {
      const { status, undoes: name } = outcome;
      if (!name || !/applied|partial|unchanged/.test(status)) continue;
      const redo = redone.get(index);
      if (redo) {
        redoneBy.set(name, redo);
        continue;
      }
      // Finishing a step does not make it whole if an earlier part was redone afterwards.
      const isWhole = status !== "partial" && undoing.id > (redoneBy.get(name) ?? "");
      done.set(name, { isWhole, keys: [...(done.get(name)?.keys ?? []), ...keysWritten(outcome)], by: undoing.id });
    }
  }
  return done;
}

/** A stored undo step without what has been put back already. Undefined if nothing of it is left. */
export function restOf(step: Step, undone: Undone | undefined): Step | undefined {
  if (!undone) return step;
  if (undone.isWhole) return undefined;
  const without = <Value>(values: Record<string, Value> = {}): Record<string, Value> =>
    Object.fromEntries(Object.entries(values).filter(([key]) => !undone.keys.includes(key)));
  if (step.kind === "edit")
    return { ...step, edit: { ...step.edit, set: without(step.edit.set) }, expect: without(step.expect) };
  if (step.kind === "change") return { ...step, values: without(step.values), expect: without(step.expect) };
  return step;
}

function keysWritten({ undo: [step] = [] }: Outcome): string[] {
  if (step?.kind === "edit") return Object.keys(step.edit.set ?? {});
  return step?.kind === "change" ? Object.keys(step.values) : [];
}
