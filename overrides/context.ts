import type { Env } from "../src/base/env.ts";
import type { Task } from "../src/base/task.ts";
import type { Workspace } from "../src/changes/workspace.ts";
import type { Identity } from "../src/homebox/identity.ts";
import type { Catalogue } from "../src/mcp/catalogue.ts";
import type { Links, Permissions, Resource, Tool } from "../src/mcp/tool.ts";

/** A caller's secret calendar addresses, one for each of their collections. */
export interface CalendarFeeds {
  /** Gives a new address, which takes the place of the last. */
  issue(identity: Identity): Promise<string>;
  has(identity: Identity): Promise<boolean>;
  revoke(identity: Identity): Promise<void>;
}

/** What a handler knows about its caller. */
export interface Caller {
  permissions: Permissions;
  links: Links;
  /** Only over HTTP, since a calendar needs an address that lasts. */
  calendarFeeds?: CalendarFeeds;
  /** Every tool, for those that find or call others. */
  catalogue: Catalogue<Caller>;
  /** The server's settings, for capabilities that have their own. */
  env: Env;
  /** The caller's own Homebox connection, mirror and journal. Loaded and signed in on first use. */
  workspace(): Promise<Workspace>;
  /** The same caller in another of their collections, given by its id. */
  inCollection(id: string): Caller;
}

export type Context = Caller & Task;
export type HomeboxTool = Tool<Caller>;
export type HomeboxResource = Resource<Caller>;
