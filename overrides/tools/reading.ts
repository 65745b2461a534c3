import type { HomeboxTool } from "../context.ts";

export const readingTools: HomeboxTool[] = [];
