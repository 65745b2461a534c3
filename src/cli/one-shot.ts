import { once } from "node:events";
import type { CallToolResult } from "@modelcontextprotocol/server";
import { LocalLinks } from "../mcp/local-links.ts";
import { type App, createApp } from "./app.ts";
import type { Invocation } from "./command.ts";
import { progressBar } from "./progress-bar.ts";

export { parsePairs } from "./pairs.ts";
export { printResult } from "./print.ts";

export type Call = (tool: string, args: Record<string, unknown>) => Promise<CallToolResult>;

/**
 * Lets a command call tools as the owner, with a progress bar, and closes everything afterwards.
 * Calls share one workspace, so one can confirm what another previewed.
 */
export async function withTools<Result>(
  { env, signal }: Pick<Invocation, "env" | "signal">,
  work: (call: Call, app: App) => Promise<Result>,
): Promise<Result> {
  const app = await createApp(env, "once");
  const links = new LocalLinks(app.settings.links);
  const caller = app.caller(app.owner, links);
  try {
    const result = await work(async (tool, args) => {
      const { progress, clear } = progressBar(process.stderr);
      return app.definition.catalogue.call(tool, args, { ...caller, signal, progress }).finally(clear);
    }, app);
    if (links.isOpen && !signal.aborted) {
      process.stderr.write("Waiting until the link is used or expires. Ctrl-C stops.\n");
      await Promise.race([links.finished(), once(signal, "abort")]);
    }
    return result;
  } finally {
    links.close();
    await app.close();
  }
}
