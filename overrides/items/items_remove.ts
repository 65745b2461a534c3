import { z } from "zod";
import { planRemoval } from "../../src/changes/plan/removal.ts";
import { defineTool } from "../define.ts";
import { confirm, selection } from "../shared/arguments.ts";
import { checkBulkSize, select, subject } from "../shared/selection.ts";
import { confirmed, submit } from "../shared/submit.ts";

export default defineTool({
  description: "Archive, or with permanent delete, items or places. Their contents move up a level.",
  risk: "destructive",
  listed: true,
  input: z.object({
    ...selection,
    permanent: z.boolean().optional(),
    moveContentsTo: z.string().optional(),
    confirm,
  }),
  async run({ confirm, ids, where, ...removal }, context) {
    if (confirm) return confirmed(confirm, context);
    const { planner, things, isFiltered } = await select({ ids, where }, context);
    const moved = planRemoval(planner, things, removal);
    await checkBulkSize(moved, context);
    const plan = planner.plan(`${removal.permanent ? "Delete" : "Archive"} ${subject(things)}`);
    const holdsSomething = things.some(({ id }) => planner.snapshot.children(id).length > 0);
    return submit(planner, plan, context, isFiltered || holdsSomething || removal.permanent);
  },
});
