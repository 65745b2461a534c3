import { join } from "node:path";
import type { OAuthSettings, PresetClient } from "../auth/settings.ts";
import { isLoopback } from "../base/addresses.ts";
import { type Env, envFlag, envList, envText } from "../base/env.ts";
import { Failure } from "../base/failure.ts";
import type { HttpSettings } from "../mcp/http/settings.ts";
import type { Settings } from "./settings.ts";

const HOME_ASSISTANT_REDIRECT = "https://my.home-assistant.io/redirect/oauth";

/** Who is let in over HTTP. With neither, it is any program on this machine. */
export interface Admission {
  token?: string;
  oauth?: OAuthSettings;
}

/** Refuses settings that would leave the server open, or send passwords in clear. */
export function readAdmission(env: Env, settings: Settings, http: HttpSettings): Admission {
  const token = envText(env, "MCP_AUTH_TOKEN");
  const oauth = envFlag(env, "MCP_OAUTH", false) ? readOAuthSettings(env, settings, http) : undefined;
  if (!token && !oauth) checkStaysLocal(http);
  return { token, oauth };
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
}

function readOAuthSettings(env: Env, settings: Settings, { publicUrl, path }: HttpSettings): OAuthSettings {
  if (!publicUrl)
    throw new Failure("MCP_OAUTH=Y needs MCP_PUBLIC_URL: the address at which clients reach this server.");
  const { protocol, hostname } = new URL(publicUrl);
  if (protocol !== "https:" && !isLoopback(hostname)) {
    throw new Failure("MCP_PUBLIC_URL must start with https:// for OAuth, since people type their passwords there.");
  }
  return {
    publicUrl,
    endpoint: publicUrl + path,
    connection: { ...settings.connection, credentials: undefined },
    folder: join(settings.dataDir, "oauth"),
    secret: envText(env, "MCP_OAUTH_SECRET"),
    canWrite: settings.permissions.write,
    users: envList(env, "MCP_OAUTH_USERS"),
    preset: readPreset(env),
  };
}

function readPreset(env: Env): PresetClient | undefined {
  const id = envText(env, "MCP_OAUTH_CLIENT_ID");
  const secret = envText(env, "MCP_OAUTH_CLIENT_SECRET");
  const redirectUris = envList(env, "MCP_OAUTH_REDIRECT_URIS");
  if (!id && (secret || redirectUris.length > 0)) throw new Failure("A preset client also needs MCP_OAUTH_CLIENT_ID.");
  const wrong = redirectUris.find((uri) => !/^https?:\/\/[^#]+$/.test(uri) || !URL.canParse(uri));
  if (wrong) throw new Failure(`MCP_OAUTH_REDIRECT_URIS must list full web addresses. "${wrong}" is not one.`);
  return id
    ? { id, secret, redirectUris: redirectUris.length > 0 ? redirectUris : [HOME_ASSISTANT_REDIRECT] }
    : undefined;
}
