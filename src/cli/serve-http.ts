import type { Caller } from "../../overrides/context.ts";
import { envText } from "../base/env.ts";
import { Failure } from "../base/failure.ts";
import { log } from "../base/log.ts";
import { bearerOf, matcherOf, unauthorized } from "../mcp/http/bearer.ts";
import { serveOverHttp, type Visitor } from "../mcp/http/server.ts";
import { type HttpSettings, isLoopback } from "../mcp/http/settings.ts";
import { LinkTable } from "../mcp/links.ts";
import type { Running } from "../mcp/running.ts";
import type { App } from "./app.ts";
import { readHttpSettings } from "./http-settings.ts";
import type { Access } from "./workspaces.ts";

export async function serveHttp(app: App): Promise<Running & { url: string }> {
  const settings = readHttpSettings(app.env);
  const token = envText(app.env, "MCP_AUTH_TOKEN");
  if (!token) checkStaysLocal(settings);
  const isOwner = token ? matcherOf(token) : () => true;
  const owner = visitor(app, app.owner);
  return serveOverHttp(app.offer, {
    settings,
    links: new LinkTable(),
    identify: async (request) => (isOwner(bearerOf(request)) ? owner : unauthorized()),
    scopeParameter: "collection",
    signedInRoutes: app.plugins?.routes ?? [],
    health: () => app.plugins?.health() ?? {},
  });
}

function visitor(app: App, access: Access): Visitor<Caller> {
  return {
    id: access.id,
    caller: (links, collection = access.connection.collection) =>
      app.caller({ ...access, connection: { ...access.connection, collection } }, links),
  };
}

/** A proxy in front of a loopback listener exposes it as much as another address would. */
function checkStaysLocal({ host, publicUrl, allowedHosts }: HttpSettings): void {
  const exposed = [host, ...allowedHosts, ...(publicUrl ? [new URL(publicUrl).hostname] : [])].find(
    (name) => !isLoopback(name),
  );
  if (exposed) {
    throw new Failure(
      `Serving at ${exposed} would open the inventory to anyone who can reach it. Set MCP_AUTH_TOKEN, or MCP_OAUTH=Y.`,
    );
  }
  log("No MCP_AUTH_TOKEN is set: any program on this machine can use the server.");
}
