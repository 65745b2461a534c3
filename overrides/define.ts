import { toolDefiner } from "../src/mcp/definition.ts";
import type { Caller } from "./context.ts";

/** Declares the tool that `overrides/<area>/<tool_name>.ts` exports as its default. `make regen` finds the file. */
export const defineTool = toolDefiner<Caller>();
