import { rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type { Env } from "../base/env.ts";
import { Failure, messageOf } from "../base/failure.ts";
import { log } from "../base/log.ts";
import { isSecretName, scrub, secretValues } from "../base/secrets.ts";
import { digest, readDisposable, writeWhole } from "../base/store.ts";
import { clip } from "../base/text.ts";
import type { Reply } from "../mcp/tool.ts";
import type { Services } from "./messages.ts";
import { PluginFault, type RunnerOptions } from "./runner.ts";
import { stampOf } from "./stamp.ts";
import { PluginVersion } from "./version.ts";

export interface FileOptions {
  env: Env;
  dataDir: string;
  callLimitMs: number;
  /** Aborted when the server stops. */
  closing: AbortSignal;
}

/** How a file is doing, as `/health` and `doctor` show it. */
export interface FileStatus {
  file: string;
  /** The tool that it provides, which after a bad edit is its last good version. */
  tool?: string;
  problem?: string;
  /** Harmless, but worth knowing. */
  note?: string;
}

/** The faults and printing seen while a version ran. It is kept on disk, since `doctor` is another process. */
interface Health {
  format: 1;
  version: string;
  fault?: string;
  /** A call has gone well since the fault. */
  hasRecovered?: boolean;
  prints?: boolean;
}

/** One file of the tools folder, through its edits. */
export class PluginFile {
  readonly path: string;
  /** The last version that loaded. */
  newest?: PluginVersion;
  /** The one being served. It is an older one, or none, if the name of the newest is taken. */
  serving?: PluginVersion;
  readonly #options: FileOptions;
  readonly #healthPath: string;
  /** The file and those that it imports, as they were when last read. */
  #stamps = new Map<string, string>();
  #loading = new AbortController();
  #loadProblem?: string;
  #reported?: string;
  #health?: Health;
  #saved: Promise<unknown> = Promise.resolve();

  constructor(path: string, options: FileOptions) {
    this.path = path;
    this.#options = options;
    this.#healthPath = join(options.dataDir, "plugins", `${digest(path)}.json`);
  }

  async hasChanged(): Promise<boolean> {
    const changes = [...this.#stamps].map(async ([path, stamp]) => (await stampOf(path)) !== stamp);
    return (await Promise.all(changes)).includes(true);
  }

  /** Loads the file as it is at `stamp`, in place of any load under way. */
  async load(stamp: string): Promise<void> {
    this.#loading.abort();
    this.#loading = new AbortController();
    const { signal } = this.#loading;
    const stamps = new Map([[this.path, stamp]]);
    this.#stamps = stamps;
    let version: PluginVersion | undefined;
    let printed: boolean = false;
    const options: RunnerOptions = {
      folder: dirname(this.path),
      env: withoutOurSecrets(this.#options.env),
      onRead: (path, read) => stamps.set(path, read),
      onIdleFault: (fault) => this.#recordFault(version, fault),
      onPrint: (text) => {
        for (const line of this.#clean(text).split("\n")) this.#log(`printed: ${line}`);
        printed = true;
        this.#updateHealth(version, { prints: true });
      },
    };
    try {
      version = await PluginVersion.load(this.path, options, signal);
      const known = this.#health ?? (await readDisposable<Health>(this.#healthPath));
      signal.throwIfAborted();
      this.#health = known?.format === 1 && known.version === version.id ? known : { format: 1, version: version.id };
      this.newest = version;
      this.#loadProblem = undefined;
      if (printed) this.#updateHealth(version, { prints: true });
    } catch (error) {
      if (signal.aborted) return;
      this.#loadProblem = this.#summary(messageOf(error));
    }
  }

  async call(
    version: PluginVersion,
    args: Record<string, unknown>,
    services: Services,
    signal: AbortSignal,
  ): Promise<Reply> {
    const { callLimitMs: limitMs, closing } = this.#options;
    try {
      const reply = await version.call(args, { limitMs, services, signal }, closing);
      if (this.#health?.fault) this.#updateHealth(version, { hasRecovered: true });
      return reply;
    } catch (error) {
      if (!(error instanceof PluginFault)) throw error;
      throw new Failure(`The plug-in ${basename(this.path)} failed: ${this.#recordFault(version, error.message)}`);
    }
  }

  /** Logs why the saved file is not served, once. */
  report(): void {
    const problem = this.#whyNotServed();
    if (problem && problem !== this.#reported) this.#log(`did not load: ${problem}`);
    this.#reported = problem;
  }

  status(quotesFault: boolean): FileStatus {
    const { serving } = this;
    const { fault, hasRecovered, prints } = this.#health ?? {};
    const refused = this.#whyNotServed();
    const failed = quotesFault ? `failed: ${fault}` : "failed.";
    const notes = [
      refused && serving && "Its last good version is still in use.",
      fault && hasRecovered && `An earlier call ${failed}`,
      prints && "It prints, as with console.log. That goes to the server's log.",
    ];
    return {
      file: basename(this.path),
      tool: serving?.metadata.name,
      problem: refused ?? (fault && !hasRecovered ? `Its last call ${failed}` : undefined),
      note: notes.filter(Boolean).join(" ") || undefined,
    };
  }

  async close({ deleted = false } = {}): Promise<void> {
    this.#loading.abort();
    this.#health = undefined;
    await Promise.all([this.serving?.retire(), this.#saved]);
    if (deleted) await rm(this.#healthPath, { force: true }).catch(() => {});
  }

  #whyNotServed(): string | undefined {
    if (this.#loadProblem || this.newest === this.serving) return this.#loadProblem;
    return `There is already a tool named "${this.newest?.metadata.name}".`;
  }

  #recordFault(version: PluginVersion | undefined, message: string): string {
    const fault = this.#summary(message);
    // The message may quote the call's arguments, which stay out of the log.
    this.#log("failed");
    this.#updateHealth(version, { fault, hasRecovered: false });
    return fault;
  }

  #updateHealth(version: PluginVersion | undefined, update: Partial<Health>): void {
    if (!this.#health || this.#health.version !== version?.id) return;
    const before = JSON.stringify(this.#health);
    const after = JSON.stringify(Object.assign(this.#health, update));
    // The file only informs `doctor`, so a failure to write it must not fail the call.
    if (after !== before) this.#saved = this.#saved.then(() => writeWhole(this.#healthPath, after)).catch(() => {});
  }

  #summary(message: string): string {
    return clip(this.#clean(clip(message, 10_000)), 1000);
  }

  #clean(text: string): string {
    return scrub(text, secretValues(this.#options.env));
  }

  #log(message: string): void {
    log(`plug-in ${basename(this.path)} ${message}`);
  }
}

/** A plug-in reaches Homebox through its context, so it has no need of these, and cannot print them by mistake. */
function withoutOurSecrets(env: Env): Env {
  const isOurs = (name: string): boolean =>
    name === "HOMEBOX_HEADERS" || (/^(HOMEBOX|MCP)_/.test(name) && isSecretName(name));
  return Object.fromEntries(Object.entries(env).filter(([name]) => !isOurs(name)));
}
