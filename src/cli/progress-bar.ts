import type { Task } from "../base/task.ts";
import { clip } from "../base/text.ts";
import { throttled } from "../mcp/progress.ts";

const QUIET_MS = 300;
const WIDTH = 24;
const ERASE_LINE = "\r\x1b[K";

type Terminal = Pick<NodeJS.WriteStream, "isTTY" | "columns" | "write">;

/** Draws only on a terminal, and only for work that takes a while. */
export function progressBar(terminal: Terminal): { progress: Task["progress"]; clear(): void } {
  const started = performance.now();
  let drawn = false;
  const draw = throttled((done, total, activity) => {
    const filled = total > 0 ? Math.round(WIDTH * Math.min(1, done / total)) : 0;
    const line = `[${"#".repeat(filled).padEnd(WIDTH)}] ${done}/${total} ${activity.replace(/\p{Cc}/gu, " ")}`;
    terminal.write(ERASE_LINE + clip(line, (terminal.columns || 80) - 1));
    drawn = true;
  });
  return {
    progress(...report) {
      if (terminal.isTTY && performance.now() - started > QUIET_MS) draw(...report);
    },
    clear() {
      if (drawn) terminal.write(ERASE_LINE);
    },
  };
}
