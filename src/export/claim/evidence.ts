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
  const leafOf = async (page: Buffer | string): Promise<Leaf> =>
    typeof page === "string" ? { text: page } : { load: await spool.keep(page) };
  const gather = async (exhibit: Exhibit): Promise<void> => {
    task.signal.throwIfAborted();
    const content = await contentOf(exhibit, homebox, task).catch((error) => {
      if (!(error instanceof Failure) || error instanceof HomeboxError) throw error;
      exhibit.problem = error.message;
    });
    if (content) {
      const leaves = await Promise.all(content.pages.map(leafOf));
      evidence.set(exhibit, { leaves, pageCount: content.pageCount });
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

/** A file's pages, each as a JPEG or as text. */
async function contentOf(
  exhibit: Exhibit,
  homebox: Homebox,
  task: Task,
): Promise<{ pages: (Buffer | string)[]; pageCount: number }> {
  const bytes = await download(exhibit, homebox, task);
  if (bytes.length === 0) throw new Failure("The file is empty.");
  const isPhoto = exhibit.file.type === "photo";
  const longestSide = isPhoto ? PHOTO_SIDE : RECEIPT_SIDE;
  const jpegOf = (picture: Uint8Array | Pixels): Promise<Buffer> => toJpeg(picture, longestSide, { quality: 70 });
  const { family } = await kindOf(bytes);
  if (family === "picture") return { pages: [await jpegOf(bytes)], pageCount: 1 };
  if (family === "pdf") {
    const pages = Array.from({ length: MAX_RECEIPT_PAGES }, (_, at) => at + 1);
    const { pictures, pageCount } = await drawPages(bytes, { pages, longestSide }, task.signal);
    return { pages: await Promise.all(pictures.map(jpegOf)), pageCount };
  }
  if (family !== "text" || isPhoto) throw new Failure("The file is not a picture or a PDF.");
  const { pages, pageCount } = readText(bytes);
  return { pages: pages.slice(0, MAX_RECEIPT_PAGES), pageCount };
}
