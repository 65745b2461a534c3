/** What long work needs from whoever asked for it. */
export interface Task {
  signal: AbortSignal;
  /** Cheap to call for every step: the receiver throttles the reports. */
  progress(done: number, total: number, activity: string): void;
}

/** For work that nobody is watching. */
export const background: Task = { signal: new AbortController().signal, progress: () => {} };
