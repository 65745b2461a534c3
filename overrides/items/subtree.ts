import { Failure } from "../../src/base/failure.ts";
import { succeeded } from "../../src/changes/report.ts";
import { isStandIn } from "../../src/changes/steps.ts";
import type { ValueOf } from "../../src/mcp/schema.ts";
import type { Context } from "../context.ts";
import { cappedJson } from "../shared/capped-json.ts";
import { checkBulkSize } from "../shared/selection.ts";
import { newPlanner } from "../shared/submit.ts";
import type { subtreeInput } from "../tools/writing.ts";

/** The baseline's `actions_tag_subtree`, with its result keys. */
export async function tagSubtree(
  { rootId, tagId, tagName, dryRun = false }: ValueOf<typeof subtreeInput>,
  context: Context,
): Promise<string> {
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
  const realId = isStandIn(plannedId) ? (outcomes.get(plannedId)?.id ?? null) : plannedId;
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
}
