import { setMaxListeners } from "node:events";
import { type FSWatcher, realpathSync, watch } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import pLimit from "p-limit";
import { codeOf } from "../base/failure.ts";
import { log } from "../base/log.ts";
import { logUnexpected } from "../mcp/errors.ts";
import { atMost } from "../mcp/running.ts";
import { type FileOptions, type FileStatus, PluginFile } from "./plugin-file.ts";
import { stampOf } from "./stamp.ts";
import type { PluginVersion } from "./version.ts";

/** Editors leave hidden files about, and `_` marks a file that plug-ins share. */
const PLUGIN = /^(?![._])(?!.*\.d\.ts$).*\.(js|mjs|ts)$/;
const MAX_PLUGINS = 200;
/** Lets an editor finish saving. */
const DEBOUNCE_MS = 30;
/** Network shares, container mounts and files in other folders raise no event. */
const POLL_MS = 400;
/** A file that hangs while loading must not make a client give up on the server. */
const MAX_START_WAIT_MS = 3000;

export interface FolderOptions extends Omit<FileOptions, "closing"> {
  path: string;
  /** The name belongs to a tool that is no plug-in. */
  isReserved(name: string): boolean;
  /** Called with all served plug-ins whenever they change. */
  onChange(plugins: ServedPlugin[]): void;
}

export interface ServedPlugin {
  file: PluginFile;
  version: PluginVersion;
}

/** Keeps the served plug-ins in step with the files in a folder. */
export class PluginFolder {
  readonly #options: FolderOptions;
  readonly #files = new Map<string, PluginFile>();
  readonly #closing = new AbortController();
  readonly #scanQueue = pLimit(1);
  #problem?: string;
  #hasStarted = false;
  #watcher?: FSWatcher;
  #nextScan?: NodeJS.Timeout;
  #poll?: NodeJS.Timeout;

  constructor(options: FolderOptions) {
    this.#options = options;
    setMaxListeners(0, this.#closing.signal);
  }

  /** Loads what is there. With `keepWatching`, a slow file joins later. */
  async start(keepWatching: boolean): Promise<void> {
    const loaded = Promise.all(await this.#scan());
    await (keepWatching ? atMost(MAX_START_WAIT_MS, loaded) : loaded);
    this.#hasStarted = true;
    this.#publish();
    for (const file of this.#sorted()) file.report();
    if (!keepWatching) return;
    this.#poll = setInterval(() => this.#scanSoon(), POLL_MS).unref();
    this.#scanSoon();
  }

  status(quotesFaults = true): FileStatus[] {
    const own = this.#problem ? [{ file: this.#options.path, problem: this.#problem }] : [];
    return [...own, ...this.#sorted().map((file) => file.status(quotesFaults))];
  }

  async close(): Promise<void> {
    this.#closing.abort();
    clearInterval(this.#poll);
    clearTimeout(this.#nextScan);
    this.#watcher?.close();
    await Promise.all([...this.#files.values()].map((file) => file.close()));
  }

  #scanSoon(): void {
    if (this.#scanQueue.pendingCount > 0) return;
    this.#nextScan ??= setTimeout(() => {
      this.#nextScan = undefined;
      this.#watch();
      this.#scanQueue(() => this.#scan()).catch(logUnexpected);
    }, DEBOUNCE_MS);
  }

  /** Events only make it quicker, so a folder that cannot be watched is no problem. */
  #watch(): void {
    try {
      // On Windows, watching a short name such as OWNER~1 can abort the process.
      this.#watcher ??= watch(realpathSync.native(this.#options.path), { persistent: false }, () =>
        this.#scanSoon(),
      ).on("error", () => {});
    } catch {}
  }

  /** Starts loading what has changed, and gives those loads without waiting for them. */
  async #scan(): Promise<Promise<void>[]> {
    const found = await Promise.all(
      (await this.#list()).map(async (name) => {
        const path = join(this.#options.path, name);
        const isStale = (await this.#files.get(path)?.hasChanged()) ?? true;
        return { path, isStale, stamp: isStale ? await stampOf(path) : undefined };
      }),
    );
    if (this.#closing.signal.aborted) return [];
    const present = new Set(found.filter(({ stamp }) => stamp !== "").map(({ path }) => path));
    const gone = [...this.#files.values()].filter(({ path }) => !present.has(path));
    for (const file of gone) {
      this.#files.delete(file.path);
      void file.close({ deleted: true });
    }
    if (gone.length > 0) this.#publish(gone.some(({ serving }) => serving));
    return found.flatMap(({ path, stamp }) => (stamp ? [this.#load(path, stamp)] : []));
  }

  async #list(): Promise<string[]> {
    let names: string[] = [];
    let problem: string | undefined;
    try {
      names = (await readdir(this.#options.path)).filter((name) => PLUGIN.test(name)).sort();
      if (names.length > MAX_PLUGINS) problem = `It has ${names.length} scripts. Only the first ${MAX_PLUGINS} load.`;
    } catch (error) {
      problem = `The folder that HOMEBOX_MCP_TOOLS_DIR names cannot be read (${codeOf(error)}).`;
    }
    if (problem && problem !== this.#problem) log(`plug-ins: ${problem}`);
    this.#problem = problem;
    return names.slice(0, MAX_PLUGINS);
  }

  async #load(path: string, stamp: string): Promise<void> {
    const file = this.#files.get(path) ?? new PluginFile(path, { ...this.#options, closing: this.#closing.signal });
    this.#files.set(path, file);
    await file.load(stamp);
    this.#publish();
    if (this.#hasStarted) file.report();
  }

  /**
   * Chooses the version that each file serves. When two files want one tool name, the file that already has it keeps it,
   * else the first in order gets it. The other file goes on serving its older version, if it has one.
   */
  #publish(hasChanged = false): void {
    if (!this.#hasStarted || this.#closing.signal.aborted) return;
    const files = this.#sorted();
    const chosen = new Map<PluginFile, PluginVersion>();
    const names = new Set<string>();
    const claim = (file: PluginFile, version: PluginVersion | undefined): void => {
      const name = version?.metadata.name ?? "";
      if (!version || chosen.has(file) || names.has(name) || this.#options.isReserved(name)) return;
      names.add(name);
      chosen.set(file, version);
    };
    const keepingTheirName = files.filter((file) => file.newest?.metadata.name === file.serving?.metadata.name);
    for (const file of keepingTheirName) claim(file, file.newest);
    for (const file of files) claim(file, file.newest);
    for (const file of files) claim(file, file.serving);
    const changed = files.filter((file) => file.serving !== chosen.get(file));
    for (const file of changed) {
      void file.serving?.retire();
      file.serving = chosen.get(file);
    }
    if (hasChanged || changed.length > 0) {
      this.#options.onChange(files.flatMap((file) => (file.serving ? [{ file, version: file.serving }] : [])));
    }
  }

  #sorted(): PluginFile[] {
    return [...this.#files.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
  }
}
