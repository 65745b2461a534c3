import { Console } from "node:console";
import { Failure } from "../../base/failure.ts";
import { logUnexpected } from "../../mcp/errors.ts";
import type { Run } from "../command.ts";
import { startService } from "../serve.ts";

export const run: Run = async ({ args, env, signal }) => {
  if (args.length > 0) throw new Failure("serve takes no arguments: its settings come from the environment.");
  // One unhandled rejection in background work must not end every client's connection.
  process.on("unhandledRejection", logUnexpected);
  // A library that prints would corrupt the protocol on stdout.
  globalThis.console = new Console(process.stderr);
  const service = await startService(env);
  signal.addEventListener("abort", () => service.close());
  await (signal.aborted ? service.close() : service.closed);
  return 0;
};
