import type { HomeboxTool } from "../context.ts";

export const reportsTools: HomeboxTool[] = [];
