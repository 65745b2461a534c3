import { createServer } from "node:net";
import { createInterface } from "node:readline";
import { listen } from "./server.ts";

/** Each UPS's variables, or the error that comes in their place. */
export type Units = Record<string, Record<string, string> | string>;

const quoted = (text: string) => `"${text.replace(/["\\#]/g, "\\$&")}"`;

/** upsd. With a `password` it lists nothing until that is given. */
export async function fakeNut(units: Units, password?: string) {
  const commands: string[] = [];
  const server = createServer((socket) => {
    let admitted = !password;
    const answer = (line: string): string[] => {
      const list = (rows: string[]) => [`BEGIN ${line}`, ...rows, `END ${line}`];
      admitted ||= line === `PASSWORD ${password}`;
      if (/^(USERNAME|PASSWORD) /.test(line)) return ["OK"];
      if (!admitted) return ["ERR ACCESS-DENIED"];
      if (line === "LIST UPS") return list(Object.keys(units).map((name) => `UPS ${name} "Description unavailable"`));
      const name = /^LIST VAR (.+)$/.exec(line)?.[1];
      if (!name) return ["ERR UNKNOWN-COMMAND"];
      const unit = units[name] ?? "UNKNOWN-UPS";
      if (typeof unit === "string") return [`ERR ${unit}`];
      return list(Object.entries(unit).map(([key, value]) => `VAR ${name} ${key} ${quoted(value)}`));
    };
    createInterface({ input: socket })
      .on("error", () => {})
      .on("line", (line) => {
        commands.push(line);
        if (line === "LOGOUT") socket.end("OK Goodbye\n");
        else socket.write(`${answer(line).join("\n")}\n`);
      });
  });
  return { ...(await listen(server)), commands };
}
