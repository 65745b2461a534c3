/** Fetches a claim's photos and receipts, and turns them into what a page can show. */
import pLimit from "p-limit";
import { checkSize } from "../../base/bytes.ts";
import { Failure } from "../../base/failure.ts";
import type { Task } from "../../base/task.ts";
import { HomeboxError } from "../../homebox/errors.ts";
import type { Homebox } from "../../homebox/homebox.ts";
import { drawPages, readText } from "../../media/documents.ts";
import { type Pixels, toJpeg } from "../../media/images.ts";
import { kindOf } from "../../media/kinds.ts";
import type { Exhibit } from "./lines.ts";
import type { Spool } from "./spool.ts";

const AT_A_TIME = 3;
/** In pixels. Both print at over 140 dpi. */
const PHOTO_SIDE = 900;
const RECEIPT_SIDE = 1400;
/** A receipt with more is mostly terms and conditions. Its caption says how many there are. */
const MAX_RECEIPT_PAGES = 10;

/** One picture, or one page of a receipt that is plain text. */
export type Leaf = { load(): Promise<Buffer> } | { text: string };

export interface Evidence {
  leaves: Leaf[];
  /** More than the leaves, if some pages are left out. */
  pageCount: number;
}

/** An exhibit that cannot be read gets its `problem`, and does not stop the claim. A Homebox that stops answering does. */
export async function gatherEvidence(
  exhibits: Exhibit[],
  homebox: Homebox,
  spool: Spool,
  task: Task,
): Promise<Map<Exhibit, Evidence>> {
  const evidence = new Map<Exhibit, Evidence>();
  const wanted = exhibits.filter(({ problem }) => !problem);
  const inTurn = pLimit(AT_A_TIME);
  let done = 0;
  const gather = async (exhibit: Exhibit): Promise<void> => {
    task.signal.throwIfAborted();
    try {
      evidence.set(exhibit, await evidenceIn(await download(exhibit, homebox, task), exhibit, spool, task));
    } catch (error) {
      if (!(error instanceof Failure) || error instanceof HomeboxError) throw error;
      exhibit.problem = error.message;
    }
    task.progress(++done, wanted.length, "Reading photos and receipts");
  };
  try {
    await inTurn.map(wanted, gather);
  } finally {
    inTurn.clearQueue();
  }
  return evidence;
}

async function download({ item, file }: Exhibit, homebox: Homebox, { signal }: Task): Promise<Buffer> {
  const response = await homebox.api
    .getEntitiesByIdAttachmentsByAttachmentId({ id: item.id, attachmentId: file.id }, signal)
    .catch((error) => {
      // Homebox answers 500 for a file that is gone from its storage.
      const isGone = error instanceof HomeboxError && (error.status === 404 || error.status === 500);
      throw isGone ? new Failure("Homebox could not give the file.") : error;
    });
  const bytes = Buffer.from(await response.arrayBuffer());
  checkSize("The file", bytes.length);
  return bytes;
}

async function evidenceIn(bytes: Buffer, { file }: Exhibit, spool: Spool, { signal }: Task): Promise<Evidence> {
  const longestSide = file.type === "photo" ? PHOTO_SIDE : RECEIPT_SIDE;
  const leafOf = async (picture: Uint8Array | Pixels): Promise<Leaf> => ({
    load: await spool.keep(await toJpeg(picture, longestSide, { quality: 70 })),
  });
  const { family } = await kindOf(bytes);
  if (family === "picture") return { leaves: [await leafOf(bytes)], pageCount: 1 };
  if (family === "pdf") {
    const pages = Array.from({ length: MAX_RECEIPT_PAGES }, (_, at) => at + 1);
    const { pictures, pageCount } = await drawPages(bytes, { pages, longestSide }, signal);
    return { leaves: await Promise.all(pictures.map(leafOf)), pageCount };
  }
  if (bytes.length === 0) throw new Failure("The file is empty.");
  if (family !== "text" || file.type === "photo") throw new Failure("The file is not a picture or a PDF.");
  const { pages, pageCount } = readText(bytes);
  return { leaves: pages.slice(0, MAX_RECEIPT_PAGES).map((text) => ({ text })), pageCount };
}
