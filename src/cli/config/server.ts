import { join, resolve } from "node:path";
import { bracketed } from "../../base/addresses.ts";
import { type Env, envFlag, envText } from "../../base/env.ts";
import { Failure } from "../../base/failure.ts";
import { packageFolder } from "../../base/package-files.ts";
import { baseUrl } from "../../homebox/http.ts";
import { isFromDotEnv } from "../environment.ts";
import { readHttpSettings } from "../http-settings.ts";
import { readSettings } from "../settings.ts";

/** A server that the client starts. */
export interface Local {
  command: string;
  args: string[];
  env: Record<string, string>;
}

/** A server that is already running. */
export interface Remote {
  url: string;
  headers?: Record<string, string>;
}

export type Server = Local | Remote;

/** Gives what the snippet holds for a secret setting: its value, or something in its place. */
export type Secret = (variable: string) => string;

/** An allowlist, so that no setting is printed before someone has judged that it holds no secret. */
const PLAIN = [
  "HOMEBOX_WEB_URL",
  "HOMEBOX_COLLECTION",
  "HOMEBOX_TIMEOUT_MS",
  "HOMEBOX_MCP_FILE_ROOTS",
  "ALLOW_ADMIN",
  "MAX_BULK_ACTION_ITEMS",
  "MCP_TRANSPORT",
];
const PATHS = ["HOMEBOX_MCP_DATA_DIR", "HOMEBOX_MCP_TOOLS_DIR", "NODE_EXTRA_CA_CERTS"];

/** The server that these settings describe. `env` still has its `*_FILE` variables. */
export function describeServer(env: Env, secret: Secret): Server {
  return readSettings(env).transport === "http" ? remote(env, secret) : launch([], settingsToPass(env, secret));
}

/** Whole paths, since a desktop app does not have the shell's `PATH`. */
export function launch(args: string[], env: Local["env"]): Local {
  // Homebrew deletes a version's own folder when it upgrades, and keeps the link under `opt`.
  const command = process.execPath.replace(/\/Cellar\/([^/]+)\/[^/]+\//, "/opt/$1/");
  return { command, args: [join(packageFolder, "dist", "index.js"), ...args], env };
}

function remote(env: Env, secret: Secret): Remote {
  const { host, ports, path, publicUrl } = readHttpSettings(env);
  if (!publicUrl && (ports.length > 1 || ports[0] === 0)) {
    throw new Failure("A client needs an address that stays the same. Set MCP_HTTP_PORT to a port, or MCP_PUBLIC_URL.");
  }
  const reachable = { "0.0.0.0": "127.0.0.1", "::": "::1" }[host] ?? host;
  const base = publicUrl ?? `http://${bracketed(reachable)}:${ports[0]}`;
  const needsToken = isSet(env, "MCP_AUTH_TOKEN") && !envFlag(env, "MCP_OAUTH", false);
  return { url: base + path, ...(needsToken && { headers: { Authorization: `Bearer ${secret("MCP_AUTH_TOKEN")}` } }) };
}

function settingsToPass(env: Env, secret: Secret): Local["env"] {
  const { connection, permissions } = readSettings(env);
  // The server reads its own `.env`, and a copy in the client's settings would hide later edits to it.
  const isInOwnFile = (variable: string): boolean => isFromDotEnv(env, variable);
  const usesPassword = envText(env, "HOMEBOX_USERNAME") !== undefined && !isSet(env, "HOMEBOX_API_KEY");
  const secrets = [usesPassword ? "HOMEBOX_PASSWORD" : "HOMEBOX_API_KEY"];
  if (isSet(env, "HOMEBOX_HEADERS")) secrets.push("HOMEBOX_HEADERS");
  const files = secrets.map((variable) => `${variable}_FILE`);
  const typed = secrets.filter((variable) => !envText(env, `${variable}_FILE`) && !isInOwnFile(variable));
  const settings = [
    ["HOMEBOX_URL", baseUrl(connection.url)],
    ["HOMEBOX_USERNAME", usesPassword ? envText(env, "HOMEBOX_USERNAME") : undefined],
    ...typed.map((variable) => [variable, secret(variable)]),
    ["READONLY", permissions.write ? "N" : "Y"],
    ...PLAIN.map((variable) => [variable, envText(env, variable)]),
    ...[...files, ...PATHS].map((variable) => [variable, wholePath(envText(env, variable))]),
  ] as [string, string | undefined][];
  return Object.fromEntries(settings.flatMap(([name, value]) => (value && !isInOwnFile(name) ? [[name, value]] : [])));
}

function isSet(env: Env, secret: string): boolean {
  return (envText(env, secret) ?? envText(env, `${secret}_FILE`)) !== undefined;
}

/** The client starts the server in a folder of its own choice. */
function wholePath(path: string | undefined): string | undefined {
  return path === undefined || path.startsWith("~") ? path : resolve(path);
}
