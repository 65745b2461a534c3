import { mkdir } from "node:fs/promises";
import { codeOf, Failure } from "../base/failure.ts";
import { nameKey } from "../base/text.ts";
import type { Workspace } from "../changes/workspace.ts";
import type { Connection } from "../homebox/connection.ts";
import { logUnexpected } from "../mcp/errors.ts";
import { atMost } from "../mcp/running.ts";
import type { Permissions } from "../mcp/tool.ts";
import type { Settings } from "./settings.ts";

/** Whose Homebox account a caller uses, and what they may do with it. */
export interface Access {
  /** The same for callers who may share a workspace. */
  id: string;
  connection: Connection;
  permissions: Permissions;
}

const WAIT_FOR_OPENING_MS = 500;

/** The open workspaces. Each is opened on first use; a failure to open is not kept, so the next call tries again. */
export class Workspaces {
  readonly #settings: Settings;
  readonly #open = new Map<string, Promise<Workspace>>();
  #closed = false;

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  get(access: Access): Promise<Workspace> {
    if (this.#closed) return Promise.reject(new Failure("The server is stopping."));
    const key = `${access.id} ${nameKey(access.connection.collection ?? "")}`;
    let workspace = this.#open.get(key);
    if (!workspace) {
      workspace = this.#start(access);
      this.#open.set(key, workspace);
      workspace.catch(() => this.#open.delete(key));
    }
    return workspace;
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all([...this.#open.values()].map(closeWorkspace));
  }

  async #start({ connection, permissions }: Access): Promise<Workspace> {
    const { dataDir, maxBulkItems } = this.#settings;
    const [{ openWorkspace }] = await Promise.all([import("../changes/workspace.ts"), ensureDataDir(dataDir)]);
    return openWorkspace({ connection, dataDir, allow: permissions, maxBulkItems });
  }
}

export async function ensureDataDir(dataDir: string): Promise<void> {
  try {
    await mkdir(dataDir, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new Failure(`The data folder cannot be made (${codeOf(error)}). Set HOMEBOX_MCP_DATA_DIR to a writable one.`);
  }
}

/** One that is still waiting for Homebox has nothing to save, and must not hold up the exit. */
async function closeWorkspace(opening: Promise<Workspace>): Promise<void> {
  let opened = false;
  const closing = opening.then(
    (workspace) => {
      opened = true;
      return workspace.close().catch(logUnexpected);
    },
    () => {},
  );
  await atMost(WAIT_FOR_OPENING_MS, opening);
  if (opened) await closing;
}
