export { atMost, nextTurn } from "../base/waiting.ts";

/** A transport that is serving. */
export interface Running {
  /** Resolves when the transport has closed, whoever closed it. */
  closed: Promise<void>;
  /** Gives calls in flight a moment to answer, then cancels them. */
  close(): Promise<void>;
}

/** Clients commonly wait two seconds for a server to leave before they signal it. */
export const GRACE_MS = 1500;
