import type { RequestId } from "@modelcontextprotocol/server";

/** What outlives a request under the 2025 revisions: the means to end the session's open exchanges. */
export interface Session {
  id: string;
  lastUsed: number;
  /** By request id. The stream for notifications is under `null`. */
  open: Map<RequestId | null, () => void>;
}

export interface SessionLimits {
  idleMs: number;
  /** For each owner, so that nobody can push out another's sessions. */
  maxPerOwner: number;
}

const SWEEP_MS = 60_000;

/** Each owner's sessions, least recently used first. */
export class Sessions {
  readonly #byOwner = new Map<string, Map<string, Session>>();
  readonly #limits: SessionLimits;
  readonly #sweeper = setInterval(() => this.#sweep(), SWEEP_MS).unref();

  constructor(limits: SessionLimits) {
    this.#limits = limits;
  }

  start(owner: string): Session {
    const sessions = this.#byOwner.get(owner) ?? new Map<string, Session>();
    this.#byOwner.set(owner, sessions);
    if (sessions.size >= this.#limits.maxPerOwner) this.end(owner, sessionToEvict(sessions));
    const session = { id: crypto.randomUUID(), lastUsed: Date.now(), open: new Map() };
    sessions.set(session.id, session);
    return session;
  }

  resume(owner: string, id: string): Session | undefined {
    const sessions = this.#byOwner.get(owner);
    const session = sessions?.get(id);
    if (!sessions || !session || this.#hasExpired(session)) return undefined;
    session.lastUsed = Date.now();
    sessions.delete(id);
    sessions.set(id, session);
    return session;
  }

  end(owner: string, session: Session): void {
    this.#byOwner.get(owner)?.delete(session.id);
    for (const stop of [...session.open.values()]) stop();
  }

  close(): void {
    clearInterval(this.#sweeper);
    this.#sweep(() => true);
  }

  #hasExpired(session: Session): boolean {
    return session.open.size === 0 && Date.now() - session.lastUsed > this.#limits.idleMs;
  }

  #sweep(shouldEnd = (session: Session): boolean => this.#hasExpired(session)): void {
    for (const [owner, sessions] of this.#byOwner) {
      for (const session of sessions.values()) if (shouldEnd(session)) this.end(owner, session);
      if (sessions.size === 0) this.#byOwner.delete(owner);
    }
  }
}

function sessionToEvict(sessions: Map<string, Session>): Session {
  for (const session of sessions.values()) if (session.open.size === 0) return session;
  return sessions.values().next().value as Session;
}
