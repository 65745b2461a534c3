import type { Connection } from "../homebox/connection.ts";

export interface PresetClient {
  id: string;
  secret?: string;
  redirectUris: string[];
}

export interface OAuthSettings {
  /** The issuer: the server's public address, without a trailing slash. */
  publicUrl: string;
  /** The MCP endpoint, which is the audience of every token. */
  endpoint: string;
  /** The Homebox that people sign in to. Its credentials are not used. */
  connection: Connection;
  folder: string;
  /** Encrypts the stored grants. Without it, a key is made and kept in `folder`. */
  secret?: string;
  /** Whether a person may choose "read and write". */
  canWrite: boolean;
  /** The email addresses that may sign in. Empty lets in anyone with an account. */
  users: string[];
  preset?: PresetClient;
}

export const READ = "inventory:read";
export const WRITE = "inventory:write";

const MINUTE = 60;
const DAY = 24 * 60 * MINUTE;

/** In seconds, by the provider's name for each record. */
export const LIFETIMES = {
  AuthorizationCode: MINUTE,
  Interaction: 15 * MINUTE,
  Session: MINUTE,
  AccessToken: 60 * MINUTE,
  IdToken: 60 * MINUTE,
  RefreshToken: 90 * DAY,
  // In practice a grant ends with its last refresh token.
  Grant: 3650 * DAY,
};

export function scopesOf({ canWrite }: OAuthSettings): string[] {
  return canWrite ? [READ, WRITE] : [READ];
}

/** Exact, because Homebox lets anyone register another's address in different letter case. */
export function admits({ users }: OAuthSettings, email: string): boolean {
  return users.length === 0 || users.includes(email);
}

/** The endpoint itself, or its address for one collection. */
export function isEndpoint({ endpoint }: OAuthSettings, address: string): boolean {
  const root = endpoint.replace(/\/$/, "");
  return address.startsWith(root) && /^(\/[^/?]*)?\/?(\?.*)?$/.test(address.slice(root.length));
}
