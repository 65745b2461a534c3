import type { HomeboxTool } from "../context.ts";

export const filesTools: HomeboxTool[] = [];
