import { messageOf } from "../base/failure.ts";
import { log } from "../base/log.ts";
import type { Credentials } from "../homebox/connection.ts";
import { HomeboxError } from "../homebox/errors.ts";
import { Homebox } from "../homebox/homebox.ts";
import { admits, LIFETIMES, type OAuthSettings } from "./settings.ts";

/** A person's Homebox account, and the key with which one grant reaches it. */
export interface Login {
  userId: string;
  email: string;
  apiKey: string;
  /** Set when we made the key, and so should revoke it when the grant ends. */
  keyId?: string;
}

/** Managing its own key is an admin call, whatever the settings allow the tools. */
function connect(settings: OAuthSettings, credentials: Credentials): Homebox {
  return new Homebox({ ...settings.connection, credentials, collection: undefined }, { write: true, admin: true });
}

/** Checks a key, or trades a password for a new key named `keyName`. Gives nothing for an account that is not let in. */
export async function logIn(
  settings: OAuthSettings,
  credentials: Credentials,
  keyName: string,
): Promise<Login | undefined> {
  const { api } = connect(settings, credentials);
  const { item: user } = await api.getUsersSelf();
  const person = { userId: user.id, email: user.email };
  const admitted = admits(settings, person.email);
  if ("apiKey" in credentials) return admitted ? { ...person, apiKey: credentials.apiKey } : undefined;
  try {
    if (!admitted) return undefined;
    // After v0.26, Homebox gives a key without a date only 30 days.
    const expiresAt = new Date(Date.now() + LIFETIMES.Grant * 1000).toISOString();
    const { id, token } = await api.postUsersSelfApiKeys({ body: { name: keyName, expiresAt } });
    return { ...person, apiKey: token, keyId: id };
  } finally {
    await api.postUsersLogout().catch((error) => log(`A Homebox session was left open: ${messageOf(error)}`));
  }
}

/** False only when Homebox itself says so: while it is down, nobody is signed out. */
export function isStillValid(settings: OAuthSettings, { apiKey }: Login): Promise<boolean> {
  return connect(settings, { apiKey })
    .signIn()
    .then(
      () => true,
      (error) => !isRefusal(error),
    );
}

export async function revokeKey(settings: OAuthSettings, { apiKey, keyId }: Login): Promise<void> {
  if (!keyId) return;
  await connect(settings, { apiKey })
    .api.deleteUsersSelfApiKeysById({ id: keyId })
    .catch((error) => {
      if (!isRefusal(error)) log(`An API key is no longer used, but could not be revoked: ${messageOf(error)}`);
    });
}

export function isRefusal(error: unknown): boolean {
  return error instanceof HomeboxError && error.status === 401;
}
