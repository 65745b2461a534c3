import type { Task } from "../base/task.ts";

const INTERVAL_MS = 200;

/** Passes on a few reports a second. */
export function throttled(report: Task["progress"]): Task["progress"] {
  let next = 0;
  return (done, total, activity) => {
    const now = performance.now();
    if (now < next) return;
    next = now + INTERVAL_MS;
    report(done, total, activity);
  };
}

/** The protocol wants progress to rise with every report, while each stage of a call counts from zero. */
export function rising(report: Task["progress"]): Task["progress"] {
  let earlierStages = 0;
  let last = { done: -1, total: 0 };
  return (done, total, activity) => {
    if (done === last.done && total === last.total) return;
    if (done <= last.done) earlierStages += Math.max(last.total, last.done) + (done === 0 ? 1 : 0);
    last = { done, total };
    report(earlierStages + done, earlierStages + total, activity);
  };
}
