import { Failure } from "../../src/base/failure.ts";
import type { Workspace } from "../../src/changes/workspace.ts";
import type { Front } from "../../src/export/pages/print.ts";
import type { Snapshot } from "../../src/inventory/snapshot.ts";
import type { Thing } from "../../src/inventory/thing.ts";
import type { Output } from "../../src/mcp/outputs.ts";
import type { Context } from "../context.ts";

export interface ExportInput {
  workspace: Workspace;
  snapshot: Snapshot;
  /** In order of place. */
  things: Thing[];
  front: Front;
  valueField?: string;
  context: Context;
}

export interface ExportedFile {
  data: Output["data"];
  /** The reply's lines. Asked once the data has been written. */
  describe(): string[];
  /** Called at the end, whether or not the data was written. */
  close?(): Promise<void>;
}

/** Makes one document in one format. */
export type Writer = (input: ExportInput) => Promise<ExportedFile>;

export function itemsAmong(things: Thing[]): Thing[] {
  const items = things.filter((thing) => !thing.isPlace);
  if (items.length > 0) return items;
  throw new Failure("This document lists items, and only places match. For what is in one, use in:PLACE.");
}
