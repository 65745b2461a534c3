import { Failure } from "../../base/failure.ts";
import { oneLine } from "../../base/text.ts";
import { scout } from "../../plugins/scout/scout.ts";
import type { Run } from "../command.ts";
import { readSettings } from "../settings.ts";

export const run: Run = async ({ args, env, signal }) => {
  if (args.length > 0) throw new Failure("scout takes no arguments: SCOUT_ROOTS names the folders.");
  const { report, problems } = await scout(env, readSettings(env).dataDir, signal);
  process.stdout.write(`${report}\n`);
  for (const problem of problems) process.stderr.write(`${oneLine(problem)}\n`);
  return problems.length > 0 ? 1 : 0;
};
