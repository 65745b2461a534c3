import type { ContentBlock } from "@modelcontextprotocol/server";
import type { Task } from "../base/task.ts";
import type { Schema } from "./schema.ts";

/** Everything but `read` is a write. `destructive` may replace or remove data; `admin` also needs `ALLOW_ADMIN=Y`. */
export type Risk = "read" | "write" | "destructive" | "admin";

export interface Permissions {
  write: boolean;
  admin: boolean;
  /** Signed in, but not known to the server's owner: gets the built-in tools and resources, and no others. */
  guest?: boolean;
}

export type Reply = string | ContentBlock[];

/** What can be said of a tool without loading its handler. */
export interface ToolListing {
  name: string;
  /** The name under which `TOOLSETS` lists it. */
  group: string;
  /** The catalogue puts `[write]` before a write's description. */
  description: string;
  risk: Risk;
  /** It changes nothing without `confirm`, so a read-only connection may use the rest of it. */
  writesOnConfirm?: boolean;
  /** In `tools/list` by default. Any enabled tool can be called by name. */
  listed?: boolean;
  /** The page that a chat may show with its reply: `src/views/<view>.page.ts`. */
  view?: string;
  /** Serves a view. It is always listed, and marked for hosts to keep from the model. That is no access control. */
  appOnly?: boolean;
  /** Reaches hosts other than the owner's Homebox. */
  openWorld?: boolean;
  input: Schema;
}

export interface Tool<Context> extends ToolListing {
  /** Gets arguments already coerced to `input`. Throws a `Failure` to fail the call. */
  run(args: Record<string, unknown>, context: Context & Task): Promise<Reply>;
}

/** The group of tools_search, tools_read and tools_write, through which a client reaches the unlisted tools. */
export const GATEWAY_GROUP = "tools";

export interface Resource<Context> {
  uri: string;
  name: string;
  description: string;
  mimeType: string;
  /** Hidden from guests. */
  hostOnly?: boolean;
  read(context: Context & Task): Promise<string>;
}

export interface Prompt {
  name: string;
  description: string;
  arguments?: { name: string; description: string; required?: boolean }[];
  text(args: Record<string, string | undefined>): string;
}

/** Short-lived addresses with an unguessable token, for what a tool result cannot carry. */
export interface Links {
  /** The caller came over HTTP, so a path on this machine is of no use to them. */
  readonly remote: boolean;
  /** Serves the returned address, and paths below it, until `close` is called or the time is up. */
  open(
    serve: (request: Request, close: () => void) => Promise<Response>,
    lifetimeMs: number,
    options?: LinkOptions,
  ): Promise<string>;
}

export interface LinkOptions {
  /** The link also ends when no request has come for this long. */
  idleMs?: number;
  /** Over stdio, serves it on the home network unless the settings name an address. */
  phone?: boolean;
}
