import { isRecord } from "../../src/base/json.ts";
import { digest } from "../../src/base/store.ts";
import { Call } from "../../src/changes/call.ts";
import { reportText } from "../../src/changes/report.ts";
import type { Reply } from "../../src/mcp/tool.ts";
import type { Context, HomeboxTool } from "../context.ts";
import { applied } from "./submit.ts";

const ALREADY_DONE =
  "This repeats a call that was cut short but went through, so nothing was done twice. Send it once more to do it again.";

/** Runs a write tool, unless the call repeats one that was cut short. It then finishes that one's change. */
export async function runOnce(tool: HomeboxTool, args: Record<string, unknown>, context: Context): Promise<Reply> {
  const { changes } = await context.workspace();
  const call = await Call.open(changes.jobs, digest(tool.name, JSON.stringify(args, withSortedKeys)), context.signal);
  const calling = { ...context, call };
  let reply: Reply | undefined;
  try {
    if (call.repeats?.reply) {
      reply = call.repeats.reply;
      return withNote(reply, ALREADY_DONE);
    }
    reply = call.repeats ? reportText(await applied(call.repeats.plan, calling)) : await tool.run(args, calling);
    return reply;
  } finally {
    call.end(typeof reply === "string" ? reply : undefined);
  }
}

/** Raw tools reply in JSON, which has to stay JSON. */
function withNote(reply: string, note: string): string {
  return reply.startsWith('{"') ? `{"repeated":${JSON.stringify(note)},${reply.slice(1)}` : `${note}\n${reply}`;
}

function withSortedKeys(_key: string, value: unknown): unknown {
  return isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
}
