import type { HomeboxTool } from "../context.ts";

export const writingTools: HomeboxTool[] = [];
