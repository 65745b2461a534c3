import { posix } from "node:path";
import type * as T from "../../generated/types.ts";
import { DroppedWrite, unlessMissing } from "./errors.ts";
import type { Homebox } from "./homebox.ts";
import { idOrNone, NIL_ID } from "./ids.ts";
import { lacksThumbnail } from "./thumbnails.ts";

export const LINK_TYPE = "link/url";

/** Everything besides entities that can be added, changed and dropped, and so be undone. */
export type RecordKind = "tag" | "maintenance" | "attachment" | "type" | "template";

/** Under the keys of a PUT. An id that points nowhere is empty. */
export type Values = Record<string, unknown>;

export interface Stored {
  id: string;
  values: Values;
  /** Of an attachment: Homebox may still be drawing its thumbnail. */
  awaitsThumbnail?: boolean;
}

/** `owner` is the entity of a maintenance entry or attachment. Every PUT replaces, so `update` takes all values. */
export interface RecordStore {
  list(owner: string): Promise<Stored[]>;
  create(owner: string, values: Values, content?: Blob): Promise<Stored>;
  update(owner: string, id: string, values: Values): Promise<unknown>;
  remove(owner: string, record: Stored): Promise<unknown>;
}

export function recordStore(kind: RecordKind, homebox: Homebox): RecordStore {
  return { tag: tags, maintenance, attachment: attachments, type: types, template: templates }[kind](homebox);
}

/** Keys that we do not know stay, and so go back to Homebox as they came. */
function stored(record: { id: string }, readOnly: string[], more: Values = {}): Stored {
  const skipped = ["id", "createdAt", "updatedAt", ...readOnly];
  const values = Object.fromEntries(Object.entries(record).filter(([key]) => !skipped.includes(key)));
  return { id: record.id, values: { ...values, ...more } };
}

function tags({ api }: Homebox): RecordStore {
  const read = (tag: T.TagSummary | T.TagOut): Stored =>
    stored(tag, ["parent", "children"], { parentId: idOrNone(tag.parentId) });
  const body = (values: Values): T.TagUpdate => ({ ...values, parentId: values.parentId || NIL_ID }) as T.TagUpdate;
  return {
    list: async () => ((await api.getTags()) ?? []).map(read),
    create: async (_owner, values) => read(await api.postTags({ body: body(values) })),
    update: (_owner, id, values) => api.putTagsById({ id, body: { ...body(values), id } }),
    remove: (_owner, { id }) => api.deleteTagsById({ id }),
  };
}

function maintenance({ api }: Homebox): RecordStore {
  const read = (entry: T.MaintenanceEntry): Stored => stored(entry, ["itemID", "itemName"]);
  const body = (values: Values): T.MaintenanceEntryCreate =>
    ({ ...values, cost: values.cost || "0" }) as T.MaintenanceEntryCreate;
  return {
    list: async (id) => ((await api.getEntitiesByIdMaintenance({ id, status: "both" })) ?? []).map(read),
    create: async (id, values) => read(await api.postEntitiesByIdMaintenance({ id, body: body(values) })),
    update: (_owner, id, values) => api.putMaintenanceById({ id, body: body(values) }),
    remove: (_owner, { id }) => api.deleteMaintenanceById({ id }),
  };
}

export function storedAttachments(record: T.EntityOut | undefined): Stored[] {
  return (record?.attachments ?? []).map((file) => {
    const { id, title, type, primary, mimeType, path } = file;
    const values = { title, type, primary, ...(mimeType === LINK_TYPE && { url: path }) };
    return { id, values, awaitsThumbnail: lacksThumbnail(file) };
  });
}

/** The title that Homebox gives an upload of this name: its last part, without double dots or backslashes. */
export function uploadedTitle(name: unknown): string {
  return posix
    .basename(String(name || "file"))
    .replaceAll("..", "")
    .replaceAll("\\", "");
}

function attachments({ api, thumbnails }: Homebox): RecordStore {
  const list = async (id: string): Promise<Stored[]> =>
    storedAttachments(await unlessMissing(api.getEntitiesById({ id })));
  const update: RecordStore["update"] = (id, attachmentId, { title, type, primary }) =>
    api.putEntitiesByIdAttachmentsByAttachmentId({
      id,
      attachmentId,
      body: { title, type, primary } as T.ItemAttachmentUpdate,
    });
  const upload = (id: string, { title, type, primary, url }: Values, file?: Blob): Promise<T.EntityOut> => {
    const link = { source_type: "link", external_id: url, attachment_type: type, title };
    if (!file)
      return api.postEntitiesByIdAttachmentsExternal({
        id,
        body: link as T.PostEntitiesByIdAttachmentsExternalInput["body"],
      });
    const body = { file, name: title || "file", type, primary: primary === true };
    return api.postEntitiesByIdAttachments({ id, body: body as T.PostEntitiesByIdAttachmentsInput["body"] });
  };
  return {
    list,
    async create(id, values, content) {
      // The reply is the whole entity, and does not say which attachment is the new one.
      const known = (await list(id)).map((file) => file.id);
      const record = await upload(id, values, content);
      const added = storedAttachments(record).filter((file) => !known.includes(file.id));
      // Someone else may have added a file at the same moment.
      const made = added.findLast((file) =>
        content ? file.values.title === uploadedTitle(values.title) : file.values.url === values.url,
      );
      if (!made) throw new DroppedWrite("Homebox took the file, but does not list it.");
      for (const file of record.attachments ?? []) if (file.id === made.id) thumbnails.uploaded(file);
      // An upload's name loses its slashes and double dots; a title set afterwards keeps them.
      if (!content || made.values.title === values.title) return made;
      const renamed = { ...made.values, title: values.title };
      await update(id, made.id, renamed);
      return { id: made.id, values: renamed };
    },
    update,
    async remove(id, { id: attachmentId, awaitsThumbnail }) {
      if (awaitsThumbnail) await thumbnails.drawn(id, attachmentId);
      return api.deleteEntitiesByIdAttachmentsByAttachmentId({ id, attachmentId });
    },
  };
}

function types({ api }: Homebox): RecordStore {
  const read = (type: T.EntityTypeSummary): Stored =>
    stored(type, ["defaultTemplate", "description"], { defaultTemplateId: idOrNone(type.defaultTemplateId) });
  const body = (values: Values): T.EntityTypeUpdate =>
    ({ ...values, defaultTemplateId: values.defaultTemplateId || undefined }) as T.EntityTypeUpdate;
  return {
    list: async () => ((await api.getEntityTypes()) ?? []).map(read),
    create: async (_owner, values) => read(await api.postEntityTypes({ body: body(values) })),
    update: (_owner, id, values) => api.putEntityTypesById({ id, body: { ...body(values), id } }),
    remove: (_owner, { id }) => api.deleteEntityTypesById({ id }),
  };
}

function templates({ api }: Homebox): RecordStore {
  const read = (template: T.EntityTemplateOut): Stored =>
    stored(template, ["defaultLocation", "defaultTags"], {
      defaultLocationId: template.defaultLocation?.id ?? "",
      defaultTagIds: (template.defaultTags ?? []).map((tag) => tag.id).sort(),
      // Homebox stores no other part of a template's field.
      fields: (template.fields ?? []).map(({ name, type, textValue }) => ({ name, type, textValue })),
    });
  const body = (values: Values): T.EntityTemplateUpdate =>
    ({ ...values, defaultLocationId: values.defaultLocationId || NIL_ID }) as T.EntityTemplateUpdate;
  return {
    async list() {
      const summaries = (await api.getTemplates()) ?? [];
      return Promise.all(summaries.map(async ({ id }) => read(await api.getTemplatesById({ id }))));
    },
    create: async (_owner, values) => read(await api.postTemplates({ body: body(values) })),
    update: (_owner, id, values) => api.putTemplatesById({ id, body: { ...body(values), id } }),
    remove: (_owner, { id }) => api.deleteTemplatesById({ id }),
  };
}
