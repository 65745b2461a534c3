import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/server";
import { LocalLinks } from "../mcp/local-links.ts";
import { deliver } from "../mcp/outputs.ts";
import type { App } from "./app.ts";

/** Prints a result, an error on stderr, and gives the exit code. Pictures and files are saved as `name`. */
export async function printResult(result: CallToolResult, name: string, app: App): Promise<number> {
  const stream = result.isError ? process.stderr : process.stdout;
  for (const block of result.content) {
    const text = await textOf(block, name, app);
    // Control characters in stored text could act as terminal commands.
    stream.write(`${stream.isTTY ? text.replace(/[^\P{Cc}\n\r\t]/gu, "�") : text}\n`);
  }
  return result.isError ? 1 : 0;
}

async function textOf(block: ContentBlock, name: string, app: App): Promise<string> {
  if (block.type === "text") return block.text;
  if (block.type === "resource_link") return block.uri;
  const content = block.type === "resource" ? block.resource : { ...block, blob: block.data };
  if ("text" in content) return content.text;
  const { mimeType = "application/octet-stream", blob } = content;
  const extension = /^\w+\/(\w{1,4})\b/.exec(mimeType)?.[1] ?? "bin";
  const output = { name: `${name}.${extension}`, mimeType, data: Buffer.from(blob, "base64") };
  return deliver(output, app.settings.dataDir, new LocalLinks(app.settings.links));
}
