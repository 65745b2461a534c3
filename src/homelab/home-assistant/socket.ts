import { on } from "node:events";
import WebSocket from "ws";
import { Failure } from "../../base/failure.ts";
import { endpointOf, shownAddress } from "../address.ts";
import { type Connection, Unreachable } from "../connection.ts";
import { MAX_REPLY_BYTES } from "../http.ts";
import { TOKEN_ADVICE, tokenOf } from "./rest.ts";

interface Message {
  type: string;
  id?: number;
  ha_version?: string;
  success?: boolean;
  result?: unknown;
}

/** Sends the commands over one connection. One that Home Assistant refuses, or is too old for, has no result. */
export async function runCommands(
  connection: Connection,
  commands: (string | { type: string; [argument: string]: unknown })[],
): Promise<{ version?: string; results: unknown[] }> {
  const access_token = tokenOf(connection);
  const { secure, basePath } = endpointOf(connection.host);
  const tls = secure ? await (await import("../tls.ts")).tlsOptions(connection) : {};
  const url = `${secure ? "wss" : "ws"}://${shownAddress(connection.host)}${basePath}/api/websocket`;
  const socket = new WebSocket(url, { ...(tls as object), maxPayload: MAX_REPLY_BYTES }).on("error", () => {});
  socket.on("unexpected-response", (_, { statusCode }) => {
    socket.emit(
      "error",
      new Failure(`HTTP ${statusCode} in place of a WebSocket. A proxy in front of it must pass those on.`),
    );
  });
  socket.on("close", () => socket.emit("error", new Unreachable("It dropped the connection.")));
  const results = new Map<number, unknown>();
  let version: string | undefined;
  try {
    for await (const [data] of on(socket, "message", { signal: connection.signal })) {
      const message: Message = JSON.parse(String(data));
      version ??= message.ha_version;
      if (message.type === "auth_invalid") throw new Failure(TOKEN_ADVICE);
      if (message.type === "auth_required") socket.send(JSON.stringify({ type: "auth", access_token }));
      if (message.type === "auth_ok") {
        for (const [at, command] of commands.entries()) {
          const fields = typeof command === "string" ? { type: command } : command;
          socket.send(JSON.stringify({ id: at + 1, ...fields }));
        }
      }
      if (message.type === "result") results.set(message.id ?? 0, message.success ? message.result : undefined);
      if (results.size === commands.length) break;
    }
  } finally {
    socket.terminate();
  }
  return { version, results: commands.map((_, at) => results.get(at + 1)) };
}
