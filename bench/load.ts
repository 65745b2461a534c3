// Searches a second over HTTP with many clients, and memory under abandoned sessions.
// Usage: tsx bench/load.ts [Homebox URL, with its key in HOMEBOX_API_KEY]. The default is a stand-in with 2,000 items.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { Agent, type IncomingMessage, request } from "node:http";
import { text } from "node:stream/consumers";
import { startStandIn } from "../src/demo/index.ts";
import { startBuilt } from "../tests/support/server.ts";

const CLIENTS = 50;
const SECONDS = 5;
const ABANDONED = 10_000;
const TOKEN = crypto.randomUUID();
const QUERIES = ["drill", "usb cable", "camping stove", "winter boots", "batteries", "passport", "saucepan", "tent"];

type Headers = Record<string, string>;

const homebox = process.argv[2] ? undefined : await startStandIn({ total: 2000 });
const server = await startBuilt({
  HOMEBOX_URL: homebox?.url ?? process.argv[2],
  HOMEBOX_API_KEY: homebox?.apiKey ?? process.env.HOMEBOX_API_KEY,
  MCP_TRANSPORT: "http",
  MCP_AUTH_TOKEN: TOKEN,
});
const agent = new Agent({ keepAlive: true });

/** Plain HTTP, because an SDK client takes more processor time per call than the server does. */
async function post(method: string, params: object, extra: Headers): Promise<{ body: string; session: string }> {
  const headers = {
    authorization: `Bearer ${TOKEN}`,
    accept: "application/json, text/event-stream",
    "content-type": "application/json",
    ...extra,
  };
  const sent = request(server.url as string, { method: "POST", headers, agent });
  sent.end(JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }));
  const [response] = (await once(sent, "response")) as [IncomingMessage];
  return { body: await text(response), session: String(response.headers["mcp-session-id"]) };
}

async function openSession(): Promise<Headers> {
  const params = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "bench", version: "1" } };
  return { "mcp-session-id": (await post("initialize", params, {})).session };
}

const ERAS: Record<string, { open(): Promise<Headers>; _meta?: object }> = {
  "2025-11-25": { open: openSession },
  "2026-07-28": {
    open: async () => ({
      "mcp-protocol-version": "2026-07-28",
      "mcp-method": "tools/call",
      "mcp-name": "items_search",
    }),
    _meta: {
      "io.modelcontextprotocol/protocolVersion": "2026-07-28",
      "io.modelcontextprotocol/clientCapabilities": {},
    },
  },
};

function inParallel(client: () => Promise<void>): Promise<unknown> {
  return Promise.all(Array.from({ length: CLIENTS }, client));
}

function memoryMb(): number {
  return Math.round(Number(execFileSync("ps", ["-o", "rss=", "-p", String(server.pid)])) / 1024);
}

async function measureSearches(revision: string, { open, _meta }: (typeof ERAS)[string]): Promise<void> {
  const times: number[] = [];
  let errors = 0;
  const end = performance.now() + SECONDS * 1000;
  await inParallel(async () => {
    const headers = await open();
    for (let turn = times.length; performance.now() < end; turn++) {
      const started = performance.now();
      const params = { name: "items_search", arguments: { q: QUERIES[turn % QUERIES.length] }, _meta };
      const { result } = JSON.parse((await post("tools/call", params, headers)).body);
      if (!result || result.isError) errors++;
      times.push(performance.now() - started);
    }
  });
  times.sort((a, b) => a - b);
  const at = (share: number): string => (times[Math.floor(times.length * share)] ?? 0).toFixed(1);
  console.log(
    `${CLIENTS} clients, ${revision}: ${Math.round(times.length / SECONDS)} searches/s, median ${at(0.5)} ms, p99 ${at(0.99)} ms, ${errors} errors, ${memoryMb()} MB`,
  );
  if (errors > 0) process.exitCode = 1;
}

async function measureAbandonedSessions(): Promise<void> {
  const samples = [memoryMb()];
  for (let round = 0; round < 5; round++) {
    let left = ABANDONED;
    await inParallel(async () => {
      while (left-- > 0) await openSession();
    });
    samples.push(memoryMb());
  }
  console.log(`Memory before, and after each ${ABANDONED} abandoned sessions: ${samples.join(", ")} MB`);
}

await post("tools/call", { name: "inventory_overview" }, await openSession());
for (const [revision, era] of Object.entries(ERAS)) await measureSearches(revision, era);
await measureAbandonedSessions();
agent.destroy();
await server.close();
await homebox?.close();
