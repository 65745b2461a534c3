import { Failure } from "../../base/failure.ts";
import type { Run } from "../command.ts";
import { withTools } from "../one-shot.ts";
import { parsePairs } from "../pairs.ts";
import { printResult } from "../print.ts";

export const run: Run = async ({ args: [tool, ...pairs], env, signal }) => {
  if (!tool) throw new Failure("Name a tool: homebox-mcp call <tool> key=value…  `call tools_search` lists them.");
  const args = parsePairs(pairs);
  return withTools({ env, signal }, async (call, app) => printResult(await call(tool, args), tool, app));
};
