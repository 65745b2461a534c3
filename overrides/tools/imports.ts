import type { HomeboxTool } from "../context.ts";

export const importsTools: HomeboxTool[] = [];
