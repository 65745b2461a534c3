// What an attachment is, going by Homebox's record of it, before any download.
import { type Attachment, isLink } from "../../src/inventory/thing.ts";

const PAPERWORK = ["manual", "receipt", "warranty"];

/** Homebox records a type that it takes from the bytes, but it does not know HEIC, AVIF or TIFF. */
export function isPicture({ mimeType, type, title }: Attachment): boolean {
  if (mimeType !== "" && mimeType !== "application/octet-stream") return mimeType.startsWith("image/");
  return type === "photo" || /\.(hei[cf]|avif|tiff?|jpe?g|png|webp|gif)$/i.test(title);
}

/** A PDF or a text file. Homebox does not know a PDF whose header comes late. */
export function isDocument(file: Attachment): boolean {
  if (isLink(file) || isPicture(file)) return false;
  return /^(application\/pdf|text\/)/.test(file.mimeType) || /\.(pdf|txt)$/i.test(file.title);
}

export function isPaperwork({ type }: Attachment): boolean {
  return PAPERWORK.includes(type);
}
