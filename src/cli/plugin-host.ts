import type { Caller } from "../../overrides/context.ts";
import type { Env } from "../base/env.ts";
import type { Catalogue } from "../mcp/catalogue.ts";
import type { SignedInRoute } from "../mcp/http/server.ts";
import type { FileStatus } from "../plugins/plugin-file.ts";
import type { Settings } from "./settings.ts";

/** What the plug-in loader is given. */
export interface PluginHost {
  env: Env;
  settings: Settings;
  /** `provide(source, tools)` adds, replaces or removes tools, and tells clients on both transports. */
  catalogue: Catalogue<Caller>;
  /** `once` is a command that runs and exits, so it needs no watcher or timer. */
  mode: "stdio" | "http" | "once";
}

/** What it gives back, once the plug-ins that are already there have loaded. */
export interface Plugins {
  /** How each file of the tools folder is doing. */
  files(): FileStatus[];
  /** Keys to add to `/health`. What a call threw may quote anyone's things, so it is for the owner alone. */
  health(isOwner: boolean): Record<string, unknown>;
  routes: SignedInRoute<Caller>[];
  close(): Promise<void>;
}
