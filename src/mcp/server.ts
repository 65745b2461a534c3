import {
  type CallToolRequest,
  type CallToolResult,
  type GetPromptResult,
  ProtocolError,
  ProtocolErrorCode,
  type ReadResourceResult,
  ResourceNotFoundError,
  Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { log } from "../base/log.ts";
import type { Task } from "../base/task.ts";
import { escapeRareBreaks, quote } from "../base/text.ts";
import { capContent } from "./cap.ts";
import type { Catalogue, Permitted } from "./catalogue.ts";
import { explain } from "./errors.ts";
import { rising, throttled } from "./progress.ts";
import type { Prompt, Resource } from "./tool.ts";
import { VIEWS_EXTENSION } from "./views.ts";

/** All that the server offers, whatever the transport. */
export interface ServerDefinition<Context extends Permitted> {
  name: string;
  version: string;
  instructions: string;
  catalogue: Catalogue<Context>;
  resources: readonly Resource<Context>[];
  prompts: readonly Prompt[];
  /** Called when a client has asked for the tool list, and so may soon call a tool. */
  onListed?(caller: Context): void;
}

/**
 * A protocol server for one caller. Over HTTP each request gets its own, so this must stay cheap.
 * It is the SDK's low-level class, because the high-level one cannot call a tool that it does not list.
 */
export function createServer<Context extends Permitted>(
  definition: ServerDefinition<Context>,
  caller: Context,
): Server {
  const { name, version, instructions, catalogue, prompts } = definition;
  const resources = (): Resource<Context>[] =>
    definition.resources.filter((resource) => !(resource.hostOnly && caller.permissions.guest));
  const server = new Server(
    { name, version },
    {
      instructions,
      capabilities: { tools: { listChanged: true }, resources: {}, prompts: {}, extensions: VIEWS_EXTENSION },
    },
  );
  server.setRequestHandler("tools/list", () => {
    definition.onListed?.(caller);
    return { tools: catalogue.list(caller.permissions) };
  });
  server.setRequestHandler("tools/call", ({ params }, request) =>
    callTool(catalogue, params, { ...caller, ...taskOf(request) }),
  );
  server.setRequestHandler("resources/list", () => ({
    resources: resources().map(({ read, hostOnly, ...about }) => about),
  }));
  server.setRequestHandler("resources/templates/list", () => ({ resourceTemplates: [] }));
  server.setRequestHandler("resources/read", ({ params }, request) =>
    readResource(resources(), params.uri, { ...caller, ...taskOf(request) }),
  );
  server.setRequestHandler("prompts/list", () => ({ prompts: prompts.map(({ text, ...about }) => about) }));
  server.setRequestHandler("prompts/get", ({ params }) => getPrompt(prompts, params.name, params.arguments ?? {}));
  return server;
}

/** Tells the server's client whenever the tools change, until the connection closes. */
export function announceChanges<Context extends Permitted>(server: Server, catalogue: Catalogue<Context>): Server {
  server.onclose = catalogue.onChange(() => server.sendToolListChanged().catch(clientHasGone));
  return server;
}

function clientHasGone(): void {}

function taskOf({ mcpReq: { signal, notify, _meta } }: ServerContext): Task {
  const progressToken = _meta?.progressToken;
  if (progressToken === undefined) return { signal, progress: () => {} };
  const send: Task["progress"] = (progress, total, message) => {
    const params = { progressToken, progress, message, ...(total >= progress && total > 0 && { total }) };
    notify({ method: "notifications/progress", params }).catch(clientHasGone);
  };
  return { signal, progress: rising(throttled(send)) };
}

async function callTool<Context extends Permitted>(
  catalogue: Catalogue<Context>,
  { name, arguments: args }: CallToolRequest["params"],
  context: Context & Task,
): Promise<CallToolResult> {
  const started = performance.now();
  const result = await catalogue.call(name, args, context);
  // Only names from the catalogue are logged: anything else is the caller's text.
  const names = [name, args?.name].filter((text) => typeof text === "string" && catalogue.has(text));
  let outcome = result.isError ? "failed" : "ok";
  if (context.signal.aborted) outcome = "cancelled";
  log(`tool ${names.join(" ") || "(unknown)"} ${outcome} in ${Math.round(performance.now() - started)} ms`);
  return { ...result, content: capContent(result.content) };
}

async function readResource<Context>(
  resources: readonly Resource<Context>[],
  uri: string,
  context: Context & Task,
): Promise<ReadResourceResult> {
  const resource = resources.find((candidate) => candidate.uri === uri);
  if (!resource) throw new ResourceNotFoundError(uri);
  try {
    const text = escapeRareBreaks(await resource.read(context));
    log(`resource ${uri} ok`);
    return { contents: [{ uri, mimeType: resource.mimeType, text }] };
  } catch (error) {
    log(`resource ${uri} failed`);
    throw new ProtocolError(ProtocolErrorCode.InternalError, explain(error));
  }
}

function getPrompt(prompts: readonly Prompt[], name: string, args: Record<string, string>): GetPromptResult {
  const prompt = prompts.find((candidate) => candidate.name === name);
  if (!prompt) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `Unknown prompt ${quote(name)}.`);
  const given = Object.fromEntries(Object.entries(args).filter(([, value]) => value !== ""));
  const missing = prompt.arguments?.find((argument) => argument.required && given[argument.name] === undefined);
  if (missing) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `${missing.name} is required.`);
  return {
    description: prompt.description,
    messages: [{ role: "user", content: { type: "text", text: prompt.text(given) } }],
  };
}
