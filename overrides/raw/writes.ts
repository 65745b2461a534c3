import type { HomeboxTool } from "../context.ts";

export const rawWriteTools: HomeboxTool[] = [];
