// biome-ignore-all lint/suspicious/noExplicitAny: fakes pass JSON around freely
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { type AddressInfo, createServer as createTcpServer, type Server, type Socket } from "node:net";

export interface Received {
  method: string;
  path: string;
  query: URLSearchParams;
  headers: IncomingMessage["headers"];
  body: any;
}

/** What is returned is sent as JSON, unless the handler has begun the response itself. */
export type Handler = (request: Received, response: ServerResponse) => unknown;

export interface Where {
  socket?: string;
  tls?: { key: string; cert: string; ca?: string; requestCert?: boolean };
}

export async function listen(server: Server, socket?: string) {
  const sockets = new Set<Socket>();
  server.on("connection", (open) => sockets.add(open.on("error", () => {})));
  await once(socket ? server.listen(socket) : server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  const close = async () => {
    for (const open of sockets) open.destroy();
    await new Promise((resolve) => server.close(resolve));
  };
  return { port, address: `127.0.0.1:${port}`, connections: () => sockets.size, close };
}

export async function serve(handler: Handler, { socket, tls }: Where = {}) {
  const requests: Received[] = [];
  const respond = async (incoming: IncomingMessage, response: ServerResponse) => {
    const { pathname: path, searchParams: query } = new URL(incoming.url ?? "", "http://fake");
    const text = (await incoming.toArray()).join("");
    const request = {
      method: incoming.method ?? "",
      path,
      query,
      headers: incoming.headers,
      body: text && JSON.parse(text),
    };
    requests.push(request);
    const answer = await handler(request, response);
    if (response.headersSent) return;
    if (answer === undefined && response.statusCode === 200) response.statusCode = 404;
    response.setHeader("content-type", "application/json").end(JSON.stringify(answer));
  };
  const server = tls ? createTlsServer(tls, respond) : createServer(respond);
  const listening = await listen(server, socket);
  return { ...listening, url: `${tls ? "https" : "http"}://${listening.address}`, requests, server };
}

export function fail(response: ServerResponse, status: number, body?: unknown) {
  response.statusCode = status;
  return body;
}

/** Takes connections and never answers. */
export function silentHost() {
  return listen(createTcpServer());
}

/** A loopback port on which nothing listens. */
export async function freePort() {
  const { port, close } = await silentHost();
  await close();
  return port;
}
