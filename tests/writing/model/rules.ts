import type { Call } from "./calls.ts";
import { Impossible } from "./dice.ts";
import { ancestorsOf, type Difference, differences, holderOf, inWords, type State } from "./state.ts";

// Each rule compares the state before an action with the state after it, and gives what is wrong, in words.

/** A change in the server's history, as it was seen from outside. */
export interface Change {
  id: string;
  before: State;
  after: State;
  did: Difference[];
  /** What of `did` no undo has put back yet. */
  left: Difference[];
}

const complain = (what: string, wrong: Difference[]) => wrong.map((one) => `${what}: ${inWords(one)}`);
const isIn = (list: Difference[]) => (one: Difference) => list.some((other) => inWords(other) === inWords(one));
const without = (list: Difference[], others: Difference[]) => list.filter((one) => !isIn(others)(one));
const reversed = (one: Difference): Difference => ({ ...one, from: one.to, to: one.from });

/** What a call should do to a state, or undefined if it should be refused. */
export function meant(call: Call, state: State): Difference[] | undefined {
  const wanted = structuredClone(state);
  try {
    call.means(wanted);
  } catch (error) {
    if (error instanceof Impossible) return undefined;
    throw error;
  }
  return differences(state, wanted);
}

/** However a call ends, it changes nothing but what was meant. */
export function nothingElseChanged(allowed: Difference[], before: State, after: State, call?: Call): string[] {
  const changed = differences(before, after).filter(({ key }) => holderOf(key) !== call?.merges?.keep);
  return complain("Nobody asked for", without(changed, allowed));
}

/** A call that reports success has done all of it. */
export function allWasDone(wanted: Difference[], after: State): string[] {
  const undone = wanted.filter(({ key, slot, to }) => (after[key]?.[slot] || undefined) !== to);
  return complain("Not done", undone);
}

/** A confirmation overwrites no value that its preview did not know. */
export function nothingUnseenWasOverwritten(previewedOn: State, before: State, after: State): string[] {
  const since = differences(previewedOn, before);
  const isUnseen = ({ key, slot, to }: Difference) =>
    to !== undefined && since.some((other) => other.key === key && other.slot === slot && other.to !== undefined);
  return complain("Changed since the preview, yet overwritten", differences(before, after).filter(isUnseen));
}

/** After a merge, or any part of one, each value of the two things is still in one of them. */
export function mergeLostNothing({ merges }: Call, before: State, after: State): string[] {
  if (!merges) return [];
  const valuesIn = (state: State) =>
    Object.entries(state)
      .filter(([key]) => holderOf(key) === merges.keep || holderOf(key) === merges.duplicate)
      .flatMap(([key, { parent, quantity, archived, ...values }]) => {
        if (key.includes("/")) return [JSON.stringify(values)];
        return Object.entries(values).flatMap(([slot, value]) => (value === true ? slot : String(value).split(" + ")));
      });
  const kept = valuesIn(after).join("\n");
  return valuesIn(before).flatMap((value) => (kept.includes(value) ? [] : `Lost in the merge: ${value}`));
}

/** An undo may turn back what its change did. A count that has moved on may go back by the same amount. */
export function mayGoBack({ did }: Change, state: State): Difference[] {
  const counts = did.filter(({ slot, from, to }) => slot === "quantity" && from && to);
  const recounts = counts.map(({ key, slot, from, to }) => {
    const now = Number(state[key]?.quantity);
    return { key, slot, from: now, to: now + Number(from) - Number(to) };
  });
  return [...did.map(reversed), ...recounts];
}

/** What an undo has to put back. A link to something that has gone, or a thing in use, it may leave. */
export function dueBack(change: Change, before: State, after: State): Difference[] {
  if (change.left.length === change.did.length && differences(change.after, before).length === 0)
    return change.did.map(reversed);
  const isDue = ({ key, slot, to }: Difference) => {
    if (slot === "parent" || slot.startsWith("tag ") || !change.before[key]) return false;
    if (change.after[key]) return before[key] && (before[key][slot] || undefined) === to;
    const isStillGone = !before[key] && change.left.some((one) => one.key === key && one.slot === "name");
    return isStillGone && (key === holderOf(key) || after[holderOf(key)]);
  };
  return change.left.filter(isDue).map(reversed);
}

export function remainsOf(change: Change, undone: Difference[]): Difference[] {
  return change.left.filter(({ key, slot }) => !undone.some((one) => one.key === key && one.slot === slot));
}

export function noCycles(state: State): string[] {
  return Object.keys(state).flatMap((key) => (ancestorsOf(state, key).includes(key) ? `${key} is inside itself` : []));
}
