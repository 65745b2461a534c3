import type { Env } from "../base/env.ts";
import { Failure } from "../base/failure.ts";
import { didYouMean, quote } from "../base/text.ts";
import { explain } from "../mcp/errors.ts";
import { name, version } from "./about.ts";
import { commands } from "./commands/index.ts";
import { loadDotEnv, resolveSecrets } from "./environment.ts";

/** Docker kills a container ten seconds after asking it to stop. */
const STOP_WITHIN_MS = 8000;
const INTERRUPTED = 130;

export async function main(words: string[]): Promise<never> {
  const streams = [process.stdout, process.stderr];
  // A closed pipe, as with `| head`, is not an error.
  for (const stream of streams) stream.on("error", () => {});
  const code = await dispatch(words).catch((error) => {
    process.stderr.write(`Error: ${explain(error)}\n`);
    return 1;
  });
  await Promise.all(streams.map((stream) => new Promise((flushed) => stream.write("", flushed))));
  // Idle connections would otherwise keep the process for seconds.
  process.exit(code);
}

async function dispatch(words: string[]): Promise<number> {
  if (words[0] === "help" || words.includes("--help") || words.includes("-h")) return print(help());
  if (words[0] === "--version" || words[0] === "-v") return print(version);
  const [chosen = "serve", ...args] = words.filter((word) => word !== "--demo");
  const command = Object.hasOwn(commands, chosen) ? commands[chosen] : undefined;
  if (!command) {
    const suggestion = didYouMean(chosen, [...Object.keys(commands), "--demo", "--help", "--version"]);
    throw new Failure(`Unknown command ${quote(chosen)}.${suggestion} See ${name} --help.`);
  }
  loadDotEnv();
  const signal = stopSignal();
  const { run } = await command.load();
  const start = (env: Env): Promise<number> => run({ args, env: resolveSecrets(env), signal });
  return words.includes("--demo") ? (await import("./demo.ts")).withDemo(process.env, start) : start(process.env);
}

/** The first signal asks the command to stop. A second Ctrl-C, or a stop that drags on, ends the process. */
function stopSignal(): AbortSignal {
  const stop = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"]) {
    process.on(signal, () => {
      if (stop.signal.aborted && signal === "SIGINT") process.exit(INTERRUPTED);
      setTimeout(() => process.exit(INTERRUPTED), STOP_WITHIN_MS);
      stop.abort();
    });
  }
  return stop.signal;
}

function print(text: string): number {
  process.stdout.write(`${text}\n`);
  return 0;
}

function help(): string {
  const row = (left: string, right: string): string => `  ${left.padEnd(28)}${right}`;
  return [
    `Usage: ${name} [command] [--demo]`,
    "",
    ...Object.entries(commands).map(([word, { usage = "", summary }]) => row(`${word} ${usage}`, summary)),
    "",
    row("--demo", "Use a built-in sample household instead of Homebox"),
    row("--help, --version", "Print this text, or the version"),
    "",
    `Example: ${name} call items_search q=ladder where=in:Garage --demo`,
    "Settings come from the environment: start with HOMEBOX_URL and HOMEBOX_API_KEY. docs/settings.md has them all.",
  ].join("\n");
}
