import { Failure } from "../../base/failure.ts";
import { atMost } from "../../base/waiting.ts";
import { GATEWAY_GROUP } from "../../mcp/tool.ts";
import type { App } from "../app.ts";
import type { Run } from "../command.ts";
import { withTools } from "../one-shot.ts";
import { parsePairs } from "../pairs.ts";
import { printResult } from "../print.ts";

const MAX_CATCH_UP_MS = 10_000;

export const run: Run = async ({ args: [tool, ...pairs], env, signal }) => {
  if (!tool) throw new Failure("Name a tool: homebox-mcp call <tool> key=value…  `call tools_search` lists them.");
  const args = parsePairs(pairs);
  return withTools({ env, signal }, async (call, app) => {
    if (mayNeedNewTools(tool, app)) await atMost(MAX_CATCH_UP_MS, app.follower.catchUp());
    return printResult(await call(tool, args), tool, app);
  });
};

/** A tool that we already have does not wait for Homebox's description, unless it finds or calls others. */
function mayNeedNewTools(name: string, { definition, owner }: App): boolean {
  const tool = definition.catalogue.all().find((other) => other.name === name);
  return owner.connection.credentials !== undefined && (!tool || tool.group === GATEWAY_GROUP);
}
