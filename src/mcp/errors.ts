import type { CallToolResult } from "@modelcontextprotocol/server";
import { codeOf, Failure, messageOf } from "../base/failure.ts";
import { log } from "../base/log.ts";
import { scrubStrictly } from "../base/secrets.ts";
import { clip, oneLine } from "../base/text.ts";

const secrets = new Set<string>();

/** Registers a secret to be redacted from unexpected errors, whose messages could hold anything. */
export function conceal(secret: string): void {
  if (secret) secrets.add(secret);
}

/** What the caller is told about an error. An unexpected one is logged too. */
export function explain(error: unknown): string {
  if (error instanceof Failure) return error.message;
  if (/^(ENOSPC|EDQUOT)$/.test(codeOf(error) ?? ""))
    return "The data folder's disk is full. Free some space, or set HOMEBOX_MCP_DATA_DIR to another.";
  const cause = logUnexpected(error);
  return `Unexpected fault in the server: ${oneLine(cause)}`;
}

export function logUnexpected(error: unknown): string {
  const withoutStack = messageOf(error).replace(/\n\s+at .*/s, "");
  const cause = clip(scrubStrictly(withoutStack, [...secrets]), 500);
  log(`unexpected ${error instanceof Error ? error.name : "error"}: ${cause}`);
  return cause;
}

export function errorResult(error: unknown): CallToolResult {
  return { content: [{ type: "text", text: `Error: ${explain(error)}` }], isError: true };
}
