import { join } from "node:path";
import { digest, readDisposable, writeWhole } from "../base/store.ts";
import type { Connection } from "../homebox/connection.ts";
import { errorKindOf } from "../homebox/errors.ts";
import { type Allowed, Homebox } from "../homebox/homebox.ts";
import type { Identity } from "../homebox/identity.ts";
import { Inventory } from "../inventory/inventory.ts";
import { Changes } from "./changes.ts";

export interface WorkspaceOptions {
  connection: Connection;
  /** `HOMEBOX_MCP_DATA_DIR`. The workspace keeps to its own folder below it. */
  dataDir: string;
  /** What the connection itself may send, whatever a tool asks. */
  allow: Allowed;
  maxBulkItems: number;
}

/** One person's view of one collection. */
export interface Workspace {
  homebox: Homebox;
  inventory: Inventory;
  changes: Changes;
  /** Holds the cache, journal and exports of this server, user and collection alone. */
  folder: string;
  /** The same for all of a person's collections, and where their inbox is. */
  personFolder: string;
  close(): Promise<void>;
}

export async function openWorkspace(options: WorkspaceOptions): Promise<Workspace> {
  const homebox = new Homebox(options.connection, options.allow);
  const { userId, collection } = await signInOrRecall(homebox, options);
  // Homebox's ids are random, so they tell servers apart, and the journal outlives a change of address.
  const personFolder = join(options.dataDir, "people", digest(userId));
  const folder = collectionFolder(personFolder, collection.id);
  const inventory = await Inventory.open(homebox, folder);
  const changes = new Changes(homebox, inventory, { ...options, folder });
  // Errors are ignored here: the first tool call runs into the same one and reports it.
  void Promise.allSettled([inventory.warmUp(), changes.settle()]);
  const close = async (): Promise<void> => {
    await changes.close();
    await Promise.all([inventory.close(), homebox.drain()]);
    await changes.recorder.close();
  };
  return { homebox, inventory, changes, folder, personFolder, close };
}

export function collectionFolder(personFolder: string, collectionId: string): string {
  return join(personFolder, digest(collectionId));
}

/** Remembers whose credentials these are, so that the right cache can answer when Homebox is down at start-up. */
async function signInOrRecall(homebox: Homebox, { connection, dataDir }: WorkspaceOptions): Promise<Identity> {
  const { credentials, collection = "" } = connection;
  const login = credentials && "apiKey" in credentials ? credentials.apiKey : (credentials?.username ?? "");
  const path = join(dataDir, "logins", `${digest(homebox.url, login, collection)}.json`);
  const remembered = await readDisposable<Identity>(path);
  try {
    const identity = await (remembered ? homebox.liveness.watch(homebox.signIn()) : homebox.signIn());
    // Only a convenience, so a full disk does not stop the start.
    if (JSON.stringify(identity) !== JSON.stringify(remembered))
      await writeWhole(path, JSON.stringify(identity)).catch(() => {});
    return identity;
  } catch (error) {
    if (errorKindOf(error) !== "unreachable" || !remembered?.collection?.id) throw error;
    homebox.assume(remembered);
    return remembered;
  }
}
