import { randomBytes } from "node:crypto";
import type { AdapterPayload } from "oidc-provider";
import { LIFETIMES } from "./settings.ts";

/** A client that makes several calls at once refreshes for each of them, with the same token. */
const GRACE_SECONDS = 30;

/**
 * The refresh token that replaces one. It names its grant, so that its reuse is noticed even after its record has
 * been dropped. Otherwise a thief could refresh until the owner's token was forgotten.
 */
export function successorOf(token: AdapterPayload): AdapterPayload & { jti: string; exp: number } {
  const jti = `${randomBytes(32).toString("base64url")}.${token.grantId}`;
  return { ...token, jti, iat: epochSeconds(), exp: epochSeconds() + LIFETIMES.RefreshToken };
}

/** A grant's first refresh token is the provider's own, and names none. */
export function grantNamedBy(tokenId = ""): string | undefined {
  return tokenId.split(".")[1];
}

export function isJustSpent({ consumed }: AdapterPayload): boolean {
  // A clock that is set back must not stretch the grace.
  return consumed !== undefined && Math.abs(epochSeconds() - consumed) <= GRACE_SECONDS;
}

export function epochSeconds(): number {
  return Math.floor(Date.now() / 1000);
}
