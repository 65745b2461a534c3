import { DRAWINGS } from "./drawings.ts";
import { lazily } from "./media.ts";
import { drawPaper, PAPERS } from "./papers.ts";
import { thumbnailFor } from "./routes/attachments.ts";
import { newRow } from "./stamps.ts";
import type { Attachment, Collection } from "./store.ts";

/** Gives the sample household its pictures and documents. Each is drawn when first downloaded, so starting is no slower. */
export function addSampleFiles(collection: Collection, refs: Record<string, string>): void {
  function add(ref: string, file: Pick<Attachment, "type" | "title" | "mimeType">, draw: () => Promise<Buffer>): void {
    const row = newRow();
    const path = `${collection.id}/documents/${row.id}`;
    const attachment: Attachment = { ...row, ...file, path, primary: file.type === "photo", content: lazily(draw) };
    attachment.thumbnail = thumbnailFor(collection, attachment);
    collection.entities.get(refs[ref] ?? "")?.attachments.push(attachment);
  }

  for (const [ref, svg] of Object.entries(DRAWINGS)) {
    add(ref, { type: "photo", title: `${ref}.jpg`, mimeType: "image/jpeg" }, () => toJpeg(svg));
  }
  for (const paper of PAPERS) {
    add(paper.ref, { type: paper.type, title: paper.title, mimeType: "application/pdf" }, () => drawPaper(paper));
  }
}

async function toJpeg(svg: string): Promise<Buffer> {
  const { default: sharp } = await import("sharp");
  return sharp(Buffer.from(svg)).jpeg({ quality: 90 }).toBuffer();
}
