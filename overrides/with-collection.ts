import type { Schema } from "../src/mcp/schema.ts";
import type { HomeboxTool } from "./context.ts";

/** Said once, on the first tool of the list, since every description costs tokens in every chat. */
const DESCRIPTION = "Here and everywhere: another of the owner's collections. Usually omit";

/** Lets a tool work in any of the caller's collections. */
export function withCollection(tool: HomeboxTool, { unlisted }: Pick<Schema, "unlisted"> = {}): HomeboxTool {
  const collection: Schema = { type: "string", ...(tool.name === "items_search" && { description: DESCRIPTION }) };
  if (unlisted) collection.unlisted = true;
  const run: HomeboxTool["run"] = async ({ collection: wanted, ...args }, context) => {
    if (!wanted && !args.confirm && !args.change) return tool.run(args, context);
    const { runInCollection } = await import("./shared/collections.ts");
    return runInCollection(wanted as string | undefined, context, (chosen) => tool.run(args, chosen));
  };
  return { ...tool, input: { ...tool.input, properties: { ...tool.input.properties, collection } }, run };
}
