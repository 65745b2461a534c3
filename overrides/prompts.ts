import type { Prompt } from "../src/mcp/tool.ts";

export const prompts: Prompt[] = [];
