import { once } from "node:events";
import {
  Agent,
  createServer,
  type IncomingHttpHeaders,
  type IncomingMessage,
  type ServerResponse,
  STATUS_CODES,
  request as send,
} from "node:http";
import { type AddressInfo, connect } from "node:net";
import type { Duplex } from "node:stream";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

export interface SeenRequest {
  method: string;
  /** Whole, without the query: `/api/v1/entities`. */
  path: string;
  query: URLSearchParams;
  headers: IncomingHttpHeaders;
  /** Parsed if it is JSON, else the bytes, or undefined when empty. */
  // biome-ignore lint/suspicious/noExplicitAny: tests read it freely
  body: any;
}

export interface Fault {
  /** Waits before forwarding. */
  delayMs?: number;
  /** Waits after Homebox has answered, so the reply may be stale. */
  delayReplyMs?: number;
  /** Drops the connection. With `after`, Homebox has acted and only the reply is lost. */
  cut?: "before" | "after";
  /** With `cut: "before"` or a `status`: is given a way to deliver the request later, when its sender has given up. */
  hold?(deliver: () => Promise<unknown>): void;
  /** Sends half of the body that it announced, then drops the connection. */
  truncate?: boolean;
  /** Answers this without forwarding. The body defaults to a JSON error, and an object is sent as JSON. */
  status?: number;
  body?: string | Uint8Array | object;
  headers?: Record<string, string>;
  /** Answers with a sign-in page, without forwarding. The status defaults to 200. */
  html?: boolean;
}

/** Decides each HTTP request's fate. It may be async, to hold the request or change Homebox just ahead of it. */
export type Rule = (request: SeenRequest) => Fault | undefined | false | Promise<Fault | undefined | false>;

export interface TestProxy {
  url: string;
  /** Every request so far, WebSocket handshakes included. Empty it with `requests.length = 0`. */
  requests: SeenRequest[];
  /** Replaces the rule. With none, everything is forwarded. */
  setRule(rule?: Rule): void;
  /** Applies a fault to the next request whose `METHOD /path` matches, ahead of the rule. */
  failNext(match: RegExp, fault: Fault): void;
  /** Refuses new WebSockets and drops the open ones, until called with `false`. */
  refuseWebSocket(refuse?: boolean): void;
  /** Keeps the open WebSockets up, but passes on no more of what Homebox says. */
  muteWebSocket(): void;
  /** Drops every connection and refuses new ones, until `up`. */
  down(): Promise<void>;
  up(): Promise<void>;
  close(): Promise<void>;
}

function describe({ method = "", url, headers }: IncomingMessage, bytes?: Buffer): SeenRequest {
  const { pathname, searchParams } = new URL(`http://proxy${url}`);
  const body = bytes?.length ? bytes : undefined;
  const isJson = headers["content-type"]?.includes("json");
  return { method, path: pathname, query: searchParams, headers, body: body && isJson ? JSON.parse(`${body}`) : body };
}

function answerItself(response: ServerResponse, { html, status = 200, headers, ...fault }: Fault) {
  const page = "<!DOCTYPE html><html><title>Sign in</title><body>Please sign in</body></html>";
  const body = fault.body ?? (html ? page : { error: STATUS_CODES[status] });
  response.writeHead(status, { "content-type": html ? "text/html" : "application/json", ...headers });
  response.end(typeof body === "string" || body instanceof Uint8Array ? body : JSON.stringify(body));
}

/** Stands between a client and a Homebox on plain HTTP, to record requests and to cause faults. */
export async function startProxy(targetUrl: string): Promise<TestProxy> {
  const target = new URL(targetUrl);
  const agent = new Agent({ keepAlive: true });
  const requests: SeenRequest[] = [];
  const pending: { match: RegExp; fault: Fault }[] = [];
  const tunnels = new Set<Duplex>();
  let rule: Rule | undefined;
  let refusingWebSocket = false;

  async function faultFor(seen: SeenRequest): Promise<Fault> {
    const index = pending.findIndex(({ match }) => match.test(`${seen.method} ${seen.path}`));
    return (index < 0 ? await rule?.(seen) : pending.splice(index, 1)[0].fault) || {};
  }

  async function forward(request: IncomingMessage, body: Buffer) {
    const { method, url: path, headers } = request;
    const sent = send(target, { method, path, headers, agent }).on("error", () => {});
    const [reply] = (await once(sent.end(body), "response")) as [IncomingMessage];
    const { "transfer-encoding": _, ...replyHeaders } = reply.headers;
    return { status: reply.statusCode ?? 502, headers: replyHeaders, body: await buffer(reply) };
  }

  const server = createServer({ keepAliveTimeout: 30_000 }, async (request, response) => {
    const body = await buffer(request).catch(() => undefined);
    if (!body) return;
    const seen = describe(request, body);
    requests.push(seen);
    const fault = await faultFor(seen);
    if (fault.delayMs) await sleep(fault.delayMs, null, { ref: false });
    fault.hold?.(() => forward(request, body));
    if (fault.cut === "before") return response.destroy();
    if (fault.status || fault.html || fault.body) return answerItself(response, fault);

    const reply = await forward(request, body).catch(() => undefined);
    if (fault.delayReplyMs) await sleep(fault.delayReplyMs, null, { ref: false });
    if (!reply || fault.cut === "after") return response.destroy();
    response.writeHead(reply.status, { ...reply.headers, "content-length": reply.body.length, ...fault.headers });
    if (!fault.truncate) return response.end(reply.body);
    response.write(reply.body.subarray(0, reply.body.length / 2), () => response.destroy());
  });

  server.on("upgrade", (request, client, head) => {
    requests.push(describe(request));
    client.on("error", () => client.destroy());
    if (refusingWebSocket) {
      return client.end("HTTP/1.1 400 Bad Request\r\nconnection: close\r\n\r\n", () => client.destroy());
    }
    const homebox = connect(Number(target.port || 80), target.hostname).on("error", () => client.destroy());
    const headers = Object.entries(request.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    homebox.write(`${request.method} ${request.url} HTTP/1.1\r\n${headers.join("")}\r\n${head}`);
    client.pipe(homebox).pipe(client);
    tunnels.add(client);
    client.on("close", () => {
      tunnels.delete(client);
      homebox.destroy();
    });
  });

  function dropTunnels() {
    for (const tunnel of tunnels) tunnel.destroy();
  }

  async function down() {
    const closed = new Promise((resolve) => server.close(resolve));
    server.closeAllConnections();
    dropTunnels();
    await closed;
  }

  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  return {
    url: `http://127.0.0.1:${port}`,
    requests,
    setRule(next) {
      rule = next;
    },
    failNext(match, fault) {
      pending.push({ match, fault });
    },
    refuseWebSocket(refuse = true) {
      refusingWebSocket = refuse;
      if (refuse) dropTunnels();
    },
    muteWebSocket() {
      for (const tunnel of tunnels) tunnel.cork();
    },
    down,
    async up() {
      if (!server.listening) await once(server.listen(port, "127.0.0.1"), "listening");
    },
    async close() {
      await down();
      agent.destroy();
    },
  };
}
