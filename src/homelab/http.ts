import { type IncomingMessage, request } from "node:http";
import { MEGABYTE, readAtMost } from "../base/bytes.ts";
import { Failure } from "../base/failure.ts";
import { parseJson } from "../base/json.ts";
import { ownSecrets, scrub } from "../base/secrets.ts";
import { clip } from "../base/text.ts";
import { endpointOf } from "./address.ts";
import type { Connection } from "./connection.ts";

export const MAX_REPLY_BYTES = 64 * MEGABYTE;

export interface RequestOptions {
  method?: "POST" | "DELETE";
  headers?: Record<string, string>;
  json?: unknown;
  /** What to tell the owner, by HTTP status. */
  advice?: Record<number, string>;
}

/** The service answered, with an error. */
export class HttpError extends Failure {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

/** Sends one request to the connection's own host, and follows no redirect. `path` is the whole path. */
export async function send(
  connection: Connection,
  path: string,
  options: RequestOptions = {},
): Promise<IncomingMessage> {
  const { secure, basePath: _, ...endpoint } = endpointOf(connection.host);
  const { method, json } = options;
  const open = secure ? (await import("node:https")).request : request;
  const tls = secure ? await (await import("./tls.ts")).tlsOptions(connection) : {};
  const headers = { ...(json !== undefined && { "content-type": "application/json" }), ...options.headers };
  return new Promise((resolve, reject) => {
    // No pool: a kept connection that the other side has closed would look like a fault.
    open({ ...endpoint, ...tls, path, method, headers, agent: false, signal: connection.signal }, resolve)
      .on("error", reject)
      .end(json === undefined ? undefined : JSON.stringify(json));
  });
}

/** The body of a successful reply from the service's `path`. */
export async function fetchBytes(connection: Connection, path: string, options: RequestOptions = {}): Promise<Buffer> {
  const response = await send(connection, endpointOf(connection.host).basePath + path, options);
  const body = await readAtMost("Its answer", response, MAX_REPLY_BYTES);
  const status = response.statusCode ?? 0;
  if (status < 300) return body;
  const reason = clip(scrub(reasonIn(body), ownSecrets(connection.lab.env)), 300).replace(/\.$/, "");
  const advice = status < 400 ? "Redirects are not followed: configure its final address." : options.advice?.[status];
  throw new HttpError(`HTTP ${status}${reason && `: ${reason}`}.${advice ? ` ${advice}` : ""}`, status);
}

export async function fetchJson<T>(connection: Connection, path: string, options?: RequestOptions): Promise<T> {
  const answer = parseJson((await fetchBytes(connection, path, options)).toString());
  if (answer !== undefined) return answer as T;
  throw new Failure(`Its answer is not JSON. Is this the address of ${connection.host.kind.title} itself?`);
}

/** Each service has its own error shape. A proxy's HTML page says nothing that its status does not. */
function reasonIn(body: Buffer): string {
  const { message, error } = (parseJson(body.toString()) ?? {}) as { message?: unknown; error?: { message?: unknown } };
  return [message, error?.message, error].find((text) => typeof text === "string") ?? "";
}
