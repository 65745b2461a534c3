import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import type { Env } from "../../src/base/env.ts";
import { startBuilt, startInProcess, type TestServer } from "./server.ts";

export interface ConnectOptions {
  /** `memory` runs the server from source in this process. The others spawn the built command. */
  transport?: "memory" | "stdio" | "http";
  /** `old` opens with `initialize`, as the 2025 revisions do. */
  era?: "old" | "current";
  /** For the spawned command, such as `["--demo"]`. */
  args?: string[];
}

export type Connected = Awaited<ReturnType<typeof connect>>;

/** Starts a server with these settings, and connects a real MCP client to it. */
export async function connect(env: Env = {}, { transport = "memory", era = "old", args }: ConnectOptions = {}) {
  const server: TestServer =
    transport === "memory" ? await startInProcess(env) : await startBuilt({ ...env, MCP_TRANSPORT: transport }, args);
  const { dataDir, stderr, pid, url } = server;
  const client = await attach(server, era, env.MCP_AUTH_TOKEN).catch(async (error) => {
    await server.close();
    throw error;
  });
  const close = async () => {
    await client.close();
    await server.close();
  };
  return { client, ...callsOf(client), dataDir, stderr, pid, url, close };
}

export function newClient(era: ConnectOptions["era"]) {
  const mode = era === "current" ? { pin: "2026-07-28" } : "legacy";
  return new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
}

/** The client's end of a server's transport. */
export function transportTo({ url, stdin, stdout }: Pick<TestServer, "url" | "stdin" | "stdout">, token?: string) {
  // Lines of JSON are the same in both directions, and the client's own stdio transport would spawn the server itself.
  if (!url) return new StdioServerTransport(stdout, stdin);
  const headers: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};
  return new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } });
}

export async function attach(server: Parameters<typeof transportTo>[0], era?: ConnectOptions["era"], token?: string) {
  const client = newClient(era);
  await client.connect(transportTo(server, token));
  return client;
}

export function callsOf(client: Client) {
  const call = async (name: string, args: Record<string, unknown> = {}) => {
    const { content, isError = false } = await client.callTool({ name, arguments: args }, { timeout: 600_000 });
    const text = content.flatMap((block) => (block.type === "text" ? [block.text] : [])).join("\n");
    return { text, isError, content };
  };
  const text = async (name: string, args?: Record<string, unknown>) => {
    const result = await call(name, args);
    if (result.isError) throw new Error(`${name} failed: ${result.text}`);
    return result.text;
  };
  const json = async (name: string, args?: Record<string, unknown>) => JSON.parse(await text(name, args));
  return { call, text, json };
}
