import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { callsOf } from "../tests/support/client.ts";

export const OURS = [process.execPath, new URL("../dist/index.js", import.meta.url).pathname];

export type Spawned = Awaited<ReturnType<typeof spawnServer>>;

/** Starts any stdio server with the official client, and times it up to its tool list. */
export async function spawnServer([command = "", ...args]: string[], env: Record<string, string>) {
  const startedAt = performance.now();
  const transport = new StdioClientTransport({ command, args, env, stderr: "ignore" });
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(transport);
  const { tools } = await client.listTools();
  const startMs = performance.now() - startedAt;
  return { ...callsOf(client), tools, startedAt, startMs, pid: transport.pid as number, close: () => client.close() };
}
