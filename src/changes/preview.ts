import { Failure } from "../base/failure.ts";
import type { Task } from "../base/task.ts";
import { oneLine, plural, quote } from "../base/text.ts";
import type { Snapshot } from "../inventory/snapshot.ts";
import { hasFieldTypes } from "../inventory/thing.ts";
import type { Services } from "./apply/batch.ts";
import {
  describeChange,
  describeNew,
  describeRecord,
  describeValues,
  type Namer,
  namerFor,
  RECORD_NOUNS,
  recordName,
} from "./describe.ts";
import { MAX_JOURNAL_BYTES, MAX_JOURNAL_DAYS } from "./journal/retention.ts";
import { Observer, questionsOf } from "./premises.ts";
import { linesOf, type Row } from "./report.ts";
import { differingKeys, edited, pick, slotsOf } from "./slots.ts";
import type { Plan, Question, Step } from "./steps.ts";

const MAX_NAMES_SHOWN = 5;
const MAX_NOTES_SHOWN = 40;

/** Records the state that a plan relies on, to be checked on confirmation and again as each step is applied. */
export async function previewed(plan: Plan, snapshot: Snapshot, services: Services, task: Task): Promise<Plan> {
  const observer = new Observer(services, snapshot, task);
  const questions = new Map(plan.steps.flatMap(questionsOf).map((question) => [JSON.stringify(question), question]));
  const premises = [...(plan.premises ?? []), ...(await observer.premises([...questions.values()]))];
  // The export gives custom fields without their types, and a step must expect what Homebox really holds.
  const { inventory } = services;
  const untyped = plan.steps.flatMap((step) => {
    const thing = "id" in step ? snapshot.things.get(step.id) : undefined;
    return thing && !hasFieldTypes(thing) ? thing : [];
  });
  await inventory.mirror.files.readOnce(untyped, task);
  const expected = untyped.length > 0 ? inventory.snapshot : snapshot;
  const steps = await Promise.all(plan.steps.map((step) => withExpectedValues(step, expected, observer)));
  return { ...plan, steps, premises };
}

/** A long change takes a while to reach its last step, and the owner may edit that thing in the meantime. */
async function withExpectedValues(step: Step, snapshot: Snapshot, observer: Observer): Promise<Step> {
  if ((step.kind !== "edit" && step.kind !== "delete") || step.expect) return step;
  const thing = snapshot.things.get(step.id);
  const before = thing?.readAt ? slotsOf({ ...thing, tagIds: snapshot.tagsOf(thing).map(({ id }) => id) }) : undefined;
  if (step.kind === "edit")
    return { ...step, expect: before && pick(before, differingKeys(before, edited(before, step.edit))) };
  return { ...step, expect: before, parts: step.parts ?? (await observer.parts(step.id)).map(({ id }) => id) };
}

/** Asks Homebox about all that a previewed plan relies on, and throws if any answer differs. */
export async function checkPreviewIsCurrent(
  { premises = [], steps }: Plan,
  services: Services,
  task: Task,
): Promise<void> {
  const { inventory } = services;
  const questions = premises.map(({ question }) => question);
  await inventory.mirror.refresh("entity", "tag");
  const { snapshot } = await inventory.view(task, questions.some(({ about }) => about === "code") ? ["details"] : []);
  if (inventory.mirror.problem) throw inventory.mirror.problem;
  const now = await new Observer(services, snapshot, task).premises(questions);
  const changed = questions.filter((_, index) => now[index]?.answer !== premises[index]?.answer);
  if (changed.length === 0) return;

  const labels = new Map(steps.flatMap((step) => ("id" in step ? [[step.id, step.label]] : [])));
  const names = [...new Set(changed.map((question) => subjectOf(question, snapshot, labels)))];
  const more = names.length > MAX_NAMES_SHOWN ? ` and ${names.length - MAX_NAMES_SHOWN} more` : "";
  throw new Failure(
    `That preview has lapsed: ${names.slice(0, MAX_NAMES_SHOWN).join(", ")}${more} changed since. Nothing was changed. Ask for a new preview.`,
  );
}

function subjectOf(question: Question, { things, tags, types }: Snapshot, labels: Map<string, string>): string {
  if (question.about === "collection") return "the collection";
  if ("value" in question) return `what goes by ${quote(question.value)}`;
  const { id } = question;
  const name = (things.get(id) ?? tags.get(id) ?? types.get(id))?.name ?? labels.get(id);
  if (name === undefined) return "something now deleted";
  return question.about === "parts" && things.has(id) ? `the files or maintenance of ${quote(name)}` : quote(name);
}

/** What each step would do, by the mirror. */
export function previewLines({ steps }: Plan, snapshot: Snapshot): string[] {
  const newNames = new Map<string, string>();
  for (const step of steps) {
    if (step.kind === "create") newNames.set(step.id, String(step.slots.name));
    if (step.kind === "add") newNames.set(step.id, String(step.values.name));
  }
  const nameOf = namerFor(snapshot, snapshot.currency, newNames);
  return linesOf(steps.map((step) => rowFor(step, snapshot, nameOf)));
}

export function previewText(plan: Plan, lines: string[], token: string): string {
  const undo = plan.steps.some(({ kind }) => kind === "request")
    ? "This cannot be undone."
    : `Can be undone for ${MAX_JOURNAL_DAYS} days (less if the journal passes ${MAX_JOURNAL_BYTES / 2 ** 30} GB).`;
  const notes = plan.notes.slice(0, MAX_NOTES_SHOWN);
  const omitted = plan.notes.length - notes.length;
  if (omitted > 0) notes.push(`… and ${plural(omitted, "more note")}.`);
  return [
    `Preview, nothing changed yet. ${oneLine(plan.title)}:`,
    ...lines,
    ...notes.map(oneLine),
    `${undo} To apply, pass confirm="${token}"`,
  ].join("\n");
}

function rowFor(step: Step, snapshot: Snapshot, nameOf: Namer): Row {
  const row = (summary: string): Row => ({ label: step.label, summary });
  switch (step.kind) {
    case "create": {
      const values = describeNew(step.slots, nameOf);
      if (step.undoes) return row(`bring back ${values}`);
      return row(`${step.reuse ? "new place" : "add"} ${values}`);
    }
    case "edit": {
      const thing = snapshot.things.get(step.id);
      const before = step.expect ?? (thing ? slotsOf(thing) : {});
      const after = edited(before, step.edit);
      return row(describeChange(before, after, differingKeys(before, after), nameOf) || "already so");
    }
    case "delete":
      if (step.undoes) return row("delete, unless changed since");
      return row(
        step.survivor ? "delete, once the rest is done" : "delete permanently, with its files and maintenance",
      );
    case "add":
      return row(step.owner ? `add ${describeRecord(step.record, step.values, nameOf)}` : "add");
    case "change":
      return row(describeValues(step.expect, step.values, Object.keys(step.values), nameOf));
    case "drop":
      return row(
        step.owner
          ? `delete ${step.expect ? recordName(step.record, step.expect) : RECORD_NOUNS[step.record]}`
          : "delete",
      );
    case "request":
      return row("send to Homebox");
  }
}
