import { Failure } from "../base/failure.ts";
import { ensureDataDir } from "../base/folders.ts";
import { log } from "../base/log.ts";
import { nameKey } from "../base/text.ts";
import { atMost } from "../base/waiting.ts";
import type { Workspace } from "../changes/workspace.ts";
import type { Connection } from "../homebox/connection.ts";
import { logUnexpected } from "../mcp/errors.ts";
import type { Permissions } from "../mcp/tool.ts";
import type { Settings } from "./settings.ts";

/** Whose Homebox account a caller uses, and what they may do with it. */
export interface Access {
  /** Callers with the same id, collection and right to write share a workspace. */
  id: string;
  connection: Connection;
  permissions: Permissions;
}

export const OWNER = "owner";
const MAX_OPEN_WORKSPACES = 32;
const WAIT_FOR_OPENING_MS = 500;

interface OpenWorkspace {
  accessId: string;
  workspace: Promise<Workspace>;
  /** The owner's workspace has none, and is never dropped for being idle. */
  idleTimer?: NodeJS.Timeout;
}

/** The open workspaces, least recently used first. Each opens on first use, and is dropped from memory when idle. */
export class Workspaces {
  readonly #settings: Settings;
  readonly #callsSettled: () => Promise<void>;
  readonly #open = new Map<string, OpenWorkspace>();
  readonly #closing = new Set<OpenWorkspace>();
  #closed = false;

  /** `callsSettled` waits for the calls now running, which may still hold a workspace that is being dropped. */
  constructor(settings: Settings, callsSettled: () => Promise<void>) {
    this.#settings = settings;
    this.#callsSettled = callsSettled;
  }

  /** A failure to open is not kept: the next call tries again. */
  get(access: Access): Promise<Workspace> {
    if (this.#closed) return Promise.reject(new Failure("The server is stopping."));
    const key = `${access.id} ${access.permissions.write} ${nameKey(access.connection.collection ?? "")}`;
    const open = this.#open.get(key) ?? this.#start(key, access);
    this.#open.delete(key);
    this.#open.set(key, open);
    open.idleTimer?.refresh();
    return open.workspace;
  }

  /** Closes the workspaces of an access that has ended. */
  drop(accessId: string): void {
    for (const [key, open] of this.#open) if (open.accessId === accessId) void this.#drop(key, open);
  }

  async close(): Promise<void> {
    this.#closed = true;
    const all = [...this.#open.values(), ...this.#closing];
    this.#open.clear();
    this.#closing.clear();
    await Promise.all(all.map(closeForExit));
  }

  #start(key: string, access: Access): OpenWorkspace {
    const open: OpenWorkspace = { accessId: access.id, workspace: this.#openWorkspace(access) };
    const staysWarm = access.id === OWNER && access.connection.collection === this.#settings.connection.collection;
    if (!staysWarm) open.idleTimer = setTimeout(() => this.#drop(key, open), this.#settings.idleMs).unref();
    open.workspace.then(
      () => this.#makeRoom(),
      () => this.#forget(key, open),
    );
    return open;
  }

  async #openWorkspace({ connection, permissions }: Access): Promise<Workspace> {
    const { dataDir, maxBulkItems } = this.#settings;
    const [{ openWorkspace }] = await Promise.all([import("../changes/workspace.ts"), ensureDataDir(dataDir)]);
    return openWorkspace({ connection, dataDir, allow: permissions, maxBulkItems });
  }

  #makeRoom(): void {
    const oldest = [...this.#open].find(([, open]) => open.idleTimer);
    if (oldest && this.#open.size > MAX_OPEN_WORKSPACES) void this.#drop(...oldest);
  }

  #forget(key: string, open: OpenWorkspace): void {
    clearTimeout(open.idleTimer);
    if (this.#open.get(key) === open) this.#open.delete(key);
  }

  async #drop(key: string, open: OpenWorkspace): Promise<void> {
    this.#forget(key, open);
    this.#closing.add(open);
    await this.#callsSettled();
    if (!this.#closing.delete(open)) return;
    await closeOnceOpen(open);
    log("a workspace was dropped from memory");
  }
}

async function closeOnceOpen({ workspace }: OpenWorkspace): Promise<void> {
  const opened = await workspace.catch(() => undefined);
  await opened?.close().catch(logUnexpected);
}

/** One that is still waiting for Homebox has nothing to save, and must not hold up the exit. */
async function closeForExit(open: OpenWorkspace): Promise<void> {
  clearTimeout(open.idleTimer);
  const closing = closeOnceOpen(open);
  if (await atMost(WAIT_FOR_OPENING_MS, open.workspace)) await closing;
}
