import { LRUCache } from "lru-cache";
import { checkSize, MEGABYTE } from "../../src/base/bytes.ts";
import { quote } from "../../src/base/text.ts";
import type { Attachment, Thing } from "../../src/inventory/thing.ts";
import type { Document } from "../../src/media/documents.ts";
import type { Box } from "../../src/media/images.ts";
import type { Context } from "../context.ts";

/** What a model can be shown of a file. */
export type Content = { jpeg: Buffer } | { document: Document } | { description: string };

/** Twice the size shown, which keeps small print sharp. */
const DRAWING_PIXELS = 2048;

/** An attachment's bytes never change. Only a record just read from Homebox leads here, so access is still checked. */
const contents = new LRUCache<string, Content>({ maxSize: 32 * MEGABYTE, sizeCalculation: sizeOf });

export async function download(
  thing: Thing,
  file: Pick<Attachment, "id" | "title">,
  context: Context,
): Promise<Buffer> {
  const { homebox } = await context.workspace();
  const wanted = { id: thing.id, attachmentId: file.id };
  const response = await homebox.api.getEntitiesByIdAttachmentsByAttachmentId(wanted, context.signal);
  const bytes = Buffer.from(await response.arrayBuffer());
  checkSize(quote(file.title), bytes.length);
  return bytes;
}

export function storedContent(thing: Thing, file: Attachment, context: Context, crop?: Box): Promise<Content> {
  return remembered(`${file.id} ${crop}`, context, async () =>
    contentOf(await download(thing, file, context), context, crop),
  );
}

/** A PDF's page as it looks. */
export function storedPage(
  thing: Thing,
  file: Attachment,
  page: number,
  context: Context,
  crop?: Box,
): Promise<Content> {
  return remembered(`${file.id} page ${page} ${crop}`, context, async () =>
    pageOf(await download(thing, file, context), page, context, crop),
  );
}

/** Goes by the bytes, whatever the file is called or filed as. */
export async function contentOf(bytes: Buffer, { signal }: Context, crop?: Box): Promise<Content> {
  const { family, mimeType } = await (await import("../../src/media/kinds.ts")).kindOf(bytes);
  if (family === "other") return { description: `it is no picture, PDF or UTF-8 text (${mimeType}).` };
  if (family === "picture") return { jpeg: await (await import("../../src/media/images.ts")).toPreview(bytes, crop) };
  const { readPdf, readText } = await import("../../src/media/documents.ts");
  return { document: family === "pdf" ? await readPdf(bytes, signal) : readText(bytes) };
}

export async function pageOf(bytes: Buffer, page: number, { signal }: Context, crop?: Box): Promise<Content> {
  const { drawPages } = await import("../../src/media/documents.ts");
  const [pixels] = (await drawPages(bytes, { pages: [page], longestSide: DRAWING_PIXELS, crop }, signal)).pictures;
  if (!pixels) return { description: "there is no such page." };
  return { jpeg: await (await import("../../src/media/images.ts")).toPreview(pixels) };
}

async function remembered(what: string, context: Context, make: () => Promise<Content>): Promise<Content> {
  const key = `${(await context.workspace()).folder} ${what}`;
  const content = contents.get(key) ?? (await make());
  contents.set(key, content);
  return content;
}

function sizeOf(content: Content): number {
  if ("jpeg" in content) return content.jpeg.length;
  // Two bytes a character, and as much again for the copy that is searched.
  return "document" in content ? content.document.pages.reduce((size, page) => size + 4 * page.length, 1000) : 1000;
}
