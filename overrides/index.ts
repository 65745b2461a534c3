import { handlers } from "../generated/handlers.ts";
import { type Operation, operations } from "../generated/operations.ts";
import { UnknownReference } from "../src/base/failure.ts";
import type { Amendments } from "../src/mcp/catalogue.ts";
import type { Caller, HomeboxTool } from "./context.ts";
import { lazyTools } from "./lazy-tools.ts";
import { rawReadTools } from "./raw/reads.ts";
import { rawWriteTools } from "./raw/writes.ts";
import { withCollection } from "./with-collection.ts";

// The home lab's tools depend on the settings, so homelab/index.ts chooses among them.
const { homelab: _homelab, gateway, ...areas } = handlers;

// Models lean towards the first tools of a list, and most requests begin with a search.
const handWritten = Object.values(areas)
  .flatMap((area) => lazyTools<Caller>(area))
  .sort((a, b) => Number(b.name === "items_search") - Number(a.name === "items_search"));
const handWrittenNames = new Set(handWritten.map((tool) => tool.name));

/** Every built-in tool. The gateways need no other wrappers, since the tools that they call have them. */
export const tools: HomeboxTool[] = [
  ...[...handWritten, ...rawTools(operations)].map(wrapped),
  // A model may put `collection` beside a gateway's `arguments` instead of among them.
  ...lazyTools<Caller>(gateway).map((tool) => withCollection(tool, { unlisted: true })),
];

/** The tools that a running Homebox's own operations add, and those that it has no endpoint for. */
export function amendmentsFor(added: Operation[], removedIds: string[]): Amendments<Caller> {
  const removed = rawTools(operations.filter(({ id }) => removedIds.includes(id)));
  return {
    added: rawTools(added).map(wrapped),
    hidden: new Map(removed.map(({ name }) => [name, "this version of Homebox does not have its endpoint"])),
  };
}

/** A hand-written tool takes the place of the raw tool with its name. */
function rawTools(rows: readonly Operation[]): HomeboxTool[] {
  return [...rawReadTools(rows), ...rawWriteTools(rows)].filter((tool) => !handWrittenNames.has(tool.name));
}

function wrapped(tool: HomeboxTool): HomeboxTool {
  return withCollection(withRepeatGuard(withRetryAfterRefresh(tool)));
}

/** What was made in Homebox a moment ago may not be in the mirror yet, so a miss is checked with Homebox first. */
function withRetryAfterRefresh(tool: HomeboxTool): HomeboxTool {
  const run: HomeboxTool["run"] = (args, context) =>
    tool.run(args, context).catch(async (error: unknown) => {
      if (!(error instanceof UnknownReference)) throw error;
      const { inventory } = await context.workspace();
      await inventory.mirror.refresh("entity", "tag");
      return tool.run(args, context);
    });
  return { ...tool, run };
}

/** A write that is sent again after a cancel or a timeout finishes its job, and does nothing twice. */
function withRepeatGuard(tool: HomeboxTool): HomeboxTool {
  // A view marks its own retries.
  if (tool.risk === "read" || tool.appOnly) return tool;
  const run: HomeboxTool["run"] = async (args, context) => {
    const { runOnce } = await import("./shared/repeats.ts");
    return runOnce(tool, args, context);
  };
  return { ...tool, run };
}
