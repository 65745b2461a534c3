import { MAX_PORT } from "../base/addresses.ts";
import { type Env, envBaseUrl, envBetween, envFlag, envList, envText } from "../base/env.ts";
import { Failure } from "../base/failure.ts";
import { dataDirOf } from "../base/folders.ts";
import type { Connection, Credentials } from "../homebox/connection.ts";
import { conceal } from "../mcp/errors.ts";
import type { LocalLinkSettings } from "../mcp/http/link-routes.ts";
import type { Permissions } from "../mcp/tool.ts";

/** Node's timers fire at once when set for longer. */
const MAX_TIMER_MS = 2 ** 31 - 1;

export interface Settings {
  connection: Connection;
  permissions: Permissions;
  dataDir: string;
  maxBulkItems: number;
  /** How long a workspace other than the owner's stays in memory unused. */
  idleMs: number;
  toolsets: string[];
  transport: "stdio" | "http";
  links: LocalLinkSettings;
}

/** Reads and checks the settings that every command shares. `env` has its secret files resolved. */
export function readSettings(env: Env): Settings {
  const write = !envFlag(env, "READONLY", true);
  return {
    connection: {
      url: envText(env, "HOMEBOX_URL") ?? "http://localhost:7745",
      webUrl: envBaseUrl(env, "HOMEBOX_WEB_URL"),
      credentials: readCredentials(env),
      collection: envText(env, "HOMEBOX_COLLECTION"),
      headers: readHeaders(env),
      timeoutMs: envBetween(env, "HOMEBOX_TIMEOUT_MS", 30_000, 1, MAX_TIMER_MS),
    },
    permissions: { write, admin: envFlag(env, "ALLOW_ADMIN", false) && write },
    dataDir: dataDirOf(env),
    maxBulkItems: envBetween(env, "MAX_BULK_ACTION_ITEMS", 500, 1),
    idleMs: envBetween(env, "HOMEBOX_MCP_IDLE_SECONDS", 3600, 1, Math.floor(MAX_TIMER_MS / 1000)) * 1000,
    toolsets: envList(env, "TOOLSETS").map((group) => group.toLowerCase()),
    transport: readTransport(env),
    links: {
      host: envText(env, "MCP_LINKS_HOST"),
      port: envBetween(env, "MCP_LINKS_PORT", 0, 0, MAX_PORT),
      publicUrl: envBaseUrl(env, "MCP_LINKS_URL"),
    },
  };
}

function readCredentials(env: Env): Credentials | undefined {
  const apiKey = envText(env, "HOMEBOX_API_KEY");
  if (apiKey) return { apiKey };
  const username = envText(env, "HOMEBOX_USERNAME");
  const password = env.HOMEBOX_PASSWORD;
  return username && password ? { username, password } : undefined;
}

/** A JSON object, or `Name: value` lines. */
export function readHeaders(env: Env): Record<string, string> | undefined {
  const text = envText(env, "HOMEBOX_HEADERS");
  if (text === undefined) return undefined;
  const headers: Record<string, string> = {};
  try {
    const pairs = text.startsWith("{")
      ? Object.entries(JSON.parse(text))
      : (text.match(/.*\S.*/g) ?? []).map((line) => line.split(/:(.*)/));
    for (const [header, value] of pairs as [string, string][]) {
      if (!/^\s*[\w!#$%&'*+.^`|~-]+\s*$/.test(header) || !/^[\t -~]+$/.test(value.trim())) throw new SyntaxError();
      headers[header.trim()] = value.trim();
      conceal(value.trim());
    }
  } catch {
    throw new Failure('HOMEBOX_HEADERS must be a JSON object such as {"X-Name":"value"}, or "Name: value" lines.');
  }
  return headers;
}

function readTransport(env: Env): Settings["transport"] {
  const transport = envText(env, "MCP_TRANSPORT")?.toLowerCase() ?? "stdio";
  if (transport === "stdio" || transport === "http") return transport;
  throw new Failure(`MCP_TRANSPORT must be stdio or http, not "${env.MCP_TRANSPORT}".`);
}
