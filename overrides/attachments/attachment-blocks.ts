import type { ContentBlock } from "@modelcontextprotocol/server";
import { clip, oneLine, plural, quote } from "../../src/base/text.ts";
import { checkLength } from "../../src/inventory/references.ts";
import { type Attachment, isLink, type Thing } from "../../src/inventory/thing.ts";
import type { Box } from "../../src/media/images.ts";
import type { Context } from "../context.ts";
import type { ExcerptOptions } from "./excerpts.ts";
import { isPaperwork, isPicture } from "./file-roles.ts";
import { type GalleryEntry, galleryBlocks, MAX_PICTURES, textBlock } from "./gallery.ts";
import { storedContent, storedPage } from "./stored.ts";

export interface AttachmentArgs extends ExcerptOptions {
  includeAttachments?: "photos" | "documents" | "all";
}

const MAX_DOCUMENTS = 12;

/** A thing's photos and the text of its documents. `page` is a page of its documents, or with "photos", of those. */
export async function attachmentBlocks(thing: Thing, args: AttachmentArgs, context: Context): Promise<ContentBlock[]> {
  const { includeAttachments = "documents", find, page } = args;
  checkLength(find ?? "", "find");
  const withDocuments = includeAttachments !== "photos" || find !== undefined;
  // A photographed receipt is a document too.
  const pictures = picturesOf(thing).filter((file) => includeAttachments !== "documents" || isPaperwork(file));
  const documents = withDocuments ? thing.attachments.filter((file) => !isPicture(file)) : [];
  if (pictures.length + documents.length === 0) {
    return [textBlock(`It has no ${includeAttachments === "all" ? "files" : includeAttachments}.`)];
  }
  const first = documents.length === 0 && page ? (page - 1) * MAX_PICTURES : 0;
  const shown = pictures.slice(first, first + MAX_PICTURES);
  const entries = [...shown, ...documents.slice(0, MAX_DOCUMENTS)].map((file) => galleryEntryOf(thing, file, context));
  const notes = [
    shown.length < pictures.length &&
      `${shown.length} of ${plural(pictures.length, "picture")} shown. includeAttachments=photos shows ${MAX_PICTURES} on each page.`,
    documents.length > MAX_DOCUMENTS &&
      `Only ${MAX_DOCUMENTS} of ${documents.length} documents were read. items_attachment_get reads any one.`,
  ];
  return [...(await galleryBlocks(entries, args)), ...notes.filter((note) => note !== false).map(textBlock)];
}

/** The primary photo, then the other photos, then pictures filed as something else. */
export function picturesOf(thing: Thing): Attachment[] {
  const rank = (file: Attachment): number => (file.type === "photo" ? Number(!file.primary) : 2);
  return thing.attachments.filter(isPicture).sort((a, b) => rank(a) - rank(b));
}

export function galleryEntryOf(thing: Thing, file: Attachment, context: Context, crop?: Box): GalleryEntry {
  const link = { description: `it is a link, which was not followed: ${clip(oneLine(file.path), 500)}` };
  return {
    heading: `${quote(file.title)} (${file.type}${file.primary ? ", primary" : ""})`,
    content: async () => (isLink(file) ? link : storedContent(thing, file, context, crop)),
    draw: (page) => storedPage(thing, file, page, context, crop),
  };
}
