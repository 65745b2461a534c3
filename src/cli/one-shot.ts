import { once } from "node:events";
import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/server";
import { Failure } from "../base/failure.ts";
import { deliver } from "../files/outputs.ts";
import { LocalLinks } from "../mcp/local-links.ts";
import { type App, createApp } from "./app.ts";
import type { Invocation } from "./command.ts";
import { progressBar } from "./progress-bar.ts";

export type Call = (tool: string, args: Record<string, unknown>) => Promise<CallToolResult>;

/**
 * Lets a command call tools as the owner, with a progress bar, and closes everything afterwards.
 * Calls share one workspace, so one can confirm what another previewed.
 */
export async function withTools<Result>(
  { env, signal }: Pick<Invocation, "env" | "signal">,
  work: (call: Call, app: App) => Promise<Result>,
): Promise<Result> {
  const app = await createApp(env, "once");
  const links = new LocalLinks(app.settings.links);
  const caller = app.caller(app.owner, links);
  try {
    const result = await work(async (tool, args) => {
      const { progress, clear } = progressBar(process.stderr);
      return app.offer.catalogue.call(tool, args, { ...caller, signal, progress }).finally(clear);
    }, app);
    if (links.isOpen && !signal.aborted) {
      process.stderr.write("Waiting until the link is used or expires. Ctrl-C stops.\n");
      await Promise.race([links.finished(), once(signal, "abort")]);
    }
    return result;
  } finally {
    links.close();
    await app.close();
  }
}

/** Values stay text, for the tool's schema to type. A repeated key makes a list, and `set.name=x` an object. */
export function parsePairs(pairs: readonly string[]): Record<string, unknown> {
  const args: Record<string, unknown> = Object.create(null);
  for (const [index, pair] of pairs.entries()) {
    const [, key, value] = /^(?:--)?([^=\s]+)=(.*)$/s.exec(pair) ?? [];
    if (key === undefined) {
      throw new Failure(`Argument ${index + 1} is not key=value. Quote a value that has spaces: q="garden hose".`);
    }
    const parents = key.split(".");
    const last = parents.pop() as string;
    let holder = args;
    for (const parent of parents) {
      holder[parent] ??= Object.create(null);
      if (Object.getPrototypeOf(holder[parent]) !== null)
        throw new Failure(`${parent} is given both whole and in parts.`);
      holder = holder[parent] as typeof args;
    }
    holder[last] = last in holder ? [holder[last], value].flat() : value;
  }
  return args;
}

/** Prints a result, an error on stderr, and gives the exit code. Pictures and files are saved as `name`. */
export async function printResult(result: CallToolResult, name: string, app: App): Promise<number> {
  const stream = result.isError ? process.stderr : process.stdout;
  for (const block of result.content) {
    const text = await textOf(block, name, app);
    // Stored text must not drive the terminal.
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
