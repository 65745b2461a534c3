import type { Operation, RawTool } from "../../generated/operations.ts";
import type { Schema } from "../../src/mcp/schema.ts";
import type { HomeboxTool } from "../context.ts";

const confirm: Schema = { type: "string", description: "Token from a preview" };

/** What the write path can do beyond the endpoint itself. */
const MORE_ARGUMENTS: Record<string, Record<string, Schema>> = {
  postEntities: { manufacturer: { type: "string" }, modelNumber: { type: "string" } },
  deleteEntitiesById: {
    moveContentsTo: { type: "string", description: "Where its contents go, instead of one level up" },
  },
};

function writeTool(operation: Operation, tool: RawTool): HomeboxTool {
  const { name, group, description, openWorld, input } = tool;
  const properties = { ...input.properties, ...MORE_ARGUMENTS[operation.id] };
  return {
    name,
    group,
    description: operation.confirm ? `${description} Previews first.` : description,
    risk: operation.risk,
    openWorld,
    // A token alone must be enough, so what else is required is checked by the handler.
    input: operation.confirm ? { type: "object", properties: { ...properties, confirm } } : { ...input, properties },
    run: async (args, context) => (await import("./write.ts")).runWrite(operation, tool, args, context),
  };
}

export function rawWriteTools(operations: readonly Operation[]): HomeboxTool[] {
  return operations.flatMap((operation) =>
    operation.tool && operation.risk !== "read" ? [writeTool(operation, operation.tool)] : [],
  );
}
