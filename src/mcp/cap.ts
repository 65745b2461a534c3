import type { ContentBlock } from "@modelcontextprotocol/server";
import { clip } from "../base/text.ts";

/** Above this, Claude Code diverts a reply to a file. */
export const MAX_REPLY_CHARACTERS = 50_000;
/** As base64. Above this, a model's API refuses an image. */
const MAX_BINARY_CHARACTERS = 5_000_000;
const LAST_LINE_CHARACTERS = 500;
const NOTE_CHARACTERS = 200;

/** The last resort for a reply too large for a client. Tools page their own replies well below it. */
export function capContent(content: ContentBlock[]): ContentBlock[] {
  let textRoom = MAX_REPLY_CHARACTERS;
  let binaryRoom = MAX_BINARY_CHARACTERS;
  return content.map((block) => {
    if (block.type === "text") {
      const text = shorten(block.text, textRoom);
      textRoom -= text.length;
      return { ...block, text };
    }
    const size = sizeOf(block);
    if (size > binaryRoom) return { type: "text", text: "[A file was left out: it is too large for a reply.]" };
    binaryRoom -= size;
    return block;
  });
}

/** Drops whole lines, but not the last, which may hold a total or a confirmation token. */
function shorten(text: string, room: number): string {
  if (text.length <= room) return text;
  const lastLine = text.slice(text.trimEnd().lastIndexOf("\n") + 1);
  const tail = lastLine.length <= Math.min(LAST_LINE_CHARACTERS, room) ? lastLine : "";
  const maxHead = Math.max(1, room - tail.length - NOTE_CHARACTERS);
  const lineEnd = text.lastIndexOf("\n", maxHead);
  const head = lineEnd > maxHead / 2 ? text.slice(0, lineEnd) : clip(text, maxHead);
  const missing = text.length - head.length - tail.length;
  return `${head}\n[Incomplete: ${missing} characters were cut here. Narrow the request, or ask for one page.]\n${tail}`;
}

function sizeOf(block: ContentBlock): number {
  if (block.type === "resource") return ("blob" in block.resource ? block.resource.blob : block.resource.text).length;
  return "data" in block ? block.data.length : 0;
}
