import { Failure } from "../../src/base/failure.ts";
import { didYouMean, nameKey, plural, quote } from "../../src/base/text.ts";
import { namesakesOf } from "../../src/changes/apply/namesakes.ts";
import { RECORD_NOUNS, recordName } from "../../src/changes/describe.ts";
import { dayOf } from "../../src/changes/plan/input.ts";
import type { Planner } from "../../src/changes/planner.ts";
import { idOrNone } from "../../src/homebox/ids.ts";
import { checkTexts, MAX_TAG_DEPTH } from "../../src/homebox/limits.ts";
import { type RecordKind, recordStore, type Stored, type Values } from "../../src/homebox/records.ts";
import type { Snapshot } from "../../src/inventory/snapshot.ts";
import type { Context } from "../context.ts";
import { cappedJson } from "../shared/capped-json.ts";
import { recordOf } from "../shared/records.ts";
import { applied, newPlanner, submit } from "../shared/submit.ts";
import { findTemplate } from "../shared/templates.ts";
import type { Args } from "./request.ts";

interface Found extends Stored {
  owner: string | undefined;
  label: string;
}

export async function addRecord(kind: RecordKind, { id, ...args }: Args, context: Context): Promise<string> {
  const planner = await newPlanner(context);
  const owner = id === undefined ? undefined : planner.target(String(id)).id;
  const values = checkedValues(kind, await withTemplateId(args, context), planner.snapshot);
  if (kind === "maintenance" && !values.completedDate && !values.scheduledDate) {
    throw new Failure("A maintenance entry needs a scheduledDate or a completedDate.");
  }
  if (kind === "attachment")
    planner.attach(owner ?? "", { url: String(values.url), title: String(values.title), type: String(values.type) });
  else planner.addRecord(kind, values, { owner });
  return storedReply(kind, planner, `Add ${recordName(kind, values)}`, owner, context, () =>
    checkAgainstOthers(kind, values, undefined, context),
  );
}

export async function changeRecord(kind: RecordKind, args: Args, context: Context): Promise<string> {
  const planner = await newPlanner(context);
  const { id, owner, label, values: existing } = await find(kind, args, planner, context);
  const { id: _id, entryId: _entryId, attachmentId: _attachmentId, ...given } = args;
  const values = checkedValues(kind, await withTemplateId(given, context), planner.snapshot, { id, values: existing });
  planner.steps.push({ kind: "change", record: kind, id, owner, label, values });
  return storedReply(kind, planner, `Edit ${recordName(kind, existing)}`, owner, context, () =>
    checkAgainstOthers(kind, values, id, context),
  );
}

export async function dropRecord(kind: RecordKind, args: Args, context: Context): Promise<string> {
  const planner = await newPlanner(context);
  const { id, owner, label, values } = await find(kind, args, planner, context);
  const users = planner.snapshot.all.filter((thing) => thing.tagIds.includes(id) || thing.typeId === id);
  if (kind === "type" && users.length > 0) {
    throw new Failure(
      `${plural(users.length, "thing")} of this type must get another first; where type:${quote(String(values.name))} finds them.`,
    );
  }
  planner.steps.push({ kind: "drop", record: kind, id, owner, label, expect: values });
  const notes =
    kind === "tag" ? [`It is on ${plural(users.length, "thing")}. Its child tags move to the top level.`] : [];
  return submit(planner, planner.plan(`Delete ${recordName(kind, values)}`, { notes }), context, true);
}

async function find(kind: RecordKind, args: Args, planner: Planner, context: Context): Promise<Found> {
  const { homebox, inventory } = await context.workspace();
  const given = String(args.attachmentId ?? args.entryId ?? args.id);
  const wanted = kind === "tag" ? planner.snapshot.resolve(given, "tag").id : nameKey(given);
  let owner = kind === "attachment" ? planner.target(String(args.id)).id : undefined;
  if (kind === "maintenance") owner = (await inventory.maintenance()).find(({ id }) => id === wanted)?.itemID;
  const records = kind === "maintenance" && !owner ? [] : await recordStore(kind, homebox).list(owner ?? "");
  const nameOf = ({ values }: Stored): string => String(values.name ?? values.title);
  const [found, duplicate] = records.filter((record) => record.id === wanted || nameKey(nameOf(record)) === wanted);
  if (duplicate) throw new Failure(`${quote(given)} is ambiguous. Give the id of one.`);
  if (!found) {
    throw new Failure(
      `There is no ${RECORD_NOUNS[kind]} ${quote(given)} here.${didYouMean(
        given,
        records.flatMap((record) => [record.id, nameOf(record)]),
      )}`,
    );
  }
  return { ...found, owner, label: owner ? planner.labelOf(owner) : recordName(kind, found.values) };
}

async function withTemplateId(args: Args, context: Context): Promise<Args> {
  const reference = idOrNone(args.defaultTemplateId as string | undefined);
  return reference ? { ...args, defaultTemplateId: (await findTemplate(reference, context)).id } : args;
}

/** Resolves references, and refuses what Homebox would answer with a bare 500 or store as something else. */
function checkedValues(kind: RecordKind, args: Args, snapshot: Snapshot, existing?: Stored): Values {
  const values: Values = { ...args };
  for (const [key, value] of Object.entries(args)) {
    if (key.endsWith("Date")) values[key] = dayOf(key, String(value));
    if (key === "cost") values[key] = costOf(String(value));
    if (key === "parentId") values[key] = idOrNone(value as string | null) && snapshot.resolve(String(value), "tag").id;
    if (key === "defaultLocationId") values[key] = snapshot.resolve(String(value), "place").id;
    if (key === "defaultTagIds") values[key] = (value as string[]).map((tag) => snapshot.resolve(tag, "tag").id);
    if (key === "fields") values[key] = templateFields(value as Values[], (existing?.values.fields ?? []) as Values[]);
  }
  checkTexts(kind, values);
  if (values.primary === true && (values.type ?? existing?.values.type) !== "photo")
    throw new Failure("Only a photo can be primary.");
  return values;
}

function costOf(text: string): string {
  if (!/^\d+(\.\d+)?$/.test(text.trim()))
    throw new Failure(`cost must be a decimal such as 12.50, not ${quote(text)}.`);
  return String(Number(text));
}

/** The fields that are named change, and the others stay. */
function templateFields(given: Values[], existing: Values[]): Values[] {
  const byName = new Map(existing.map((field) => [nameKey(String(field.name)), field]));
  for (const { name = "", type, textValue, numberValue, booleanValue } of given) {
    checkTexts("field", { name, textValue }, " of a template's field");
    if (numberValue || booleanValue || (type && type !== "text"))
      throw new Failure("Homebox stores only text fields in a template.");
    const key = nameKey(String(name));
    byName.set(key, { name, type: "text", textValue: textValue ?? byName.get(key)?.textValue ?? "" });
  }
  return [...byName.values()];
}

/** Checks new values against the other tags, types or templates as they are now. Without `id`, the record is new. */
async function checkAgainstOthers(
  kind: RecordKind,
  values: Values,
  id: string | undefined,
  context: Context,
): Promise<void> {
  if (kind === "attachment" || kind === "maintenance") return;
  const { homebox, inventory } = await context.workspace();
  if (values.parentId) {
    await inventory.mirror.refresh("tag");
    checkTagParent(String(values.parentId), id, await inventory.read(context));
  }
  const records = await recordStore(kind, homebox).list("");
  const existing = records.find((record) => record.id === id);
  const namesakes = namesakesOf(kind, { ...existing?.values, ...values }, records);
  // Duplicates that were made in Homebox can still be edited.
  if (existing && namesakes.includes(existing)) return;
  const [duplicate] = namesakes;
  if (!duplicate) return;
  const name = quote(String(duplicate.values.name));
  throw new Failure(
    `There is a ${RECORD_NOUNS[kind]} ${name} already (${duplicate.id}), and a second would make both ambiguous. ` +
      `Nothing was changed. ${adviceForDuplicate(kind, duplicate.id, id)}`,
  );
}

function adviceForDuplicate(kind: RecordKind, duplicateId: string, id: string | undefined): string {
  if (!id) return "Use that one, or choose another name.";
  if (kind === "tag") return `To join the two, call tags_merge with keep="${duplicateId}" and duplicate="${id}".`;
  if (kind === "type") return "To join the two, give its things the other type by items_edit, then delete it.";
  return "Choose another name.";
}

function checkTagParent(parentId: string, id: string | undefined, snapshot: Snapshot): void {
  const depthOf = (tagId = ""): number => snapshot.tagAncestors(snapshot.resolve(tagId, "tag")).length + 1;
  const family = id ? [...snapshot.tagFamily(id)] : [];
  if (family.includes(parentId)) throw new Failure("A tag cannot go under itself or one of its own child tags.");
  const height = id ? Math.max(...family.map(depthOf)) - depthOf(id) + 1 : 1;
  if (depthOf(parentId) + height > MAX_TAG_DEPTH)
    throw new Failure(`Homebox nests tags at most ${MAX_TAG_DEPTH} deep.`);
}

/** What Homebox's own endpoint would reply, which for a file is its entity, with the change's id. */
async function storedReply(
  kind: RecordKind,
  planner: Planner,
  title: string,
  owner: string | undefined,
  context: Context,
  precondition: () => Promise<void>,
): Promise<string> {
  const { id: change, outcomes } = await applied(planner.plan(title), context, precondition);
  const { snapshot } = (await context.workspace()).inventory;
  const { id, summary: changed, reply } = outcomes.at(-1) ?? {};
  const entity = kind === "attachment" ? snapshot.things.get(owner ?? "") : undefined;
  return cappedJson({ ...(entity ? recordOf(entity, snapshot) : { id, ...(reply as Values) }), change, changed });
}
