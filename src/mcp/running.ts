/** A transport that is serving. */
export interface Running {
  /** Resolves when the transport has closed, whoever closed it. */
  closed: Promise<void>;
  /** Gives calls in flight a moment to answer, then cancels them. */
  close(): Promise<void>;
}

/** Clients commonly wait two seconds for a server to leave before they signal it. */
export const GRACE_MS = 1500;

/** Waits for the work, but no longer than `ms`, and says whether it ended. */
export function atMost(ms: number, work: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms, false);
    const done = (): void => {
      clearTimeout(timer);
      resolve(true);
    };
    work.then(done, done);
  });
}

export function nextTurn(): Promise<void> {
  return new Promise((resolve) => setImmediate(resolve));
}
