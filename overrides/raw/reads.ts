import type { HomeboxTool } from "../context.ts";

export const rawReadTools: HomeboxTool[] = [];
