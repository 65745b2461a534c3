import type { Connection } from "../homebox/connection.ts";

export interface WorkspaceOptions {
  connection: Connection;
  /** `HOMEBOX_MCP_DATA_DIR`. The workspace keeps to its own folder below it. */
  dataDir: string;
  /** What the connection itself may send, whatever a tool asks. */
  allow: { write: boolean; admin: boolean };
  maxBulkItems: number;
}

/** One person's view of one collection. */
export interface Workspace {
  close(): Promise<void>;
}

export async function openWorkspace(_options: WorkspaceOptions): Promise<Workspace> {
  throw new Error("not written yet");
}
