import type { ContentBlock } from "@modelcontextprotocol/server";
import { Failure } from "../../src/base/failure.ts";
import { errorKindOf } from "../../src/homebox/errors.ts";
import type { ExcerptOptions } from "./excerpts.ts";
import type { Content } from "./stored.ts";

/** As base64, and with the text beside them, this many stay under Claude Desktop's 1 MB for a result. */
export const MAX_PICTURES = 6;
const ROOM_FOR_PAGES = 12_000;
/** One page that was asked for comes whole, however dense. */
const ROOM_FOR_ONE_PAGE = 24_000;

/** A file that is to be shown. */
export interface GalleryEntry {
  heading: string;
  content(): Promise<Content>;
  draw(page: number): Promise<Content>;
}

/** Shows files within one reply's limits. A file that cannot be read is named with the cause, and the rest go on. */
export async function galleryBlocks(entries: GalleryEntry[], options: ExcerptOptions): Promise<ContentBlock[]> {
  const loaded: (GalleryEntry & { shown: Content })[] = [];
  // In turn, so that one file's memory is not held against another's limit.
  for (const entry of entries) loaded.push({ ...entry, shown: await orProblem(entry.content()) });
  const documents = loaded.filter(({ shown }) => "document" in shown).length;
  const room = Math.floor((options.page || documents > 2 ? ROOM_FOR_ONE_PAGE : ROOM_FOR_PAGES) / documents);
  let spare = MAX_PICTURES - loaded.filter(({ shown }) => "jpeg" in shown).length;
  const blocks: ContentBlock[] = [];
  for (const { heading, shown, draw } of loaded) {
    if (!("document" in shown)) {
      blocks.push(...blocksOf(heading, shown));
      continue;
    }
    const { text, drawn } = (await import("./excerpts.ts")).excerptOf(shown.document, options, room);
    blocks.push(textBlock(`${heading}: ${text}`));
    for (const page of drawn) {
      const picture =
        spare-- > 0 ? await orProblem(draw(page)) : { description: "the reply is full. Ask for it alone." };
      blocks.push(...blocksOf(`Page ${page} as a picture`, picture));
    }
  }
  return blocks;
}

export function imageBlock(jpeg: Buffer): ContentBlock {
  return { type: "image", mimeType: "image/jpeg", data: jpeg.toString("base64") };
}

export function textBlock(text: string): ContentBlock {
  return { type: "text", text };
}

function blocksOf(heading: string, content: Content): ContentBlock[] {
  if ("jpeg" in content) return [textBlock(`${heading}:`), imageBlock(content.jpeg)];
  return "description" in content ? [textBlock(`${heading} is not shown: ${content.description}`)] : [];
}

export async function orProblem(content: Promise<Content>): Promise<Content> {
  try {
    return await content;
  } catch (error) {
    if (!(error instanceof Failure) || errorKindOf(error) === "refused") throw error;
    return { description: error.message };
  }
}
