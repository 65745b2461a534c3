import { parse } from "node:path";
import { formatSize } from "../base/bytes.ts";
import { Failure } from "../base/failure.ts";
import { clip, fold, quote } from "../base/text.ts";
import { type Kind, kindOf, PICTURE_EXTENSION } from "../media/kinds.ts";
import type { NamedFile } from "../media/source.ts";

/** A file as it is to be attached. */
export interface Upload {
  title: string;
  type: string;
  primary: boolean;
  bytes: Buffer;
  kind: Kind;
  /** How it differs from what was asked for. */
  notes: string[];
}

export interface AttachOptions {
  type?: string;
  primary?: boolean;
}

const TYPE_IN_NAME = {
  receipt: /receipt|invoice|rechnung|quittung|factur/,
  warranty: /warranty|guarantee|garanti/,
  manual: /manual|guide|instruction|handbook|anleitung|handbuch/,
};
const SAME_FORMAT: Record<string, string> = { jpeg: "jpg", jfif: "jpg", apng: "png", heif: "heic", tiff: "tif" };
const MAX_SHRUNK_SIDE_PIXELS = 4096;

/** The bytes decide the type and the extension: Homebox trusts both, and shows a broken picture if they lie. */
export async function prepareUpload({ name, bytes }: NamedFile, asked: AttachOptions): Promise<Upload> {
  if (bytes.length === 0) throw new Failure(`${quote(name)} is empty.`);
  const kind = await kindOf(bytes);
  const isPicture = kind.family === "picture";
  // Homebox decodes every picture to make its thumbnail.
  if (isPicture) await (await import("../media/images.ts")).checkPicture(bytes, kind.mimeType);
  const title = titleFor(name, kind);
  const isMisfiled = asked.type === "photo" && !isPicture;
  const type = (isMisfiled ? undefined : asked.type) ?? (isPicture ? "photo" : typeIn(title));
  const notes = [
    isMisfiled && `${quote(name)} is ${kind.family === "pdf" ? "a PDF, " : ""}not a picture, so its type is ${type}.`,
    asked.primary === true && type !== "photo" && "Only a photo can be primary.",
  ].filter((note) => note !== false);
  return { title, type, primary: asked.primary === true && type === "photo", bytes, kind, notes };
}

/** The same picture as a JPEG of at most this size. */
export async function shrinkUpload(upload: Upload, maxBytes: number): Promise<Upload> {
  const { toJpeg } = await import("../media/images.ts");
  const bytes = await toJpeg(upload.bytes, MAX_SHRUNK_SIDE_PIXELS, { maxBytes, quality: 88 });
  const kind = await kindOf(bytes);
  const note = `${quote(upload.title)} was too large for Homebox, and was shrunk from ${formatSize(upload.bytes.length)} to a JPEG of ${formatSize(bytes.length)}.`;
  return { ...upload, bytes, kind, title: titleFor(upload.title, kind), notes: [...upload.notes, note] };
}

function titleFor(name: string, { family, extension }: Kind): string {
  const plain = name.replace(/^.*[/\\]/s, "").replace(/[\p{Cc}\p{Bidi_Control}]+/gu, " ");
  const { name: stem, ext } = parse(plain.trim() || "file");
  const given = ext.slice(1).toLowerCase();
  const isKnown = family === "picture" || family === "pdf";
  const format = (one: string): string => SAME_FORMAT[one] ?? one;
  if (!isKnown || format(given) === format(extension)) return clip(stem, 200) + clip(ext, 30);
  const isWrong = given === "pdf" || PICTURE_EXTENSION.test(given);
  return `${clip(isWrong ? stem : stem + ext, 200)}.${extension}`;
}

function typeIn(title: string): string {
  return Object.entries(TYPE_IN_NAME).find(([, words]) => words.test(fold(title)))?.[0] ?? "attachment";
}
