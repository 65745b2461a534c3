import type { EntityFieldData } from "../../generated/types.ts";
import { Failure } from "../../src/base/failure.ts";
import { nameKey, quote } from "../../src/base/text.ts";
import type { EditInput, ItemInput } from "../../src/changes/plan/input.ts";
import { planRemoval } from "../../src/changes/plan/removal.ts";
import type { Planner } from "../../src/changes/planner.ts";
import { FIELD, slotsOf, TAG } from "../../src/changes/slots.ts";
import { NIL_ID } from "../../src/homebox/ids.ts";
import { type FieldValue, fieldValue, type Thing } from "../../src/inventory/thing.ts";
import type { Reply } from "../../src/mcp/tool.ts";
import type { Context } from "../context.ts";
import { checkWholeStack } from "../items/stacks.ts";
import { cappedJson } from "../shared/capped-json.ts";
import { copyFiles, copyMaintenance } from "../shared/copying.ts";
import { recordOf } from "../shared/records.ts";
import { applied, confirmed, newPlanner, submit } from "../shared/submit.ts";
import { findTemplate, withDefaults } from "../shared/templates.ts";
import type { Args } from "./request.ts";

type Kind = "item" | "place";

/** The arguments of the raw and the baseline's entity tools: the keys of Homebox's own bodies. */
type EntityArgs = Omit<ItemInput, "fields"> & {
  id?: string;
  parentId?: string | null;
  tagIds?: string[];
  entityTypeId?: string;
  fields?: Partial<EntityFieldData>[];
};

export async function createEntity(args: Args, context: Context, kind: Kind): Promise<Reply> {
  const planner = await newPlanner(context);
  const id = planner.add({ isPlace: kind === "place", ...editOf(args, planner).set });
  return recordReply(planner, `Add ${args.name}`, id, context);
}

export async function updateEntity(args: Args, context: Context, kind: Kind): Promise<Reply> {
  const planner = await newPlanner(context);
  const known = planner.target(String(args.id), kind);
  const thing = args.fields ? await (await context.workspace()).inventory.live(known) : known;
  const edit = editOf(args, planner, thing);
  checkWholeStack(thing, edit);
  planner.edit(thing, edit);
  return recordReply(planner, `Edit ${thing.name}`, thing.id, context);
}

export async function deleteEntity(
  { id, moveContentsTo, confirm }: Args,
  context: Context,
  kind: Kind,
): Promise<Reply> {
  if (confirm) return confirmed(String(confirm), context);
  if (!id) throw new Failure("id must be given.");
  const planner = await newPlanner(context);
  const thing = planner.target(String(id), kind);
  planRemoval(planner, [thing], { permanent: true, moveContentsTo: moveContentsTo as string | undefined });
  return submit(planner, planner.plan(`Delete ${thing.name}`), context, true);
}

/** Homebox's own copy takes the next asset ID, whoever had it, and cannot be told from an original if its reply is lost. */
export async function duplicateEntity(args: Args, context: Context): Promise<Reply> {
  const planner = await newPlanner(context);
  const original = await (await context.workspace()).inventory.live(planner.target(String(args.id)));
  const copied = Object.entries(slotsOf(original)).filter(
    ([key]) => key !== "assetId" && (args.copyCustomFields || !key.startsWith(FIELD)),
  );
  const id = planner.add({
    slots: { quantity: 0, ...Object.fromEntries(copied), name: `${args.copyPrefix ?? "Copy of "}${original.name}` },
  });
  if (args.copyAttachments) await copyFiles(original, { id, attachments: [] }, planner, context);
  if (args.copyMaintenance) await copyMaintenance(original, id, planner, context);
  return recordReply(planner, `Copy ${original.name}`, id, context);
}

/** Homebox's own route leaves out the template's tags and description. */
export async function createFromTemplate({ id, ...args }: Args, context: Context): Promise<Reply> {
  const planner = await newPlanner(context);
  const item = withDefaults(editOf(args, planner).set ?? {}, await findTemplate(String(id), context));
  return recordReply(planner, `Add ${args.name}`, planner.add(item), context);
}

/** These tools take ids, so a parent or tag that does not exist is an error rather than something to make. */
function editOf(args: Args, planner: Planner, thing?: Thing): EditInput {
  const { id: _id, parentId, tagIds, entityTypeId, fields, ...plain } = args as EntityArgs;
  const isTopLevel = parentId === null || parentId === NIL_ID || parentId === "/";
  const given = fields?.map((field) => namedField(field, thing));
  const renamed = given?.flatMap(({ was, name }) => (was && nameKey(was) !== nameKey(name) ? [was] : [])) ?? [];
  const untagged =
    tagIds?.length === 0 ? Object.fromEntries((thing?.tagIds ?? []).map((id) => [TAG + id, null])) : undefined;
  const set: ItemInput = {
    ...plain,
    parent: parentId && !isTopLevel ? planner.target(parentId).id : undefined,
    tags: tagIds?.map((tag) => planner.snapshot.resolve(tag, "tag").id),
    type: entityTypeId,
    fields: given?.map(({ was: _was, ...field }) => field),
    slots: untagged,
  };
  return { set, clear: [...(isTopLevel ? ["parent"] : []), ...renamed.map((name) => `field.${name}`)] };
}

/** A field is named by its name or its id, and its type follows from whichever value is given. */
function namedField(
  field: Partial<EntityFieldData>,
  thing: Thing | undefined,
): NonNullable<ItemInput["fields"]>[number] & { was?: string } {
  const existing = thing?.fields.find(({ id }) => id === field.id);
  const name = field.name ?? existing?.name;
  if (!name) throw new Failure("Each of fields needs a name.");
  if (field.type && !["text", "number", "boolean", "time"].includes(field.type)) {
    throw new Failure(
      `The type of the field ${quote(name)} must be text, number or boolean, not ${quote(field.type)}.`,
    );
  }
  const namesakes = thing?.fields.filter((other) => nameKey(other.name) === nameKey(existing?.name ?? name)) ?? [];
  const isRenamed = existing !== undefined && nameKey(existing.name) !== nameKey(name);
  if (isRenamed && (namesakes.length > 1 || thing?.fields.some((other) => nameKey(other.name) === nameKey(name)))) {
    throw new Failure(
      `Renaming ${quote(existing.name)} would lose a value, since two fields would have, or have, one name. Do it in Homebox.`,
    );
  }
  const value = givenValue(field, field.type ?? namesakes[0]?.type);
  return {
    name,
    value: value ?? (isRenamed ? fieldValue(existing) : undefined),
    type: field.type,
    was: existing?.name,
  };
}

/** Models fill the unused values with "", 0 and false, so one of those counts only if it is of `type`, or alone. */
function givenValue(field: Partial<EntityFieldData>, type = ""): FieldValue | undefined {
  const byType: Record<string, FieldValue | undefined> = {
    text: field.textValue,
    number: field.numberValue,
    boolean: field.booleanValue,
  };
  const ofType = byType[type];
  if (ofType) return ofType;
  const given = Object.values(byType).filter((value) => value !== undefined);
  const filled = given.find(Boolean);
  if (filled) return filled;
  if (ofType !== undefined) return ofType;
  return given.length === 1 ? given[0] : undefined;
}

/** The record as Homebox now holds it, with the change's id. */
async function recordReply(planner: Planner, title: string, plannedId: string, context: Context): Promise<string> {
  const report = await applied(planner.plan(title), context);
  const outcome = report.outcomes[report.plan.steps.findIndex((step) => "id" in step && step.id === plannedId)];
  const { snapshot } = (await context.workspace()).inventory;
  const thing = snapshot.things.get(outcome?.id ?? "");
  return cappedJson({ ...(thing && recordOf(thing, snapshot)), change: report.id, changed: outcome?.summary });
}
