import type { Operation } from "../../generated/operations.ts";
import { Failure, UnknownReference } from "../../src/base/failure.ts";
import { nameKey, oneLine, quote } from "../../src/base/text.ts";
import type { Report } from "../../src/changes/apply/run.ts";
import type { TargetOptions } from "../../src/changes/plan/targets.ts";
import { Planner } from "../../src/changes/planner.ts";
import { reportText, succeeded } from "../../src/changes/report.ts";
import type { Plan, RequestStep } from "../../src/changes/steps.ts";
import type { Reply } from "../../src/mcp/tool.ts";
import type { Context } from "../context.ts";
import { toReply } from "../raw/reply.ts";

export async function newPlanner(context: Context, options?: TargetOptions): Promise<Planner> {
  const { changes } = await context.workspace();
  return new Planner(await changes.snapshot(context), options);
}

/** Applies a plan, and fails the call with the whole report if any step did not go through. */
export async function applied(plan: Plan, context: Context, precondition?: () => Promise<void>): Promise<Report> {
  await checkNoCollectionAsPlace(plan, context);
  const { changes } = await context.workspace();
  return checked(await changes.apply(plan, context, precondition));
}

/**
 * Applies a plan, or with `preview` or after a guess shows it and gives a token.
 * A preview's premises do the work of `precondition`.
 */
export async function submit(
  planner: Planner,
  plan: Plan,
  context: Context,
  preview = false,
  precondition?: () => Promise<void>,
): Promise<string> {
  const needsPreview = preview || planner.hasGuessed;
  if (!needsPreview || plan.steps.length === 0) return reportText(await applied(plan, context, precondition));
  await checkNoCollectionAsPlace(plan, context);
  const { changes } = await context.workspace();
  return changes.preview({ ...plan, premises: planner.targets.premises }, planner.snapshot);
}

/** Applies the plan behind a token, whichever tool previewed it. */
export async function confirmed(token: string, context: Context): Promise<Reply> {
  const { changes, folder, homebox } = await context.workspace();
  const operationOf = ({ request }: RequestStep): Operation => {
    const operation = homebox.operationOf(request);
    if (!operation) throw new Failure("Homebox's API has changed since the preview. Ask for a new preview.");
    return operation;
  };
  const report = checked(
    await changes.confirm(token, context, ({ steps }) => {
      const isAdmin = steps.some((step) => step.kind === "request" && operationOf(step).risk === "admin");
      if (isAdmin && !context.permissions.admin) throw new Failure("This needs ALLOW_ADMIN=Y.");
    }),
  );
  const [step] = report.plan.steps;
  if (step?.kind !== "request") return reportText(report);
  return toReply(operationOf(step), report.outcomes[0]?.reply, { folder, links: context.links });
}

/** Plans something for each of several things, and reports all that are wrong rather than only the first. */
export function planEach<Input>(
  inputs: readonly Input[],
  nameOf: (input: Input) => string,
  plan: (input: Input) => unknown,
): void {
  const complaints = new Map<string, string>();
  let Kind = Failure;
  for (const input of inputs) {
    try {
      plan(input);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      if (error instanceof UnknownReference) Kind = UnknownReference;
      if (!complaints.has(error.message)) complaints.set(error.message, inputs.length > 1 ? nameOf(input) : "");
    }
  }
  if (complaints.size === 0) return;
  const lines = [...complaints]
    .slice(0, 10)
    .flatMap(([message, name]) => (name ? `${oneLine(name)}: ${message}` : message).split("\n"));
  throw new Kind(lines.length > 1 ? [...lines, "Nothing was changed."] : `${lines[0]} Nothing was changed.`);
}

/** Whoever moves a thing to "Cabin/Kitchen", and has a collection called Cabin, does not mean a new place. */
export async function checkNoCollectionAsPlace({ steps }: Plan, context: Context): Promise<void> {
  const names = steps.flatMap((step) =>
    step.kind === "create" && step.reuse && !step.slots.parentId ? [nameKey(String(step.slots.name))] : [],
  );
  if (names.length === 0) return;
  const { collection, otherCollections } = await (await context.workspace()).homebox.signIn();
  const other = otherCollections.find(({ name }) => names.includes(nameKey(name)));
  if (!other) return;
  throw new Failure(
    `${quote(other.name)} is another collection, not a place in ${quote(collection.name)}, and Homebox cannot move things between collections. ` +
      "Nothing was changed. To add a thing there, give collection. If a new place here is meant, make it first by items_add with isPlace.",
  );
}

function checked(report: Report): Report {
  if (!succeeded(report)) throw new Failure(reportText(report).split("\n"));
  return report;
}
