import type { ContentBlock } from "@modelcontextprotocol/server";
import { isBase64 } from "../base/bytes.ts";
import { Failure } from "../base/failure.ts";
import { isRecord } from "../base/json.ts";
import type { Reply } from "../mcp/tool.ts";

type Unchecked = Record<string, unknown> | null | undefined;

const isText = (value: unknown): value is string => typeof value === "string";
const isEncoded = (value: unknown): boolean => isText(value) && isBase64(value);

type Checks = Record<string, (value: unknown) => boolean>;

const OPTIONAL_KEYS: Checks = {
  annotations: isRecord,
  _meta: isRecord,
  title: isText,
  description: isText,
  mimeType: isText,
  size: Number.isFinite,
};
const ANNOTATIONS: Checks = {
  audience: (roles) => Array.isArray(roles) && roles.every((role) => role === "user" || role === "assistant"),
  priority: (share) => typeof share === "number" && share >= 0 && share <= 1,
  lastModified: (time) => isText(time) && /^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)$/.test(time),
};

function passes(given: NonNullable<Unchecked>, checks: Checks): boolean {
  return Object.entries(checks).every(([key, check]) => given[key] === undefined || check(given[key]));
}

/** A client refuses the whole result if one block is wrong, and does not say which plug-in made it. */
function isBlock(block: Unchecked): boolean {
  const annotations = (block?.annotations ?? {}) as NonNullable<Unchecked>;
  if (!passes(block ?? {}, OPTIONAL_KEYS) || !passes(annotations, ANNOTATIONS)) return false;
  switch (block?.type) {
    case "text":
      return isText(block.text);
    case "image":
    case "audio":
      return isEncoded(block.data) && isText(block.mimeType);
    case "resource_link":
      return isText(block.uri) && isText(block.name);
    case "resource": {
      const resource = block.resource as Unchecked;
      return isText(resource?.uri) && (isText(resource.text) || isEncoded(resource.blob));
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
  if (isError) throw new Failure(textOf(blocks).split("\n"));
  return blocks;
}

export function textOf(reply: Reply): string {
  return isText(reply) ? reply : reply.flatMap((block) => (block.type === "text" ? [block.text] : [])).join("\n");
}
