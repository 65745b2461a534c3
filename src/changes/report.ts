import { groupBy } from "../base/groups.ts";
import { joinLines, oneLine, plural } from "../base/text.ts";
import type { Report } from "./apply/run.ts";
import { isSuccess, type Outcome, type Status, type Step } from "./steps.ts";

const MAX_LINES = 40;
const MAX_LABELS = 25;

export type Row = Pick<Outcome, "label" | "summary"> & { status?: Status };

const PREFIXES: Partial<Record<Status, string>> = {
  partial: "Partly: ",
  skipped: "Skipped: ",
  failed: "FAILED: ",
  unknown: "UNKNOWN: ",
};

/** One line for each thing, or for all that had the same done to them. What went wrong comes first. */
export function linesOf(rows: Row[], maxLines = MAX_LINES, maxLabels = MAX_LABELS): string[] {
  const prefixOf = ({ status }: Row): string => (status && PREFIXES[status]) ?? "";
  const groups = [...groupBy(rows, (row) => prefixOf(row) + row.summary).values()] as [Row, ...Row[]][];
  groups.sort(([a], [b]) => Number(prefixOf(b) !== "") - Number(prefixOf(a) !== ""));
  const lines = groups.slice(0, maxLines).map((group) => {
    const [first] = group;
    if (group.length === 1) return oneLine(`${prefixOf(first)}${first.label} | ${first.summary}`);
    const more = group.length > maxLabels ? `, and ${group.length - maxLabels} more` : "";
    const labels = group.slice(0, maxLabels).map(({ label }) => label);
    return oneLine(`${prefixOf(first)}${first.summary} (${group.length}): ${labels.join(", ")}${more}`);
  });
  const rest = groups.slice(maxLines).flat().length;
  return rest > 0 ? [...lines, `… and ${rest} more.`] : lines;
}

/** `12 applied, 1 failed, 3 not attempted` */
export function tally(outcomes: Outcome[], steps: number): string {
  const counts = [...groupBy(outcomes, ({ status }) => status)].map(
    ([status, group]) => `${group.length} ${status === "partial" ? "partly applied" : status}`,
  );
  return [...counts, ...(steps > outcomes.length ? [`${steps - outcomes.length} not attempted`] : [])].join(", ");
}

/** Counts the requested steps, without the tags, places and types that had to be created for them. */
function tallyOfRequested({ outcomes, plan }: Report): string {
  const isPrerequisite = (step: Step, at: number): boolean =>
    "reuse" in step &&
    Boolean(step.reuse) &&
    !("owner" in step) &&
    /applied|unchanged/.test(outcomes[at]?.status ?? "");
  const asked = plan.steps.flatMap((step, at) => (isPrerequisite(step, at) ? [] : [outcomes[at]]));
  const counted = asked.length > 0 ? asked : outcomes;
  return tally(
    counted.filter((outcome) => outcome !== undefined),
    counted.length,
  );
}

export function reached({ outcomes }: Report): Outcome[] {
  return outcomes.filter((outcome) => outcome !== undefined);
}

export function succeeded({ outcomes, plan }: Report): boolean {
  return outcomes.every((outcome) => outcome !== undefined && isSuccess(outcome, plan));
}

export function reportText(report: Report): string {
  const { id, plan, stoppedBy } = report;
  const outcomes = reached(report);
  const isSilent = ({ status, summary }: Outcome): boolean => status === "unchanged" && summary === "already there";
  const canUndo = outcomes.some(({ undo, status }) => undo?.length || status === "unknown");
  const hasChanged = outcomes.some(({ status }) => /applied|partial|unknown/.test(status));
  const rows = linesOf(outcomes.filter((outcome) => !isSilent(outcome)));
  const isCut = rows.some((row) => /(^… |, )and \d+ more\.?$/.test(row));
  const notReached = plan.steps.length - outcomes.length;

  const opening: string[] = [];
  if (report.resumed) opening.push(report.resumed);
  if (plan.steps.length > 1 || outcomes.length === 0)
    opening.push(`${plan.title}: ${tallyOfRequested(report) || "nothing to do"}.`);
  if (stoppedBy && notReached > 0) opening.push(`Stopped with ${plural(notReached, "step")} to go. ${stoppedBy}`);

  const undoHint = canUndo ? `; undo with changes_undo change="${id}"` : ", which cannot be undone";
  const listHint = isCut ? " changes_list gives every row." : "";
  const closing = hasChanged ? `Change ${id}${undoHint}.${listHint}` : "Nothing was changed.";
  return joinLines([...opening, ...rows, ...plan.notes.slice(0, MAX_LINES), closing]);
}
