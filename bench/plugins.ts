// What plug-ins cost: start-up, calls, the delay after a save, and memory over many reloads.
// Usage: tsx bench/plugins.ts [reloads]. It uses a stand-in with 2,000 items, or HOMEBOX_URL with HOMEBOX_API_KEY.

import { execFileSync } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startStandIn } from "../src/demo/index.ts";
import { builtEntry } from "../tests/support/build.ts";
import { connect } from "../tests/support/client.ts";
import { untilAnswered } from "./measure.ts";

const RELOADS = Number(process.argv[2] ?? 1000);

const homebox = process.env.HOMEBOX_URL ? undefined : await startStandIn({ total: 2000 });
const folder = await mkdtemp(join(tmpdir(), "homebox-mcp-bench-"));
const env = {
  HOMEBOX_URL: homebox?.url ?? process.env.HOMEBOX_URL,
  HOMEBOX_API_KEY: homebox?.apiKey ?? process.env.HOMEBOX_API_KEY,
  HOMEBOX_MCP_TOOLS_DIR: folder,
};

/** The slowest kind to load: TypeScript, with zod. */
function save(name: string, body: string): Promise<void> {
  const source = `import { z } from "zod"; import type { Context } from "homebox-mcp";
    export default { name: "${name}", description: "A benchmark.", readOnly: true,
      inputSchema: { where: z.string().optional() }, async handler({ where }, { inventory }: Context) { ${body} } };`;
  return writeFile(join(folder, `${name}.ts`), source);
}

async function timed(rounds: number, work: (round: number) => Promise<unknown>): Promise<string> {
  const times: number[] = [];
  for (let round = 0; round < rounds; round++) {
    const started = performance.now();
    await work(round);
    times.push(performance.now() - started);
  }
  times.sort((a, b) => a - b);
  return `median ${times[rounds >> 1]?.toFixed(1)} ms, slowest ${times.at(-1)?.toFixed(1)} ms`;
}

function memoryMb(pid: number | string): number {
  return Math.round(Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)])) / 1024);
}

async function measureStart(count: number): Promise<void> {
  for (let at = 0; at < count; at++) await save(`tool_${at}`, 'return "ok"');
  const time = await timed(5, async () => {
    const server = await connect(count > 0 ? { HOMEBOX_MCP_TOOLS_DIR: folder } : {}, { transport: "stdio" });
    await server.client.listTools();
    await server.close();
  });
  console.log(`Start, list and stop with ${count} plug-ins: ${time}`);
}

async function measureCalls(): Promise<void> {
  await save("own_pid", "return String(process.pid)");
  await save("count", "return String((await inventory.select(where)).length)");
  const { text, close } = await connect(env, { transport: "stdio" });
  await untilAnswered(() => text("count"));
  console.log(`First call: ${await timed(1, () => text("own_pid"))}`);
  console.log(`Later calls: ${await timed(500, () => text("own_pid"))}`);
  console.log(`A plug-in's process: ${memoryMb(await text("own_pid"))} MB`);
  for (const where of ["name:drill", ""]) {
    const count = await text("count", { where });
    console.log(`Selecting ${count} items: ${await timed(10, () => text("count", { where }))}`);
  }
  await close();
}

async function measureReloads(): Promise<void> {
  const { client, text, pid, close } = await connect({ HOMEBOX_MCP_TOOLS_DIR: folder }, { transport: "stdio" });
  const samples = [memoryMb(pid)];
  const time = await timed(RELOADS, async (round) => {
    const told = new Promise<unknown>((tell) =>
      client.setNotificationHandler("notifications/tools/list_changed", () => tell(true)),
    );
    await save("edited", `return "${round}"`);
    await told;
    if ((await text("edited")) !== String(round)) throw new Error(`Reload ${round} gave an older version.`);
    if ((round + 1) % Math.ceil(RELOADS / 10) === 0) samples.push(memoryMb(pid));
  });
  console.log(`From a save to the new version's answer: ${time}`);
  console.log(`Memory before, and after each tenth of ${RELOADS} reloads: ${samples.join(", ")} MB`);
  await close();
}

await builtEntry();
await measureCalls();
await Promise.all(["own_pid.ts", "count.ts"].map((file) => rm(join(folder, file))));
for (const count of [0, 1, 10]) await measureStart(count);
await measureReloads();
await rm(folder, { recursive: true });
await homebox?.close();
