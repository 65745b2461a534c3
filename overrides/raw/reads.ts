import type { Operation, RawTool } from "../../generated/operations.ts";
import type { HomeboxTool } from "../context.ts";

function readTool(operation: Operation, tool: RawTool): HomeboxTool {
  const { name, group, description, openWorld, input } = tool;
  return {
    name,
    group,
    description,
    risk: "read",
    openWorld,
    input,
    run: async (args, context) => (await import("./read.ts")).runRead(operation, args, context),
  };
}

export function rawReadTools(operations: readonly Operation[]): HomeboxTool[] {
  return operations.flatMap((operation) =>
    operation.tool && operation.risk === "read" ? [readTool(operation, operation.tool)] : [],
  );
}
