import { connect } from "node:net";
import { createInterface } from "node:readline";
import { Failure } from "../../base/failure.ts";
import { textOf } from "../../base/json.ts";
import { endpointOf } from "../address.ts";
import { type Connection, Unreachable } from "../connection.ts";
import { hostSetting } from "../hosts.ts";

const MAX_BYTES = 4 * 1024 * 1024;

const ERRORS: Record<string, string> = {
  "DATA-STALE": "Its driver has lost contact with the UPS",
  "DRIVER-NOT-CONNECTED": "Its driver is not running",
  "UNKNOWN-UPS": "The server has no UPS of that name",
  "ACCESS-DENIED": "Access is denied. Check NUT_USERNAME and NUT_PASSWORD, and the addresses that the server allows",
};

/** An `ERR` line, which comes in place of the answer and leaves the connection usable. */
export class NutError extends Failure {
  constructor(readonly reason: string) {
    super(`${ERRORS[reason] ?? "The server refused"} (${reason}).`);
  }
}

/** Splits a line at spaces. Quotes hold spaces, and a backslash escapes the next character. */
export function words(line: string): string[] {
  return [...line.matchAll(/"((?:[^"\\]|\\.)*)"|((?:[^\s"\\]|\\.)+)/gs)].map(([, quoted, bare]) =>
    (quoted ?? bare ?? "").replace(/\\(.)/gs, "$1"),
  );
}

export function word(text: string): string {
  if (/\p{Cc}/u.test(text))
    throw new Failure("A name or password for NUT cannot hold a line break or control character.");
  return /^[\w.-]+$/.test(text) ? text : `"${text.replace(/["\\#]/g, "\\$&")}"`;
}

/** `LIST` and its arguments, giving each row's words after those that repeat the question. */
export type List = (...question: string[]) => Promise<string[][]>;

/** Talks to upsd, one question at a time. `LOGIN` is never sent: a shutdown would wait for this machine. */
export async function withNut<T>({ lab, host, signal }: Connection, work: (list: List) => Promise<T>): Promise<T> {
  const { hostname, port = 3493 } = endpointOf(host);
  const socket = connect({ host: hostname, port, signal }).on("error", () => {});
  socket.on("data", () => socket.bytesRead > MAX_BYTES && socket.destroy(new Failure("Its answer is over 4 MB.")));
  const reader = createInterface({ input: socket, crlfDelay: Number.POSITIVE_INFINITY }).on("error", () => {});
  const lines = reader[Symbol.asyncIterator]();

  const next = async (): Promise<string[]> => {
    const line = await lines.next();
    if (line.done) throw new Unreachable("It dropped the connection.");
    const found = words(line.value);
    if (found[0] === "ERR") throw new NutError((found[1] ?? "").slice(0, 40));
    return found;
  };
  const say = (...command: string[]): Promise<string[]> => {
    socket.write(`${command.map(word).join(" ")}\n`);
    return next();
  };
  const list: List = async (...question) => {
    if ((await say("LIST", ...question))[0] !== "BEGIN") throw new Failure("It does not speak NUT's protocol.");
    const rows: string[][] = [];
    for (let row = await next(); row[0] !== "END"; row = await next()) rows.push(row.slice(question.length));
    return rows;
  };

  // Reading needs no login on most servers, and the password would travel in clear: it is sent only on demand.
  let username = textOf(host.variables.nut_username) ?? hostSetting(lab.env, host, "USERNAME");
  const written = textOf(host.variables.nut_password);
  const password = written && !/\{\{|^\[hidden\]$/.test(written) ? written : hostSetting(lab.env, host, "PASSWORD");
  try {
    return await work((...question) =>
      list(...question).catch(async (error) => {
        if (!(error instanceof NutError && error.reason === "ACCESS-DENIED" && username && password)) throw error;
        await say("USERNAME", username);
        username = undefined;
        await say("PASSWORD", password);
        return list(...question);
      }),
    );
  } finally {
    if (socket.writable) await new Promise<void>((resolve) => socket.end("LOGOUT\n", resolve));
  }
}
