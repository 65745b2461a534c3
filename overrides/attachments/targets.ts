import { Failure } from "../../src/base/failure.ts";
import { quote } from "../../src/base/text.ts";
import type { Report } from "../../src/changes/apply/run.ts";
import { reportText, succeeded } from "../../src/changes/report.ts";
import type { Thing } from "../../src/inventory/thing.ts";
import type { Context } from "../context.ts";
import { newPlanner, planEach } from "../shared/submit.ts";
import type { Attached } from "./attach.ts";

/** One for each reference, in order. */
export async function targetsOf(references: string[], context: Context): Promise<Thing[]> {
  const { maxBulkItems } = (await context.workspace()).changes;
  if (references.length > maxBulkItems) {
    throw new Failure(`That is ${references.length} things, and the limit is ${maxBulkItems} (MAX_BULK_ACTION_ITEMS).`);
  }
  const planner = await newPlanner(context);
  const things: Thing[] = [];
  planEach(references, quote, (reference) => things.push(planner.target(reference)));
  return things;
}

export function requireSuccess<Done extends Report>(report: Done): Done {
  if (!succeeded(report)) throw new Failure(reportText(report).split("\n"));
  return report;
}

/** The part of a JSON reply that names the change, so that it can be undone. */
export function changeOf({ id, plan }: Attached): { change?: string; note?: string } {
  return { change: id, note: plan.notes.join(" ") || undefined };
}
