import type { z } from "zod";
import { Failure } from "../base/failure.ts";
import type { Task } from "../base/task.ts";
import type { Reply, Tool, ToolListing } from "./tool.ts";

/** A hand-written tool, as its file declares it. Its name is the file's. */
export interface ToolDefinition<Context, Input extends z.ZodObject = z.ZodObject>
  extends Omit<ToolListing, "name" | "group" | "input"> {
  /** Default: the first word of the name. */
  group?: string;
  input: Input;
  run(args: z.output<Input>, context: Context & Task): Promise<Reply>;
}

/** Gives a `defineTool` whose handlers know their context and the types of their arguments. */
export function toolDefiner<Context>(): <Input extends z.ZodObject>(
  definition: ToolDefinition<Context, Input>,
) => ToolDefinition<Context, Input> {
  return (definition) => definition;
}

export type ToolImport<Context> = () => Promise<{ default: ToolDefinition<Context> }>;

/** A tool that can be listed at once, and whose file is imported when it is first called. */
export function lazyTool<Context>(listing: ToolListing, load: ToolImport<Context>): Tool<Context> {
  return {
    ...listing,
    async run(args, context) {
      const { default: definition } = await load();
      return definition.run(parseArguments(definition.input, args), context);
    },
  };
}

/** The catalogue has already checked what JSON Schema can say. This adds zod's defaults, patterns and refinements. */
function parseArguments(input: z.ZodObject, args: Record<string, unknown>): Record<string, unknown> {
  const result = input.safeParse(args);
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues as [z.core.$ZodIssue];
  const steps = path.map((step) => (typeof step === "number" ? `[${step}]` : `.${String(step)}`));
  throw new Failure(`${steps.join("").slice(1) || "arguments"}: ${message}`);
}
