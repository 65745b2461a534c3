import { z } from "zod";
import { messageOf } from "../../src/base/failure.ts";
import { oneLine } from "../../src/base/text.ts";
import { historyLines, outcomesOf } from "../../src/changes/history.ts";
import { defineTool } from "../define.ts";
import { page } from "../shared/arguments.ts";
import { rowsThatFit } from "../shared/rows.ts";

export default defineTool({
  description: "The history of changes made through this server, newest first, or exactly what one change did.",
  risk: "read",
  input: z.object({
    change: z.string().optional().describe("A change's id, for each thing's old and new values"),
    limit: z.int().min(1).max(500).optional().describe("Default: 20 changes, or 200 rows of one"),
    page,
  }),
  async run(args, context) {
    const { changes } = await context.workspace();
    const { journal } = changes;
    const { change, limit = change ? 200 : 20, page = 1 } = args;
    const caveats = await changes.settle(context).then(
      () => [],
      (error: unknown) => [`Steps marked unknown could not be checked. ${messageOf(error)}`],
    );
    const from = (page - 1) * limit;
    const to = page * limit;
    const part = (shown: number, total: number): string[] =>
      shown < total ? [`Showing ${from + 1}-${from + shown} of ${total}.`] : [];
    if (!change) {
      const all = journal.list();
      const rows = rowsThatFit(historyLines(journal, all.slice(from, to)));
      return all.length === 0
        ? "No changes have been made through this server."
        : [...caveats, ...part(rows.length, all.length), ...rows].join("\n");
    }
    const listed = journal.find(change);
    const outcomes = outcomesOf(journal.read(listed));
    const rows = rowsThatFit(
      outcomes.slice(from, to).map(({ status, label, summary }) => oneLine(`${status}: ${label} | ${summary}`)),
    );
    return [...historyLines(journal, [listed]), ...caveats, ...part(rows.length, outcomes.length), ...rows].join("\n");
  },
});
