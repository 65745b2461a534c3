import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { networkInterfaces } from "node:os";
import { getRequestListener, type HttpBindings } from "@hono/node-server";
import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { bracketed } from "../../base/addresses.ts";
import { codeOf, Failure } from "../../base/failure.ts";
import { logUnexpected } from "../errors.ts";

export type Web = Hono<{ Bindings: HttpBindings }>;

export interface Listener {
  /** Its address on the local network, or on this machine if it listens on loopback. */
  url: string;
  closed: Promise<void>;
  /** Stops accepting, and resolves once the answers under way have been sent. */
  close(): Promise<void>;
  /** Drops every connection. */
  cut(): void;
}

/** Longer than the time for which common proxies keep an idle connection, so that they close it first. */
const KEEP_ALIVE_MS = 125_000;

export function createWeb(): Web {
  return new Hono({ strict: false });
}

/** Serves the routes under the public address's path and without it, since a proxy may or may not strip that. */
export function mount(root: Web, routes: Web, publicUrl: string | undefined): Web {
  const prefix = publicUrl ? new URL(publicUrl).pathname : "/";
  if (prefix !== "/") root.route(prefix, routes);
  return root.route("/", routes).onError((error, { json }) => {
    if (error instanceof HTTPException) return error.getResponse();
    logUnexpected(error);
    return json({ error: "server_error" }, 500);
  });
}

/** Takes the first of `ports` that is free. */
export async function listen(web: Web, host: string, ports: readonly number[]): Promise<Listener> {
  // Replacing the global Request and Response would be faster, but the rest of the process uses them too.
  const server = createServer(getRequestListener(web.fetch, { overrideGlobalObjects: false }));
  server.keepAliveTimeout = KEEP_ALIVE_MS;
  for (const port of ports) {
    try {
      await once(server.listen(port, host), "listening");
      break;
    } catch (error) {
      const taken = codeOf(error) === "EADDRINUSE";
      if (taken && port !== ports.at(-1)) continue;
      throw new Failure(`Cannot listen on ${host} port ${port}: ${taken ? "it is in use" : codeOf(error)}.`);
    }
  }
  const closed = new Promise<void>((resolve) => server.once("close", resolve));
  return {
    url: urlOf(server.address() as AddressInfo),
    closed,
    async close() {
      server.close();
      // A connection that was busy would otherwise stay open, idle, for its keep-alive time.
      const sweep = setInterval(() => server.closeIdleConnections(), 20);
      await closed;
      clearInterval(sweep);
    },
    cut: () => server.closeAllConnections(),
  };
}

function urlOf({ address, port }: AddressInfo): string {
  const host = address === "0.0.0.0" || address === "::" ? networkAddress() : address;
  return `http://${bracketed(host)}:${port}`;
}

function networkAddress(): string {
  const addresses = Object.values(networkInterfaces()).flat();
  return addresses.find((entry) => entry?.family === "IPv4" && !entry.internal)?.address ?? "127.0.0.1";
}
