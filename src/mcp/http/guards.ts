import { isIP } from "node:net";
import { localhostAllowedHostnames, validateOriginHeader } from "@modelcontextprotocol/server";
import type { MiddlewareHandler } from "hono";
import { cors } from "hono/cors";
import { isLoopback } from "../../base/addresses.ts";
import { quote } from "../../base/text.ts";
import { rpcError } from "./endpoint.ts";
import type { HttpSettings } from "./settings.ts";

/** Host names that cannot be registered publicly, so that no web page can point one at this server. */
const PRIVATE_NAME = /^[^.]+$|\.(local|lan|internal|home\.arpa)$/;

function ownNames({ publicUrl }: HttpSettings): string[] {
  return [...localhostAllowedHostnames(), ...(publicUrl ? [new URL(publicUrl).hostname] : [])];
}

/** Stops DNS rebinding: a page on another site whose name has been pointed at this server. */
export function hostGuard(settings: HttpSettings): MiddlewareHandler {
  const named = new Set([...ownNames(settings), ...settings.allowedHosts, settings.host]);
  const onNetwork = !isLoopback(settings.host);
  return async ({ req }, next) => {
    const { hostname } = new URL(req.url);
    const isPrivate = hostname.startsWith("[") || isIP(hostname) !== 0 || PRIVATE_NAME.test(hostname);
    if (named.has(hostname) || (onNetwork && isPrivate)) return next();
    return rpcError(403, -32000, `Host ${quote(hostname)} is not allowed. Set MCP_PUBLIC_URL or MCP_ALLOWED_HOSTS.`);
  };
}

/** Refuses requests from web pages, but for our own and those named in the settings, which also get CORS headers. */
export function originGuard(settings: HttpSettings): MiddlewareHandler {
  const own = ownNames(settings);
  const share = cors({ origin: [...settings.allowedOrigins], exposeHeaders: ["mcp-session-id", "www-authenticate"] });
  return async (context, next) => {
    const origin = context.req.header("origin");
    if (origin && settings.allowedOrigins.includes(origin)) return share(context, next);
    if (validateOriginHeader(origin, own).ok) return next();
    return rpcError(403, -32000, `Origin ${quote(origin ?? "")} is not allowed. Add it to MCP_ALLOWED_ORIGINS.`);
  };
}
