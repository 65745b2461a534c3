import { groupBy } from "../base/groups.ts";
import { joinLines, oneLine, plural } from "../base/text.ts";
import type { Report } from "./apply/run.ts";
import { isAsAsked, type Outcome, type Status, type Step } from "./steps.ts";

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
export function linesOf(rows: Row[], mostLines = MAX_LINES, mostLabels = MAX_LABELS): string[] {
  const prefixOf = ({ status }: Row): string => (status && PREFIXES[status]) ?? "";
  const groups = [...groupBy(rows, (row) => prefixOf(row) + row.summary).values()] as [Row, ...Row[]][];
  groups.sort(([a], [b]) => Number(prefixOf(b) !== "") - Number(prefixOf(a) !== ""));
  const lines = groups.slice(0, mostLines).map((group) => {
    const [first] = group;
    if (group.length === 1) return oneLine(`${prefixOf(first)}${first.label} | ${first.summary}`);
    const more = group.length > mostLabels ? `, and ${group.length - mostLabels} more` : "";
    const labels = group.slice(0, mostLabels).map(({ label }) => label);
    return oneLine(`${prefixOf(first)}${first.summary} (${group.length}): ${labels.join(", ")}${more}`);
  });
  const rest = groups.slice(mostLines).flat().length;
  return rest > 0 ? [...lines, `… and ${rest} more.`] : lines;
}

/** `12 applied, 1 failed, 3 not attempted` */
export function tally(outcomes: Outcome[], steps: number): string {
  const counts = [...groupBy(outcomes, ({ status }) => status)].map(
    ([status, group]) => `${group.length} ${status === "partial" ? "partly applied" : status}`,
  );
  return [...counts, ...(steps > outcomes.length ? [`${steps - outcomes.length} not attempted`] : [])].join(", ");
}

/** Without the tags, places and types that were made along the way, which have rows of their own. */
function tallyOfAsked({ outcomes, plan }: Report): string {
  const isAlongTheWay = (step: Step, at: number): boolean =>
    "reuse" in step &&
    Boolean(step.reuse) &&
    !("owner" in step) &&
    /applied|unchanged/.test(outcomes[at]?.status ?? "");
  const asked = plan.steps.flatMap((step, at) => (isAlongTheWay(step, at) ? [] : [outcomes[at]]));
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
  return outcomes.every((outcome) => outcome !== undefined && isAsAsked(outcome, plan));
}

export function reportText(report: Report): string {
  const { id, plan, stoppedBy } = report;
  const outcomes = reached(report);
  const isSilent = ({ status, summary }: Outcome): boolean => status === "unchanged" && summary === "already there";
  const canUndo = outcomes.some(({ undo, status }) => undo?.length || status === "unknown");
  const hasChanged = outcomes.some(({ status }) => /applied|partial|unknown/.test(status));
  const rows = linesOf(outcomes.filter((outcome) => !isSilent(outcome)));
  const isCut = rows.some((row) => /(^… |, )and \d+ more\.?$/.test(row));
  return joinLines([
    ...(report.resumed ? [report.resumed] : []),
    ...(plan.steps.length > 1 || outcomes.length === 0
      ? [`${plan.title}: ${tallyOfAsked(report) || "nothing to do"}.`]
      : []),
    ...(stoppedBy && outcomes.length < plan.steps.length
      ? [`Stopped with ${plural(plan.steps.length - outcomes.length, "step")} to go. ${stoppedBy}`]
      : []),
    ...rows,
    ...plan.notes.slice(0, MAX_LINES),
    hasChanged
      ? `Change ${id}${canUndo ? `; undo with changes_undo change="${id}"` : ", which cannot be undone"}.${isCut ? " changes_list gives every row." : ""}`
      : "Nothing was changed.",
  ]);
}
