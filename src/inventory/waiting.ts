import { Failure } from "../base/failure.ts";
import type { Task } from "../base/task.ts";
import { atMost } from "../base/waiting.ts";

/** Inside the minute after which clients give up on a call. */
const MAX_WAIT_MS = 40_000;
const PACE_KNOWN_AFTER_MS = 2000;
const STEP_MS = 50;

/** A question was refused only because what it needs takes too long to read. */
export class StillReading extends Failure {}

type Limited = Task & { deadline: number };

/** The waits of a task that comes from here share one time limit. */
export function withDeadline(task: Task | Limited): Limited {
  if ("deadline" in task) return task;
  return { signal: task.signal, progress: task.progress.bind(task), deadline: performance.now() + MAX_WAIT_MS };
}

export interface Wait {
  activity: string;
  /** How many things the question still lacks. */
  left(): number;
  /** Why there is no answer, and what to do. */
  refusal(left: number): string;
}

/** Waits, with progress, until nothing is left or the work ends. Refuses once it is plain that this takes too long. */
export async function waitFor(work: Promise<unknown>, task: Task, { activity, left, refusal }: Wait): Promise<void> {
  const { deadline } = withDeadline(task);
  const total = left();
  // The pace counts from the first step forward, since an export shows no progress until it is all there.
  let first: { at: number; left: number } | undefined;
  while (!(await atMost(STEP_MS, work))) {
    task.signal.throwIfAborted();
    const now = { at: performance.now(), left: left() };
    if (now.left === 0) return;
    if (now.left < total) first ??= now;
    const isPaceKnown = first && now.at - first.at > PACE_KNOWN_AFTER_MS;
    const msEach = first && isPaceKnown ? (now.at - first.at) / Math.max(1, first.left - now.left) : 0;
    if (now.at + msEach * now.left > deadline) throw new StillReading(refusal(now.left));
    task.progress(Math.max(0, total - now.left), total, activity);
  }
  await work;
}
