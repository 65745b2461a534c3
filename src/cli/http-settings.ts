import { MAX_PORT, unbracketed } from "../base/addresses.ts";
import { type Env, envBaseUrl, envBetween, envList, envText } from "../base/env.ts";
import { Failure } from "../base/failure.ts";
import type { HttpSettings } from "../mcp/http/settings.ts";

const AUTO_PORTS = Array.from({ length: 1000 }, (_, offset) => 7000 + offset);

export function readHttpSettings(env: Env): HttpSettings {
  const path = readPath(env);
  const publicUrl = envBaseUrl(env, "MCP_PUBLIC_URL");
  // People give the endpoint's whole address as often as its base.
  const namesEndpoint = publicUrl !== undefined && path !== "/" && new URL(publicUrl).pathname.endsWith(path);
  return {
    host: unbracketed(envText(env, "MCP_HTTP_HOST") ?? "127.0.0.1"),
    ports:
      envText(env, "MCP_HTTP_PORT")?.toLowerCase() === "auto"
        ? AUTO_PORTS
        : [envBetween(env, "MCP_HTTP_PORT", 8765, 0, MAX_PORT)],
    path,
    publicUrl: namesEndpoint ? publicUrl.slice(0, -path.length) : publicUrl,
    allowedHosts: readAddresses(env, "MCP_ALLOWED_HOSTS").map((url) => url.hostname),
    allowedOrigins: readAddresses(env, "MCP_ALLOWED_ORIGINS").map((url) => `${url.protocol}//${url.host}`),
    bodyLimitBytes: envBetween(env, "MCP_HTTP_BODY_LIMIT_BYTES", 10 * 1024 * 1024, 1),
    sessionIdleMs: envBetween(env, "MCP_SESSION_IDLE_SECONDS", 24 * 60 * 60, 1) * 1000,
    maxSessions: envBetween(env, "MCP_MAX_SESSIONS", 1000, 1),
  };
}

function readPath(env: Env): string {
  const text = envText(env, "MCP_HTTP_PATH") ?? "/mcp";
  if (!/^[\w./~-]+$/.test(text)) throw new Failure(`MCP_HTTP_PATH must be a plain path such as /mcp, not "${text}".`);
  return `/${text.split("/").filter(Boolean).join("/")}`;
}

function readAddresses(env: Env, variable: string): URL[] {
  return envList(env, variable).map((entry) => {
    const address = entry.includes("://") ? entry : `https://${entry}`;
    if (URL.canParse(address) && !entry.includes("*")) return new URL(address);
    throw new Failure(`${variable} must list full names, separated by commas. "${entry}" is not one.`);
  });
}
