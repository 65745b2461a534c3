// The program that a plug-in's process runs.
import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import { inspect } from "node:util";
import { Worker } from "node:worker_threads";
import { Failure } from "../../base/failure.ts";
import type { Reply } from "../../mcp/tool.ts";
import type { CallJob, FromRunner, LoadJob, LoadResult, Outcome, ToRunner } from "../messages.ts";
import { toReply } from "../reply.ts";
import { Call } from "./call.ts";
import { type Definition, define } from "./definition.ts";
import { Modules } from "./modules.ts";

/** The server must never be sent more than it can hold. */
const MAX_MESSAGE_MEGABYTES = 20;

/** Ends this process once the server has gone. It runs on a thread, since the plug-in may be stuck in a loop. */
const WATCHDOG = `setInterval(() => process.ppid === ${process.ppid} || process.kill(-process.pid, "SIGKILL"), 1000)`;

const post = (process.send as NonNullable<typeof process.send>).bind(process);
// Some libraries take `process.send` for a process manager such as PM2, and would send the server their own messages.
process.send = undefined;

let modules: Modules | undefined;
let definition: Definition;
let call: Call | undefined;

function send(message: FromRunner): void {
  const json = JSON.stringify(message);
  if (json.length > MAX_MESSAGE_MEGABYTES * 2 ** 20)
    throw new Error(`It sends over ${MAX_MESSAGE_MEGABYTES} MB, which is the limit.`);
  post(json);
}

async function load({ path, sources }: LoadJob): Promise<LoadResult> {
  modules = new Modules(sources, (read, stamp) => send({ kind: "reads", path: read, stamp }));
  definition = await define((await modules.import(path)).default);
  return { ...definition.metadata, sources: modules.sources };
}

async function run({ args }: CallJob): Promise<Reply> {
  call = new Call(send);
  try {
    return toReply(await definition.run(args, call.context));
  } finally {
    await call.end();
  }
}

/** The error, and the line of the plug-in's own files that it came from. */
function describe(error: unknown): string {
  if (!(error instanceof Error)) return `It threw ${inspect(error)}`;
  const own = new Map(Object.keys(modules?.sources ?? {}).map((path) => [pathToFileURL(path).href, basename(path)]));
  const frames = [...String(error.stack).matchAll(/(file:\S+?):(\d+)(?::\d+\)?)?$/gm)];
  const [, url = "", line] = frames.find(([, url = ""]) => own.has(url)) ?? [];
  return `${error.name === "Error" ? "" : `${error.name}: `}${error.message}${line ? ` (${own.get(url)}:${line})` : ""}`;
}

async function work(job: LoadJob | CallJob): Promise<void> {
  try {
    send({ kind: "done", outcome: { value: await (job.kind === "load" ? load(job) : run(job)) } });
  } catch (error) {
    const outcome: Outcome = error instanceof Failure ? { failure: error.message } : { fault: describe(error) };
    send({ kind: "done", outcome });
  }
}

process.on("message", (message: ToRunner) => {
  if (message.kind === "answer") call?.answer(message.id, message.outcome);
  else if (message.kind === "cancel") call?.cancelled.abort(new Failure("The call was cancelled."));
  else void work(message);
});
process.on("uncaughtException", (error) => send({ kind: "crash", fault: describe(error) }));
// Windows ends a process together with its parent.
if (process.platform !== "win32") new Worker(WATCHDOG, { eval: true, execArgv: [] }).unref();
