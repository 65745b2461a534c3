import type { Readable, Writable } from "node:stream";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { log } from "../base/log.ts";
import { atMost, nextTurn } from "../base/waiting.ts";
import type { Permitted } from "./catalogue.ts";
import { GRACE_MS, type Running } from "./running.ts";
import { announceChanges, createServer, type ServerDefinition } from "./server.ts";

/** A longer message ends the connection, so this leaves room to refuse an oversized file politely. */
const MAX_MESSAGE_BYTES = 128 * 1024 * 1024;

export interface Pipes {
  input: Readable;
  output: Writable;
}

/** Serves one client, in whichever protocol revision it opens with. */
export function serveOverStdio<Context extends Permitted>(
  definition: ServerDefinition<Context>,
  caller: Context,
  { input, output }: Pipes,
): Running {
  const transport = new StdioServerTransport(input, output, { maxBufferSize: MAX_MESSAGE_BYTES });
  const closeAtOnce = transport.close.bind(transport);
  const closed = new Promise<void>((resolve) => {
    // The transport closes itself when its input ends, which would drop the answers to requests piped in.
    transport.close = async () => {
      await nextTurn();
      await atMost(GRACE_MS, definition.catalogue.settled());
      await nextTurn();
      await closeAtOnce();
      resolve();
    };
  });
  serveStdio(() => announceChanges(createServer(definition, caller), definition.catalogue), {
    transport,
    // The error's message may quote the client's.
    onerror: (error) => log(`stdio: a message could not be handled (${error.name})`),
  });
  return { closed, close: () => transport.close() };
}
