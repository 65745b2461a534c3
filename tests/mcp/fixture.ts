import { onTestFinished } from "vitest";
import { z } from "zod";
import { lazyTool } from "../../src/mcp/definition.ts";
import { toListing } from "../../src/mcp/listing.ts";
import { attach, callsOf } from "../support/client.ts";
import { startInProcess } from "../support/server.ts";

export const WAYS = ["stdio", "http"].flatMap((transport) => ["old", "current"].map((era) => ({ transport, era })));

/** A tool as the server has it once `make regen` has read its file. */
export function tool(name, run = async () => "done", more = {}) {
  const definition = { group: "fixture", description: "A fixture.", risk: "read", input: z.object({}), run, ...more };
  return lazyTool(toListing(name, definition), async () => ({ default: definition }));
}

/** The real server in this process, with extra tools, until the test ends. */
export async function serve(tools = [], env = {}) {
  const server = await startInProcess(env);
  onTestFinished(server.close);
  server.app.definition.catalogue.provide("fixture", tools);
  return server;
}

export async function serveAndConnect(tools = [], env = {}, { transport = "stdio", era = "old" } = {}) {
  const server = await serve(tools, { MCP_TRANSPORT: transport, ...env });
  const client = await attach(server, era, env.MCP_AUTH_TOKEN);
  onTestFinished(() => client.close());
  return { ...server, client, ...callsOf(client) };
}

export const INITIALIZE = {
  jsonrpc: "2.0",
  id: 0,
  method: "initialize",
  params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "test", version: "1" } },
};

export const POST_HEADERS = { "content-type": "application/json", accept: "application/json, text/event-stream" };

export function post(url, message, headers = {}) {
  return fetch(url, { method: "POST", headers: { ...POST_HEADERS, ...headers }, body: JSON.stringify(message) });
}

/** Opens a 2025 session, and gives the headers that continue it. */
export async function openSession(url, headers = {}) {
  const response = await post(url, INITIALIZE, headers);
  await response.arrayBuffer();
  return { ...headers, "mcp-session-id": response.headers.get("mcp-session-id") };
}

export const PING = { jsonrpc: "2.0", id: 1, method: "ping" };

export function callOf(name, params = {}) {
  return { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, ...params } };
}
