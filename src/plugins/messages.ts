// What the server and a plug-in's process say to each other. A process does one job at a time.
import type { Schema } from "../mcp/schema.ts";
import type { Reply } from "../mcp/tool.ts";
import type { Context, Inventory } from "./api.d.ts";

/** What a handler can ask of the server. */
export type Services = Inventory & Pick<Context, "call">;

/** The JavaScript of a plug-in and of the files that it imports, by path. */
export type Sources = Record<string, string>;

export interface LoadResult {
  name: string;
  description: string;
  readOnly: boolean;
  input: Schema;
  sources: Sources;
}

/** A `failure` is an answer, such as a refused argument. A `fault` means that the plug-in is broken. */
export type Outcome<Value = unknown> = { value: Value } | { failure: string } | { fault: string };

/** What `sources` lacks is read from disk. */
export type LoadJob = { kind: "load"; path: string; sources: Sources };
export type CallJob = { kind: "call"; args: Record<string, unknown> };
export type Job = LoadJob | CallJob;
export type ResultOf<J extends Job> = J extends LoadJob ? LoadResult : Reply;

export type Request = { kind: "request"; id: number; service: keyof Services; args: unknown[] };

export type ToRunner = Job | { kind: "answer"; id: number; outcome: Outcome } | { kind: "cancel" };

export type FromRunner =
  | Request
  | { kind: "done"; outcome: Outcome }
  | { kind: "reads"; path: string; stamp: string }
  | { kind: "crash"; fault: string };
