import {
  createMcpHandler,
  isLegacyRequest,
  type McpHttpHandler,
  type RequestId,
  type Server,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { parseJson } from "../../base/json.ts";
import type { Permitted } from "../catalogue.ts";
import { announceChanges, createServer, type ServerDefinition } from "../server.ts";
import { type Session, type SessionLimits, Sessions } from "./sessions.ts";

/** A JSON-RPC message before the SDK has checked it. */
type Unchecked = {
  id?: RequestId;
  method?: string;
  params?: { requestId?: RequestId; _meta?: { progressToken?: unknown } };
} | null;

export function rpcError(status: number, code: number, message: string): Response {
  return Response.json({ jsonrpc: "2.0", error: { code, message }, id: null }, { status });
}

/**
 * Streamable HTTP, both with sessions (the 2025 revisions) and without. Every request gets its own protocol server,
 * even within a session. So an abandoned session holds next to nothing, each request has the rights of its own token,
 * and each can choose between a JSON reply and a stream.
 */
export class Endpoint<Context extends Permitted> {
  readonly #definition: ServerDefinition<Context>;
  readonly #sessions: Sessions;
  readonly #statelessHandler: McpHttpHandler;
  readonly #callers = new WeakMap<Request, Context>();
  readonly #stopAnnouncing: () => void;

  constructor(definition: ServerDefinition<Context>, limits: SessionLimits) {
    this.#definition = definition;
    this.#sessions = new Sessions(limits);
    this.#statelessHandler = createMcpHandler(
      ({ requestInfo }) => createServer(definition, this.#callers.get(requestInfo as Request) as Context),
      { legacy: "reject" },
    );
    this.#stopAnnouncing = definition.catalogue.onChange(() => this.#statelessHandler.notify.toolsChanged());
  }

  /** `text` is the body of a POST. Sessions belong to `owner`. */
  async answer(request: Request, text: string | null, owner: string, caller: Context): Promise<Response> {
    const body = text === null ? null : parseJson(text);
    if (body === undefined) return rpcError(400, -32700, "Parse error: the request is not valid JSON.");
    if (await isLegacyRequest(request, body)) return this.#answerInSession(request, body, owner, caller);
    this.#callers.set(request, caller);
    return this.#statelessHandler.fetch(request, { parsedBody: body });
  }

  async close(): Promise<void> {
    this.#stopAnnouncing();
    this.#sessions.close();
    await this.#statelessHandler.close();
  }

  async #answerInSession(request: Request, body: unknown, owner: string, caller: Context): Promise<Response> {
    const isInitialize = (body as Unchecked)?.method === "initialize";
    const id = request.headers.get("mcp-session-id");
    if (!isInitialize && !id)
      return rpcError(400, -32000, "Bad Request: send initialize first, then its Mcp-Session-Id.");
    const session = isInitialize ? this.#sessions.start(owner) : this.#sessions.resume(owner, id as string);
    if (!session) return rpcError(404, -32001, "Session not found");
    if (request.method === "DELETE") {
      this.#sessions.end(owner, session);
      return new Response(null, { status: 200 });
    }
    const server = createServer(this.#definition, caller);
    const response = await (request.method === "GET"
      ? streamChanges(announceChanges(server, this.#definition.catalogue), request, session)
      : exchange(server, request, body, session));
    if (response.ok) response.headers.set("mcp-session-id", session.id);
    else if (isInitialize) this.#sessions.end(owner, session);
    return response;
  }
}

async function streamChanges(server: Server, request: Request, session: Session): Promise<Response> {
  // Closes the client's previous stream, in case we missed its disconnection.
  session.open.get(null)?.();
  const transport = new WebStandardStreamableHTTPServerTransport();
  await server.connect(transport);
  const stop = (): void => {
    if (session.open.get(null) === stop) session.open.delete(null);
    session.lastUsed = Date.now();
    void server.close();
  };
  session.open.set(null, stop);
  request.signal.addEventListener("abort", stop);
  const response = await transport.handleRequest(request);
  if (!response.ok || request.signal.aborted) stop();
  return response;
}

/** Under the 2025 revisions only a notification cancels a call; a dropped connection does not. */
async function exchange(server: Server, request: Request, body: unknown, session: Session): Promise<Response> {
  const messages = (Array.isArray(body) ? body : [body]) as Unchecked[];
  const transport = new WebStandardStreamableHTTPServerTransport({
    enableJsonResponse: messages.every((message) => message?.params?._meta?.progressToken === undefined),
  });
  await server.connect(transport);
  const ids = messages.flatMap((message) => (message?.method && message.id !== undefined ? [message.id] : []));
  const forget = (id: RequestId | undefined): void => {
    if (id !== undefined) session.open.delete(id);
  };
  const send = transport.send.bind(transport);
  transport.send = (message, options) => {
    if (!("method" in message)) forget(message.id);
    return send(message, options);
  };
  const response = await new Promise<Response>((resolve, reject) => {
    const cancel = (): void => {
      ids.forEach(forget);
      void server.close();
      resolve(new Response(null, { status: 202 }));
    };
    for (const id of ids) session.open.set(id, cancel);
    transport.handleRequest(request, { parsedBody: body }).then(resolve, reject);
  });
  if (!response.ok) {
    ids.forEach(forget);
    return response;
  }
  for (const message of messages) {
    const cancelled = message?.method === "notifications/cancelled" ? message.params?.requestId : undefined;
    if (cancelled != null) session.open.get(cancelled)?.();
  }
  return response;
}
