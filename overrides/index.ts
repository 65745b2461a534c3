import { handlers } from "../generated/handlers.ts";
import { UnknownReference } from "../src/base/failure.ts";
import type { Caller, HomeboxTool } from "./context.ts";
import { lazyTools } from "./lazy-tools.ts";
import { rawReadTools } from "./raw/reads.ts";
import { rawWriteTools } from "./raw/writes.ts";

// The home lab's tools depend on the settings, so homelab/index.ts chooses among them.
const { homelab: _homelab, ...areas } = handlers;
const handWritten = Object.values(areas).flatMap((area) => lazyTools<Caller>(area));
const taken = new Set(handWritten.map((tool) => tool.name));

/** Every built-in Homebox tool. A hand-written tool takes the place of the raw tool with its name. */
export const tools: HomeboxTool[] = [
  ...handWritten,
  ...[...rawReadTools, ...rawWriteTools].filter((tool) => !taken.has(tool.name)),
]
  .map(lookingTwice)
  .map(writingOnce);

/** What was made in Homebox a moment ago may not be in the mirror yet, so a miss is checked with Homebox first. */
function lookingTwice(tool: HomeboxTool): HomeboxTool {
  const run: HomeboxTool["run"] = (args, context) =>
    tool.run(args, context).catch(async (error: unknown) => {
      if (!(error instanceof UnknownReference)) throw error;
      await (await context.workspace()).inventory.mirror.refresh("entity", "tag");
      return tool.run(args, context);
    });
  return { ...tool, run };
}

/** A write that is sent again after a cancel or a timeout finishes its job, and does nothing twice. */
function writingOnce(tool: HomeboxTool): HomeboxTool {
  if (tool.risk === "read") return tool;
  return { ...tool, run: async (args, context) => (await import("./shared/repeats.ts")).runOnce(tool, args, context) };
}
