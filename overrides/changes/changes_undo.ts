import { z } from "zod";
import { Failure } from "../../src/base/failure.ts";
import { historyLines, latestUndoable, undoPlan } from "../../src/changes/history.ts";
import type { Listed } from "../../src/changes/journal/journal.ts";
import { reportText } from "../../src/changes/report.ts";
import type { Plan } from "../../src/changes/steps.ts";
import { defineTool } from "../define.ts";
import { confirm } from "../shared/arguments.ts";
import { applied, confirmed } from "../shared/submit.ts";
import { keepingTheCount } from "./undo-take.ts";

const MAX_RECENT_CHANGES = 5;

export default defineTool({
  description:
    "Undo a change by its id. Without one, lists recent changes and previews undoing the latest. History: changes_list.",
  risk: "destructive",
  listed: true,
  input: z.object({
    change: z.string().optional(),
    confirm,
  }),
  async run({ change, confirm }, context) {
    if (confirm) return confirmed(confirm, context);
    const { changes } = await context.workspace();
    const { journal } = changes;
    await changes.settle(context);
    const planFor = (listed: Listed): Promise<Plan> => keepingTheCount(undoPlan(journal, listed), context);
    if (change && !/^(last|latest)$/i.test(change))
      return reportText(await applied(await planFor(journal.find(change)), context));
    const recent = historyLines(journal, journal.list().slice(0, MAX_RECENT_CHANGES));
    const latest = latestUndoable(journal);
    if (!latest)
      throw new Failure(["There is no change to undo. Only changes made through this server can be.", ...recent]);
    const plan = await planFor(latest);
    const snapshot = await changes.snapshot(context);
    return ["Recent changes:", ...recent, await changes.preview(plan, snapshot)].join("\n");
  },
});
