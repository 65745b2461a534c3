import { isUtf8 } from "node:buffer";
import { fileTypeFromBuffer } from "file-type";

/** What a file is, going by its bytes alone. */
export interface Kind {
  family: "picture" | "pdf" | "text" | "other";
  mimeType: string;
  /** Without the dot. Empty if the bytes do not tell. */
  extension: string;
}

/** Enough to tell a PDF and every picture but TIFF. The sniffer would unpack parts of an archive if given more. */
const OPENING_BYTES = 4100;
const TIFF_HEADER = /^(II\*\0|MM\0\*)/;
/** Drawings and cameras' raw files are images too, but Homebox cannot show them as photos. */
export const PICTURE_EXTENSION = /^(jpe?g|a?png|webp|gif|hei[cf]|avif|tiff?|bmp|jxl|ico)$/i;

export async function kindOf(bytes: Uint8Array): Promise<Kind> {
  const opening = Buffer.from(bytes.subarray(0, OPENING_BYTES));
  // Readers accept a PDF whose header comes after some other bytes.
  const isPdf = /(^|[\r\n])\W*%PDF-\d/.test(opening.toString("latin1", 0, 1024));
  // Only its directory tells a TIFF from a camera's raw file, and scanners write that last.
  const telling = TIFF_HEADER.test(opening.toString("latin1", 0, 4)) ? bytes : opening;
  const { mime = "", ext = "" } = (await fileTypeFromBuffer(telling).catch(() => undefined)) ?? {};
  // Some signatures are only two or three letters, which a text file could also start with.
  const isText = !opening.includes(0) && isUtf8(bytes);
  if (PICTURE_EXTENSION.test(ext) && !isText) return { family: "picture", mimeType: mime, extension: ext };
  // A text file may quote a PDF's header, but lacks a PDF's ending.
  const isNote = isText && !Buffer.from(bytes.subarray(-1024)).includes("%%EOF");
  if (mime === "application/pdf" || (isPdf && !mime && !isNote)) {
    return { family: "pdf", mimeType: "application/pdf", extension: "pdf" };
  }
  if (isText) return { family: "text", mimeType: "text/plain", extension: "" };
  return { family: "other", mimeType: mime || "application/octet-stream", extension: ext };
}
