import { z } from "zod";
import { Failure } from "../../src/base/failure.ts";
import { historyLines, latestUndoable, undoPlan } from "../../src/changes/history.ts";
import { changeIdIn, type Listed } from "../../src/changes/journal/journal.ts";
import { timeOfChange } from "../../src/changes/journal/timeline.ts";
import { reportText } from "../../src/changes/report.ts";
import { seenUndoPlan } from "../../src/changes/seen/undo.ts";
import type { Plan } from "../../src/changes/steps.ts";
import { defineTool } from "../define.ts";
import { confirm } from "../shared/arguments.ts";
import { applied, confirmed } from "../shared/submit.ts";
import { keepingTheCount } from "./undo-take.ts";

const MAX_RECENT_CHANGES = 5;

export default defineTool({
  description: "Undo a change by its id. Without one, previews undoing the latest made here.",
  risk: "destructive",
  listed: true,
  input: z.object({
    change: z.string().optional(),
    confirm,
  }),
  async run({ change, confirm }, context) {
    if (confirm) return confirmed(confirm, context);
    const { changes, inventory } = await context.workspace();
    const { journal } = changes;
    await changes.settle(context);
    const seen = journal.timeline.findSeen(changeIdIn(change ?? ""));
    if (seen) {
      journal.loadAliases();
      const thing = await inventory.mirror.details.read(journal.currentId(seen.thing));
      const snapshot = await changes.snapshot(context);
      await changes.recorder.flush();
      return changes.preview(seenUndoPlan(seen, thing, snapshot, journal), snapshot);
    }
    const planFor = (listed: Listed): Promise<Plan> => keepingTheCount(undoPlan(journal, listed), context);
    if (change && !/^(last|latest)$/i.test(change))
      return reportText(await applied(await planFor(journal.find(change)), context));
    const recent = historyLines(journal, journal.list().slice(0, MAX_RECENT_CHANGES));
    const latest = latestUndoable(journal);
    if (!latest)
      throw new Failure([
        "There is no change to undo that was made through this server. One made in Homebox needs its id, from changes_list.",
        ...recent,
      ]);
    const plan = await planFor(latest);
    const snapshot = await changes.snapshot(context);
    const hasLaterSeen = journal.timeline.seenIds().some((id) => timeOfChange(id) > timeOfChange(latest.id));
    const hint = hasLaterSeen ? ["Later changes were made in Homebox itself. changes_list has their ids."] : [];
    return ["Recent changes:", ...recent, ...hint, await changes.preview(plan, snapshot)].join("\n");
  },
});
