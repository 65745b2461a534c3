import { isDeepStrictEqual } from "node:util";
import { Failure, messageOf } from "../../base/failure.ts";
import { nameKey, quote } from "../../base/text.ts";
import { type RecordKind, recordStore, type Stored, type Values } from "../../homebox/records.ts";
import { describeRecord, describeValues, recordName } from "../describe.ts";
import { TAG } from "../slots.ts";
import { type AddStep, type ChangeStep, isPlaceholderId, type Outcome, type Step } from "../steps.ts";
import type { Batch } from "./batch.ts";
import { sentences } from "./checked-write.ts";
import { type Handler, type IntentOf, noLongerExists, notApplied, skipped } from "./handler.ts";
import { namesakesOf, withFreeName } from "./namesakes.ts";
import { isMadeBy, isStoredAs, keysNotStored, readBack } from "./record-checks.ts";

type Target = Pick<ChangeStep, "record" | "id" | "owner">;

/** Tags, maintenance entries, files, types and templates are added, changed and dropped in the same way. */
export const add: Handler<"add"> = {
  async apply(planned, batch, intend) {
    const step = { ...planned, owner: ownerOf(planned, batch), values: await withRealIds(planned, batch) };
    const known = await listFor(step, batch);
    const isAlike = (values: Values): boolean =>
      step.reuse?.every((key) => nameKey(String(values[key] ?? "")) === nameKey(String(step.values[key] ?? ""))) ??
      false;
    const existing = known.find(
      ({ id, values }) => isAlike(values) || (!isPlaceholderId(step.id) && id === batch.idOf(step.id)),
    );
    if (existing) {
      batch.made(step.id, existing.id);
      return { status: "unchanged", label: step.label, summary: "already there", id: existing.id };
    }
    if (step.undoes) step.values = withFreeName(step, known, batch.idOf);
    const content = step.file ? await batch.files.read(step.file) : undefined;
    const intent = {
      kind: "add",
      label: step.label,
      step,
      known: known.map(({ id, values }) => ({ id, values: { primary: values.primary } })),
    } as const;
    intend(intent);
    const made = await recordStore(step.record, batch.homebox).create(step.owner, step.values, content);
    // An upload's reply is read from the database. Any other may leave out what was stored.
    const values = step.record === "attachment" ? made.values : await readBack({ ...step, id: made.id }, batch);
    if (!values) return notApplied(intent);
    const outcome = await added(intent, { id: made.id, values }, batch);
    if (step.values.name === planned.values.name) return outcome;
    const remark = `Its name has been taken since, so it is now ${quote(String(step.values.name))}.`;
    return { ...outcome, summary: sentences(outcome.summary, remark) };
  },

  async settle(intent, batch) {
    const { step, known } = intent;
    for (const stored of await listFor(step, batch)) {
      const isNew = !known.some(({ id }) => id === stored.id);
      if (isNew && (await isMadeBy(step, stored, batch))) return added(intent, stored, batch);
    }
    return notApplied(intent);
  },
};

export const change: Handler<"change"> = {
  async apply(planned, batch, intend) {
    const target = { ...planned, id: batch.idOf(planned.id), owner: ownerOf(planned, batch) };
    const known = await listFor(target, batch);
    const before = known.find(({ id }) => id === target.id)?.values;
    if (!before) return noLongerExists(planned);
    const wanted = await withRealIds(planned, batch);
    const expected = withIds(planned.expect ?? {}, batch);
    const differing = Object.keys(wanted).filter((key) => !isStoredAs(key, wanted[key], before[key]));
    const changedSince = differing.filter((key) => key in expected && !isDeepStrictEqual(before[key], expected[key]));
    const keys =
      changedSince.length > 0 && !planned.undoes ? [] : differing.filter((key) => !changedSince.includes(key));
    const conflictText =
      changedSince.length > 0
        ? `Left alone, as changed since: ${describeValues(undefined, before, changedSince, batch.nameOf)}.`
        : "";
    if (keys.length === 0)
      return conflictText
        ? skipped(planned.label, conflictText)
        : { status: "unchanged", label: planned.label, summary: "already so", id: target.id, reply: before };

    const step = { ...target, values: pickValues(wanted, keys) };
    const others = known.filter(({ id }) => id !== step.id);
    const [namesake] = namesakesOf(step.record, { ...before, ...step.values }, others);
    if (planned.undoes && namesake && (keys.includes("name") || keys.includes("parentId")))
      return skipped(planned.label, `Left alone, because there is a ${recordName(step.record, namesake.values)} now.`);

    const intent = {
      kind: "change",
      label: step.label,
      step,
      before,
      known: known.filter(({ values }) => values.primary),
    } as const;
    intend(intent);
    await recordStore(step.record, batch.homebox).update(step.owner, step.id, { ...before, ...step.values });
    const after = await readBack(step, batch);
    if (!after) return notApplied(intent);
    const outcome = await changed(intent, after, Object.keys(after), batch);
    return conflictText && outcome.undo
      ? { ...outcome, status: "partial", summary: `${outcome.summary}. ${conflictText}` }
      : outcome;
  },

  async settle(intent, batch) {
    const { step, before } = intent;
    const after = (await readBack(step, batch)) ?? before;
    // The owner may have edited it since, so only the values that we sent count as our work.
    const ours = Object.keys(step.values).filter((key) => isStoredAs(key, step.values[key], after[key]));
    return changed(intent, after, ours.includes("type") ? [...new Set([...ours, "primary"])] : ours, batch);
  },
};

export const drop: Handler<"drop"> = {
  async apply(planned, batch, intend) {
    const { label, record, expect } = planned;
    const step = { record, id: batch.idOf(planned.id), owner: ownerOf(planned, batch) };
    const known = await listFor(step, batch);
    const stored = known.find(({ id }) => id === step.id);
    if (!stored) return { status: "unchanged", label, summary: "already deleted" };
    const name = recordName(record, stored.values);
    const expected = withIds(expect ?? {}, batch);
    if (!isDeepStrictEqual(pickValues(stored.values, Object.keys(expected)), expected))
      return skipped(label, `Kept ${name}, because it was changed since.`);
    const relinking = await stepsToRelink(step, batch);
    const user = record === "type" ? batch.findThing(({ typeId }) => typeId === step.id) : undefined;
    if (planned.undoes && (user || relinking.length > 0)) return skipped(label, `Kept ${name}, because it is in use.`);
    if (user)
      throw new Failure(`${quote(user.name)} is of this type. Give it another first; where type:NAME finds them all.`);

    const restore = await stepToRestore(record, stored, step.owner, label, batch);
    const namesakes = namesakesOf(record, stored.values, known).flatMap(({ id }) => (id === step.id ? [] : id));
    const undo = [namesakes.length > 0 ? { ...restore, namesakes } : restore, ...relinking];
    const intent = { kind: "drop", label, step, name, undo } as const;
    intend(intent);
    await recordStore(record, batch.homebox).remove(step.owner, stored);
    return dropped(intent, batch);
  },

  async settle(intent, batch) {
    const isThere = (await listFor(intent.step, batch)).some(({ id }) => id === intent.step.id);
    return isThere ? notApplied(intent) : dropped(intent, batch);
  },
};

/** Saves a file's bytes too. If that fails, so does the delete. */
export async function stepToRestore(
  record: RecordKind,
  { id, values }: Stored,
  owner: string,
  label: string,
  batch: Batch,
): Promise<AddStep> {
  const step: AddStep = { kind: "add", record, id, owner, label, values };
  if (record !== "attachment" || values.url) return step;
  try {
    const response = await batch.homebox.api.getEntitiesByIdAttachmentsByAttachmentId({ id: owner, attachmentId: id });
    if (response.status !== 200) throw new Failure(`Homebox answered ${response.status}.`);
    return { ...step, file: await batch.files.keep(new Uint8Array(await response.arrayBuffer())) };
  } catch (error) {
    throw new Failure(
      `Not deleted, because ${recordName(record, values)} could not be saved for undo first. ${messageOf(error)}`,
    );
  }
}

async function added(intent: IntentOf<"add">, { id, values }: Stored, batch: Batch): Promise<Outcome> {
  const { step, label } = intent;
  const lost = keysNotStored(step.values, values);
  batch.made(step.id, id);
  await refreshMirror(step, batch);
  const { primary: _primary, ...expect } = values;
  const what = step.owner && describeRecord(step.record, values, batch.nameOf);
  const summary = [isPlaceholderId(step.id) ? "added" : "brought back", what].filter(Boolean).join(" ");
  return {
    status: lost.length > 0 ? "partial" : "applied",
    label,
    id,
    reply: values,
    summary: lost.length > 0 ? `${summary}. Not stored as given: ${lost.join(", ")}.` : summary,
    undo: [{ ...targetOf(step), id, kind: "drop", label, expect }, ...stepsToRestorePrimary(intent, values)],
  };
}

/** Reports, and can undo, whichever of `checked` now differ, asked for or not. */
async function changed(intent: IntentOf<"change">, after: Values, checked: string[], batch: Batch): Promise<Outcome> {
  const { step, before, label } = intent;
  const keys = checked.filter((key) => !isStoredAs(key, before[key], after[key]));
  if (keys.length === 0) return notApplied(intent);
  await refreshMirror(step, batch);
  const lost = Object.keys(step.values).filter((key) => key in after && !isStoredAs(key, step.values[key], after[key]));
  // A file that stops being a photo stops being primary too.
  const unasked = keys.filter((key) => !(key in step.values) && key !== "primary");
  const summary = [
    `${step.owner ? `${recordName(step.record, before)} ` : ""}${describeValues(before, after, keys, batch.nameOf)}`,
    lost.length > 0 && `Not stored as given: ${lost.join(", ")}`,
    unasked.length > 0 && `Changed by Homebox, unasked: ${unasked.join(", ")}`,
  ];
  const undo: Step = {
    ...targetOf(step),
    kind: "change",
    label,
    values: pickValues(before, keys),
    expect: pickValues(after, keys),
  };
  return {
    status: lost.length + unasked.length > 0 ? "partial" : "applied",
    label,
    id: step.id,
    summary: summary.filter(Boolean).join(". "),
    reply: after,
    stopsRun: unasked.length > 0 ? "Homebox changed something that was not asked for." : undefined,
    undo: [undo, ...stepsToRestorePrimary(intent, after)],
  };
}

async function dropped({ step, label, name, undo }: IntentOf<"drop">, batch: Batch): Promise<Outcome> {
  await refreshMirror(step, batch);
  return { status: "applied", label, id: step.id, summary: step.owner ? `deleted ${name}` : "deleted", undo };
}

/** A new primary photo demotes the old one, which undo has to promote again. */
function stepsToRestorePrimary({ step, known, label }: IntentOf<"add" | "change">, after: Values): Step[] {
  const demoted = after.primary ? known.filter(({ id, values }) => values.primary && id !== step.id) : [];
  return demoted.map(({ id }) => ({
    ...targetOf(step),
    id,
    kind: "change",
    label,
    values: { primary: true },
    expect: { primary: false },
  }));
}

/** Deleting a tag or template clears every reference to it. These steps put the references back. */
async function stepsToRelink({ record, id }: Target, batch: Batch): Promise<Step[]> {
  if (record === "maintenance" || record === "attachment") return [];
  await batch.refresh();
  const pointing = record === "tag" ? "tag" : "type";
  const key = record === "tag" ? "parentId" : "defaultTemplateId";
  const records = (await recordStore(pointing, batch.homebox).list("")).filter(({ values }) => values[key] === id);
  const things = [...batch.mirror.contents.things.values()].filter(({ tagIds }) => tagIds.includes(id));
  return [
    ...records.map((other): Step => {
      const label = recordName(pointing, other.values);
      return { kind: "change", record: pointing, id: other.id, label, values: { [key]: id }, expect: { [key]: "" } };
    }),
    ...(record === "tag" ? await stepsToRelinkTemplates(id, batch) : []),
    ...things.map(
      (thing): Step => ({ kind: "edit", id: thing.id, label: thing.name, edit: { set: { [TAG + id]: true } } }),
    ),
  ];
}

/** A template forgets a default tag or place that is deleted. */
export async function stepsToRelinkTemplates(deletedId: string, batch: Batch): Promise<Step[]> {
  return (await recordStore("template", batch.homebox).list("")).flatMap(({ id, values }): Step[] => {
    const step = { kind: "change", record: "template", id, label: recordName("template", values) } as const;
    const tagIds = values.defaultTagIds as string[];
    const others = tagIds.filter((tagId) => tagId !== deletedId);
    if (others.length < tagIds.length)
      return [{ ...step, values: { defaultTagIds: tagIds }, expect: { defaultTagIds: others } }];
    if (values.defaultLocationId !== deletedId) return [];
    return [{ ...step, values: { defaultLocationId: deletedId }, expect: { defaultLocationId: "" } }];
  });
}

/** The write has succeeded, so a failure to read it back is ignored here. The next read tries again. */
async function refreshMirror({ record, owner }: Target, { mirror }: Batch): Promise<void> {
  if (record === "tag") await mirror.refresh("tag");
  if (record === "type") await mirror.refresh("entity");
  if (record === "attachment" && owner) await mirror.details.read(owner).catch(() => mirror.details.doubt([owner]));
}

function listFor({ record, owner = "" }: Target, batch: Batch): Promise<Stored[]> {
  return recordStore(record, batch.homebox).list(owner);
}

function ownerOf({ owner }: Target, batch: Batch): string {
  return owner ? batch.idOf(owner) : "";
}

function targetOf({ record, id, owner }: Target): Target {
  return { record, id, owner };
}

function pickValues(values: Values, keys: string[]): Values {
  return Object.fromEntries(keys.map((key) => [key, values[key]]));
}

function withIds(values: Values, { idOf }: Batch): Values {
  const real = ([key, value]: [string, unknown]): [string, unknown] => {
    if (key.endsWith("Ids") && Array.isArray(value)) return [key, value.map(idOf).sort()];
    return [key, key.endsWith("Id") && value ? idOf(String(value)) : value];
  };
  return Object.fromEntries(Object.entries(values).map(real));
}

/** A tag that comes back goes to the top level if its parent has gone meanwhile. */
async function withRealIds({ values, undoes, record }: AddStep | ChangeStep, batch: Batch): Promise<Values> {
  const real = withIds(values, batch);
  if (!undoes || record !== "tag" || !real.parentId) return real;
  await batch.refresh();
  return batch.mirror.contents.tags.has(String(real.parentId)) ? real : { ...real, parentId: "" };
}
