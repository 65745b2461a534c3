import { digest } from "../base/store.ts";
import { oneLine, plural } from "../base/text.ts";
import { pathKey } from "../inventory/references.ts";
import type { Snapshot } from "../inventory/snapshot.ts";
import {
  describeChange,
  describeNew,
  describeValues,
  type Namer,
  namerFor,
  RECORD_NOUNS,
  recordName,
} from "./describe.ts";
import { KEPT_BYTES, KEPT_DAYS } from "./journal/retention.ts";
import { linesOf, type Row } from "./report.ts";
import { differingKeys, edited, pick, slotsOf } from "./slots.ts";
import type { Plan, Step } from "./steps.ts";

/** A plan with what it was made from. It lapses when any of that changes. */
export interface Previewed {
  plan: Plan;
  /** By id, each thing's `updatedAt` and contents. By name, for things to be added, those that have the name already. */
  stamps: Record<string, string>;
}

export function previewed(plan: Plan, snapshot: Snapshot): Previewed {
  const stamps: Record<string, string> = {};
  const steps = plan.steps.map((step): Step => {
    const thing = step.kind === "edit" || step.kind === "delete" ? snapshot.things.get(step.id) : undefined;
    if (thing) stamps[thing.id] = stampOf(thing.id, snapshot);
    // Else two previews of one import could both be confirmed.
    const name = step.kind === "create" && !step.reuse && !step.undoes ? pathKey(String(step.slots.name)) : undefined;
    if (name) stamps[name] ??= stampOf(name, snapshot);
    if (!thing?.readAt || (step.kind !== "edit" && step.kind !== "delete") || step.expect) return step;
    // A long change takes a while to reach its last thing, so each is checked again when its turn comes.
    const before = slotsOf(thing);
    if (step.kind === "delete") return { ...step, expect: before };
    return { ...step, expect: pick(before, differingKeys(before, edited(before, step.edit))) };
  });
  return { plan: { ...plan, steps }, stamps };
}

/** The names of the things that are no longer as they were previewed. */
export function changedSince({ stamps }: Previewed, snapshot: Snapshot): string[] {
  const changed = Object.keys(stamps).filter((key) => stamps[key] !== stampOf(key, snapshot));
  return changed.map(
    (key) => (snapshot.things.get(key) ?? snapshot.namedAsEndOf(key)[0])?.name ?? "something now deleted",
  );
}

function stampOf(key: string, snapshot: Snapshot): string {
  const thing = snapshot.things.get(key);
  const related = key.startsWith("/") ? snapshot.namedAsEndOf(key) : snapshot.children(key);
  return digest(
    thing?.updatedAt ?? "",
    thing?.parentId ?? "",
    related
      .map(({ id }) => id)
      .sort()
      .join(),
  );
}

/** What each step would do, by the mirror. */
export function previewLines({ steps }: Plan, snapshot: Snapshot): string[] {
  const known = namerFor(snapshot);
  const planned = new Map(
    steps.flatMap((step) =>
      step.kind === "create" ? [[step.id, step.slots.name]] : step.kind === "add" ? [[step.id, step.values.name]] : [],
    ),
  );
  const nameOf: Namer = (id) => (planned.has(id) ? String(planned.get(id)) : known(id));
  return linesOf(steps.map((step) => rowFor(step, snapshot, nameOf)));
}

export function previewText(plan: Plan, lines: string[], token: string): string {
  const undo = plan.steps.some(({ kind }) => kind === "request")
    ? "This cannot be undone."
    : `Can be undone for ${KEPT_DAYS} days (less if the journal passes ${KEPT_BYTES / 2 ** 30} GB).`;
  const notes =
    plan.notes.length > 40
      ? [...plan.notes.slice(0, 40), `… and ${plural(plan.notes.length - 40, "more note")}.`]
      : plan.notes;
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
    case "create":
      return row(`${step.undoes ? "bring back" : step.reuse ? "new place" : "add"} ${describeNew(step.slots, nameOf)}`);
    case "edit": {
      const thing = snapshot.things.get(step.id);
      const before = step.expect ?? (thing ? slotsOf(thing) : {});
      const after = edited(before, step.edit);
      return row(describeChange(before, after, differingKeys(before, after), nameOf) || "already so");
    }
    case "delete":
      if (step.undoes) return row("delete, unless changed since");
      return row(step.parts ? "delete, once the rest is done" : "delete permanently, with its files and maintenance");
    case "add":
      return row(step.owner ? `add ${recordName(step.record, step.values)}` : "add");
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
