import type { Operation, OperationId, RawTool } from "../../generated/operations.ts";
import { Failure } from "../../src/base/failure.ts";
import { checkLists } from "../../src/changes/plan/input.ts";
import type { RecordKind } from "../../src/homebox/records.ts";
import type { Reply } from "../../src/mcp/tool.ts";
import type { Context } from "../context.ts";
import { confirmed } from "../shared/submit.ts";
import { createEntity, createFromTemplate, deleteEntity, duplicateEntity, updateEntity } from "./entity-writes.ts";
import { otherWrite } from "./other-writes.ts";
import { addRecord, changeRecord, dropRecord } from "./record-writes.ts";
import type { Args } from "./request.ts";

type Write = (args: Args, context: Context) => Promise<Reply>;

const add =
  (kind: RecordKind): Write =>
  (args, context) =>
    addRecord(kind, args, context);
const change =
  (kind: RecordKind): Write =>
  (args, context) =>
    changeRecord(kind, args, context);
const drop =
  (kind: RecordKind): Write =>
  (args, context) =>
    dropRecord(kind, args, context);

/** The endpoints whose work the write path does in its own steps, which keep what is not named and can be undone. */
const UNDOABLE: Partial<Record<OperationId, Write>> = {
  postEntities: (args, context) => createEntity(args, context, "item"),
  putEntitiesById: (args, context) => updateEntity(args, context, "item"),
  patchEntitiesById: (args, context) => updateEntity(args, context, "item"),
  deleteEntitiesById: (args, context) => deleteEntity(args, context, "item"),
  postEntitiesByIdDuplicate: duplicateEntity,
  postTemplatesByIdCreateItem: createFromTemplate,
  postEntitiesByIdAttachmentsExternal: (
    { id, externalId, title = externalId, attachmentType = "attachment" },
    context,
  ) => addRecord("attachment", { id, url: externalId, title, type: attachmentType }, context),
  putEntitiesByIdAttachmentsByAttachmentId: change("attachment"),
  deleteEntitiesByIdAttachmentsByAttachmentId: drop("attachment"),
  postEntitiesByIdMaintenance: add("maintenance"),
  putMaintenanceById: change("maintenance"),
  deleteMaintenanceById: drop("maintenance"),
  postTags: add("tag"),
  putTagsById: change("tag"),
  deleteTagsById: drop("tag"),
  postEntityTypes: add("type"),
  putEntityTypesById: change("type"),
  deleteEntityTypesById: drop("type"),
  postTemplates: add("template"),
  putTemplatesById: change("template"),
  deleteTemplatesById: drop("template"),
};

export async function runWrite(
  operation: Operation,
  tool: RawTool,
  { confirm, ...args }: Args,
  context: Context,
): Promise<Reply> {
  if (operation.confirm && confirm) return confirmed(String(confirm), context);
  checkLists(args);
  const missing = tool.input.required?.filter((name) => args[name] === undefined) ?? [];
  if (missing.length > 0) throw new Failure(`${missing.join(" and ")} must be given.`);
  if (operation.id === "postActionsWipeInventory" && args.wipeLocations !== true) {
    throw new Failure(
      "Homebox's wipe deletes the places too, whatever wipeLocations says. To keep them, use items_remove with where.",
    );
  }
  const write = UNDOABLE[operation.id as OperationId];
  return write ? write(args, context) : otherWrite(operation, tool, args, context);
}
