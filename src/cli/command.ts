import type { Env } from "../base/env.ts";

/** What a command is started with. */
export interface Invocation {
  /** The words after the command's name, less `--demo`. */
  args: string[];
  /** The environment, with `.env` and secret files read, and under `--demo` the stand-in's address and key. */
  env: Env;
  /** Aborted by Ctrl-C or SIGTERM. */
  signal: AbortSignal;
}

/** Each file in `commands/` exports one as `run`. It gives the exit code, or throws a `Failure` to be printed. */
export type Run = (invocation: Invocation) => Promise<number>;

export interface Command {
  /** What follows the name in the help. */
  usage?: string;
  summary: string;
  load(): Promise<{ run: Run }>;
}
