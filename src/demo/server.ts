import { once } from "node:events";
import { createServer, type IncomingMessage, STATUS_CODES } from "node:http";
import type { AddressInfo } from "node:net";
import type { Duplex } from "node:stream";
import { buffer } from "node:stream/consumers";
import { type WebSocket, WebSocketServer } from "ws";
import { messageOf } from "../base/failure.ts";
import { signIn } from "./accounts.ts";
import type { Call } from "./call.ts";
import { json, Refusal, Reply } from "./http.ts";
import { asRead } from "./reading.ts";
import { API, dispatch, NO_SUCH_ROUTE } from "./router.ts";
import type { Collection, EventKind, Store } from "./store.ts";

const PING_MS = 10_000;

function readHead(store: Store, { url = "", headers }: IncomingMessage): [string, Call] {
  const { pathname, searchParams } = new URL(`http://stand-in${url}`);
  return [pathname, { store, headers, query: searchParams, id: "", subId: "" }];
}

function failureReply(error: unknown): Reply {
  return (error instanceof Refusal ? error : new Refusal(500, `The stand-in failed: ${messageOf(error)}`)).reply;
}

async function answer(store: Store, request: IncomingMessage): Promise<Reply> {
  const [path, call] = readHead(store, request);
  if (request.method !== "GET") {
    const body = await buffer(request);
    // Homebox caps the whole request, at one megabyte above its upload setting.
    if (body.length <= (store.settings.maxUploadMb + 1) * 2 ** 20) call.body = body;
  }
  const result = await dispatch(request.method, path, call);
  if (result === undefined) return new Reply(204);
  const isEcho = request.method === "POST" && path.endsWith("/maintenance");
  return asRead(result instanceof Reply ? result : json(200, result), store.settings, isEcho);
}

function streamEvents(client: WebSocket, { listeners }: Collection): void {
  const send = (event: string) => client.send(JSON.stringify({ event }));
  const listener = (kind: EventKind) => send(`${kind}.mutation`);
  const pings = setInterval(send, PING_MS, "ping");
  listeners.add(listener);
  client.on("error", () => client.terminate());
  client.on("close", () => {
    clearInterval(pings);
    listeners.delete(listener);
  });
}

function refuseUpgrade(socket: Duplex, { status, headers, body }: Reply): void {
  const lines = Object.entries({ ...headers, connection: "close" }).map(([name, value]) => `${name}: ${value}\r\n`);
  socket.on("error", () => socket.destroy());
  socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${lines.join("")}\r\n${body}`, () => socket.destroy());
}

/** Serves the store on a free loopback port. */
export async function serve(store: Store): Promise<{ url: string; close(): Promise<void> }> {
  const server = createServer({ keepAliveTimeout: 30_000 }, async (request, response) => {
    const { status, headers, body } = await answer(store, request).catch(failureReply);
    response.statusCode = status;
    response.setHeaders(new Map(Object.entries(headers))).end(body);
  });
  const sockets = new WebSocketServer({ noServer: true });
  server.on("upgrade", (request, socket, head) => {
    try {
      const [path, call] = readHead(store, request);
      if (path !== `${API}/ws/events` || !store.settings.webSocket) return refuseUpgrade(socket, NO_SUCH_ROUTE);
      const { collection } = signIn(call);
      sockets.handleUpgrade(request, socket, head, (client) => streamEvents(client, collection));
    } catch (error) {
      refuseUpgrade(socket, failureReply(error));
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
        for (const client of sockets.clients) client.terminate();
      }),
  };
}
