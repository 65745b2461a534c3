import type { ContentBlock } from "@modelcontextprotocol/server";
import { Failure } from "../base/failure.ts";
import type { Reply } from "../mcp/tool.ts";

type Unchecked = Record<string, unknown> | null | undefined;

const isText = (value: unknown): value is string => typeof value === "string";
const isBase64 = (value: unknown): boolean => isText(value) && /^[A-Za-z\d+/\s]*={0,2}\s*$/.test(value);

/** A client refuses the whole result if one block is wrong, and does not say which plug-in made it. */
function isBlock(block: Unchecked): boolean {
  switch (block?.type) {
    case "text":
      return isText(block.text);
    case "image":
    case "audio":
      return isBase64(block.data) && isText(block.mimeType);
    case "resource_link":
      return isText(block.uri) && isText(block.name);
    case "resource": {
      const resource = block.resource as Unchecked;
      return isText(resource?.uri) && (isText(resource.text) || isBase64(resource.blob));
    }
    default:
      return false;
  }
}

/** Takes a string, one block, a list of blocks or a whole MCP result. */
export function toReply(returned: unknown): Reply {
  if (isText(returned)) return returned;
  const { content = returned, isError } = (returned ?? {}) as NonNullable<Unchecked>;
  const blocks = [content].flat() as ContentBlock[];
  if (!blocks.every(isBlock)) {
    throw new Error('The handler must return a string, or MCP content such as [{ type: "text", text: "…" }].');
  }
  if (isError) throw new Failure(textOf(blocks));
  return blocks;
}

export function textOf(reply: Reply): string {
  return isText(reply) ? reply : reply.flatMap((block) => (block.type === "text" ? [block.text] : [])).join("\n");
}
