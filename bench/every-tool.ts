// Every tool through stdio, HTTP and the command line, slowest first.
import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { tools } from "../overrides/index.ts";
import { connect } from "../tests/support/client.ts";
import { type Args, argumentsFor, callThrough, LEFT_OUT } from "../tests/support/every-tool.ts";
import { runCli } from "../tests/support/server.ts";
import { homeboxes } from "./homeboxes.ts";
import { median, medianOf, ms, timed, untilAnswered } from "./measure.ts";

type Call = Parameters<typeof callThrough>[0];

const RUNS = Number(process.env.RUNS ?? 3);
const INTERFACES = (process.env.INTERFACES ?? "stdio,http,command").split(",");

/** Homebox's own bulk actions rewrite every record, which would slow all that follows. */
const names = tools
  .map(({ name }) => name)
  .filter((name) => !LEFT_OUT.test(name) && !/^actions_(ensure|zero|set|create)/.test(name));

function commandLine(env: Record<string, string>): Call {
  return async (name: string, args: Args) => {
    const pairs = Object.entries(args).map(
      ([key, value]) => `${key}=${typeof value === "string" ? value : JSON.stringify(value)}`,
    );
    const { code, stdout, stderr } = await runCli(["call", name, ...pairs], env);
    return { text: code === 0 ? stdout : stderr, isError: code !== 0 };
  };
}

for await (const bench of homeboxes()) {
  const folder = await realpath(await mkdtemp(join(tmpdir(), "homebox-mcp-bench-")));
  const env = {
    ...bench.env,
    READONLY: "N",
    ALLOW_ADMIN: "Y",
    HOMEBOX_MCP_DATA_DIR: join(folder, "data"),
    HOMEBOX_MCP_FILE_ROOTS: folder,
  };
  const argsOf = await argumentsFor(bench, folder);
  const times = new Map(names.map((name): [string, number[]] => [name, []]));

  for (const transport of INTERFACES) {
    const server = transport === "stdio" || transport === "http" ? await connect(env, { transport }) : undefined;
    const call = server ? server.call : commandLine(env);
    const caughtUp = async (): Promise<void> => {
      if (server) await untilAnswered(() => server.text("items_search", { limit: 0 }));
    };
    for (const name of names) {
      const time = await medianOf(server ? RUNS : 1, async () => {
        if (name === "changes_undo") await call("items_add", await argsOf("items_add"));
        const args = await argsOf(name);
        await sleep(20).then(caughtUp);
        return timed(async () => {
          const { isError, text } = await callThrough(call, name, args);
          if (isError) console.log(`${name} failed: ${text}`);
        });
      });
      times.get(name)?.push(time);
    }
    await server?.close();
  }

  const row = (name: string, cells: string[]): void =>
    console.log(`  ${name.padEnd(34)}${cells.map((cell) => cell.padStart(12)).join("")}`);
  console.log(`${bench.size} items, ${names.length} tools. A preview and its confirmation count as one.`);
  row("", INTERFACES);
  row(
    "median",
    INTERFACES.map((_, at) => ms(median([...times.values()].map((cells) => cells[at] ?? 0)))),
  );
  for (const [name, cells] of [...times].sort(([, [a = 0]], [, [b = 0]]) => b - a)) row(name, cells.map(ms));
  await rm(folder, { recursive: true });
}
