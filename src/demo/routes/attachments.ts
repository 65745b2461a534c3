import { createHash } from "node:crypto";
import { posix } from "node:path";
import { z } from "zod";
import type { Routes, SignedInCall } from "../call.ts";
import { created, file, json, Refusal, Reply } from "../http.ts";
import { flag, isTrue, readForm, readJson, text } from "../input.ts";
import { entitiesOf } from "../inventory.ts";
import { drawThumbnail, lazily, servedType, storedType } from "../media.ts";
import { newRow, stamp, update } from "../stamps.ts";
import type { Attachment, Collection, Entity } from "../store.ts";
import { entityView } from "../views.ts";

const TYPES = ["photo", "manual", "warranty", "attachment", "receipt"];
const PHOTO_NAME = /\.(jpe?g|png|webp|gif|bmp|tiff|avif|ico|heic|jxl)$/i;
const THUMBNAIL_DELAY_MS = 100;

const editForm = z.object({ type: text, title: text, primary: flag });
const linkForm = z.object({ source_type: text, external_id: text, title: text, attachment_type: text });

function storagePath(collection: Collection, hashed: Buffer | string): string {
  return `${collection.id}/documents/${createHash("sha256").update(hashed).digest("hex")}`;
}

function stored(path: string, type: string, title: string, content: Buffer): Attachment {
  return {
    ...newRow(),
    type,
    primary: false,
    path,
    title,
    mimeType: storedType(content),
    content: async () => content,
  };
}

export function thumbnailFor(
  collection: Collection,
  { path, title, mimeType, content }: Attachment,
): Attachment | undefined {
  if (!content || !/^image\/(jpeg|png|gif|webp)/.test(mimeType)) return undefined;
  return {
    ...newRow(),
    type: "thumbnail",
    primary: false,
    path: storagePath(collection, path),
    title: `${title}-thumb`,
    mimeType: "image/webp",
    content: lazily(async () => drawThumbnail(await content())),
  };
}

/** As in Homebox, the thumbnail turns up a little later. */
export function queueThumbnail(collection: Collection, attachment: Attachment): void {
  const thumbnail = thumbnailFor(collection, attachment);
  if (thumbnail) setTimeout(() => update(attachment, { thumbnail }), THUMBNAIL_DELAY_MS).unref();
}

function entityOf({ collection, id }: SignedInCall): Entity {
  const entity = collection.entities.get(id);
  if (!entity) throw new Refusal(500, "ent: entity not found");
  return entity;
}

/** Any entity of the collection may hold it, whichever one the path names. */
function find({ collection, subId }: SignedInCall, orThumbnail = false): [Attachment, Entity] {
  for (const entity of entitiesOf(collection)) {
    for (const attachment of entity.attachments) {
      if (attachment.id === subId) return [attachment, entity];
      if (orThumbnail && attachment.thumbnail?.id === subId) return [attachment.thumbnail, entity];
    }
  }
  throw new Refusal(500, "ent: attachment not found");
}

function demote(attachments: Attachment[]): void {
  const changes = { primary: false, updatedAt: stamp() };
  for (const attachment of attachments) Object.assign(attachment, changes);
}

function badLink(field: string, problem: string): Refusal {
  return new Refusal(400, JSON.stringify([{ field, error: problem }]));
}

function formEncode(title: string): string {
  return new URLSearchParams({ "": title }).toString().slice(1).replaceAll("*", "%2A").replaceAll("%7E", "~");
}

export const attachmentRoutes: Routes = {
  async "POST /entities/:id/attachments"(call) {
    const form = await readForm(call, new Refusal(400, "failed to parse multipart form"));
    const upload = form.get("file");
    const name = form.get("name");
    if (!(upload instanceof Blob) || !name) {
      const missing = [upload instanceof Blob ? [] : "file", name ? [] : "name"].flat();
      return json(
        422,
        missing.map((field) => ({ field, error: `${field} is required` })),
      );
    }
    const title = posix.basename(String(name)).replace(/\.\.|\\/g, "");
    const type = String(form.get("type") || (PHOTO_NAME.test(title) ? "photo" : "attachment"));
    const content = Buffer.from(await upload.arrayBuffer());
    const attachment = stored(storagePath(call.collection, content), type, title, content);
    const entity = entityOf(call);
    if (type === "photo") {
      const asked = isTrue(form.get("primary"));
      attachment.primary = asked || !entity.attachments.some((other) => other.type === "photo");
      if (asked) demote(entity.attachments);
    }
    // With an unknown type the file is dropped, and the answer is a success all the same.
    if (TYPES.includes(type)) entity.attachments.push(attachment);
    queueThumbnail(call.collection, attachment);
    return created(entityView(entity));
  },

  "POST /entities/:id/attachments/external"(call) {
    const form = readJson(call, linkForm);
    const source = form.source_type.trim();
    const path = form.external_id.trim();
    const type = form.attachment_type.trim();
    if (!source) throw badLink("source_type", "source_type is required");
    if (!path) throw badLink("external_id", "external_id is required");
    if (source !== "link") throw badLink("source_type", `unknown source_type "${source}"`);
    if (!/^https?:\/\/[^/?@\s]+([/?]|$)/i.test(path)) {
      throw badLink("external_id", "external_id must be a valid http/https URL");
    }
    const entity = entityOf(call);
    entity.attachments.push({
      ...newRow(),
      type: TYPES.includes(type) ? type : "attachment",
      primary: false,
      path,
      title: form.title.trim() || path.replace(/\?.*/, ""),
      mimeType: "link/url",
    });
    return created(entityView(entity));
  },

  async "GET /entities/:id/attachments/:attachment_id"(call) {
    const [{ content, title, mimeType, path }] = find(call, true);
    if (!content) {
      const location = new URL(path).href;
      const page = `<a href="${location.replaceAll("&", "&amp;")}">Found</a>.\n\n`;
      return new Reply(302, { location, "content-type": "text/html; charset=utf-8" }, page);
    }
    const shown = /^image\/|^application\/pdf/.test(mimeType) ? "inline" : "attachment";
    const bytes = await content();
    return file(servedType(title, bytes), bytes, `${shown}; filename*=UTF-8''${formEncode(title)}`);
  },

  "PUT /entities/:id/attachments/:attachment_id"(call) {
    const { type, title, primary } = readJson(call, editForm, new Refusal(400, "unreadable body"));
    const [attachment, holder] = find(call);
    if (!TYPES.includes(type)) {
      const problem = `attachment: invalid enum value for type field: "${type}"`;
      throw new Refusal(500, `ent: validator failed for field "Attachment.type": ${problem}`);
    }
    const leads = primary && type === "photo";
    if (leads) demote(holder.attachments.filter((other) => other.type === "photo"));
    update(attachment, { type, title, primary: leads });
    return entityView(entityOf(call));
  },

  "DELETE /entities/:id/attachments/:attachment_id"(call) {
    const [attachment, holder] = find(call);
    holder.attachments = holder.attachments.filter((other) => other !== attachment);
  },
};
