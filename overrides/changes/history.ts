import { Failure, messageOf } from "../../src/base/failure.ts";
import { oneLine } from "../../src/base/text.ts";
import { historyLines, latestUndoable, outcomesOf, undoPlan } from "../../src/changes/history.ts";
import type { Listed } from "../../src/changes/journal/journal.ts";
import { reportText } from "../../src/changes/report.ts";
import type { Plan } from "../../src/changes/steps.ts";
import type { Reply } from "../../src/mcp/tool.ts";
import type { Context } from "../context.ts";
import { rowsThatFit } from "../shared/rows.ts";
import { applied, confirmed } from "../shared/submit.ts";
import { keepingTheCount } from "./undo-take.ts";

const RECENT = 5;

export async function undoChange(
  { change, confirm }: { change?: string; confirm?: string },
  context: Context,
): Promise<Reply> {
  if (confirm) return confirmed(confirm, context);
  const { changes } = await context.workspace();
  const { journal } = changes;
  await changes.settle(context);
  const planFor = (listed: Listed): Promise<Plan> => keepingTheCount(undoPlan(journal, listed), context);
  if (change && !/^(last|latest)$/i.test(change))
    return reportText(await applied(await planFor(journal.find(change)), context));
  const recent = historyLines(journal, journal.list().slice(0, RECENT));
  const latest = latestUndoable(journal);
  if (!latest)
    throw new Failure(["There is no change to undo. Only changes made through this server can be.", ...recent]);
  const plan = await planFor(latest);
  const snapshot = await changes.snapshot(context);
  return ["Recent changes:", ...recent, await changes.preview(plan, snapshot)].join("\n");
}

export async function listChanges(
  args: { change?: string; limit?: number; page?: number },
  context: Context,
): Promise<string> {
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
}
