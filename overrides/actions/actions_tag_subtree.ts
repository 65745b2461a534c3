import { z } from "zod";
import { Failure } from "../../src/base/failure.ts";
import { succeeded } from "../../src/changes/report.ts";
import { isPlaceholderId } from "../../src/changes/steps.ts";
import { defineTool } from "../define.ts";
import { cappedJson } from "../shared/capped-json.ts";
import { checkBulkSize } from "../shared/selection.ts";
import { newPlanner } from "../shared/submit.ts";

/** The reply has the keys that the baseline server's had. */
export default defineTool({
  description:
    "Add a tag to every item in a place or container, at any depth, archived ones too. Places are not tagged.",
  risk: "write",
  input: z.object({
    rootId: z.string().describe("The place or container"),
    tagId: z.string().optional(),
    tagName: z.string().max(255).optional().describe("Made if it does not exist"),
    dryRun: z.boolean().default(false),
  }),
  async run({ rootId, tagId, tagName, dryRun }, context) {
    const planner = await newPlanner(context);
    const root = planner.target(rootId);
    const tag = tagId ? planner.snapshot.resolve(tagId, "tag").id : tagName;
    if (!tag) throw new Failure("Give tagId or tagName.");
    const items = [root, ...planner.snapshot.descendants(root.id)].filter((thing) => !thing.isPlace);
    await checkBulkSize(items.length, context);
    const plannedId = planner.targets.tag(tag);
    const untagged = new Set(
      items.filter((item) => planner.edit(item, { addTags: [tag] }, { skipUnchanged: true }).length > 0),
    );

    const plan = planner.plan(`Tag everything in ${root.name}`);
    const report =
      dryRun || untagged.size === 0 ? undefined : await (await context.workspace()).changes.apply(plan, context);
    const outcomes = new Map(plan.steps.map((step, at) => ["id" in step ? step.id : "", report?.outcomes[at]]));
    const results = items.map((item) => {
      const outcome = outcomes.get(item.id);
      const row = { id: item.id, name: item.name };
      if (!untagged.has(item) || outcome?.status === "unchanged") return { ...row, status: "already-tagged" };
      if (dryRun || outcome?.status === "applied") return { ...row, status: dryRun ? "would-tag" : "tagged" };
      return { ...row, status: "failed", error: outcome?.summary ?? report?.stoppedBy };
    });
    const realId = isPlaceholderId(plannedId) ? (outcomes.get(plannedId)?.id ?? null) : plannedId;
    const reply = cappedJson({
      tagId: realId,
      affectedCount: items.length,
      truncated: false,
      dryRun,
      change: report?.id,
      results,
    });
    if (report && !succeeded(report)) throw new Failure(`Not every item was tagged. ${reply}`);
    return reply;
  },
});
