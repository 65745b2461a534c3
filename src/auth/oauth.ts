import { errors } from "oidc-provider";
import { log } from "../base/log.ts";
import { atMost } from "../base/waiting.ts";
import { conceal, logUnexpected } from "../mcp/errors.ts";
import { bearerOf, unauthorized } from "../mcp/http/bearer.ts";
import type { Web } from "../mcp/http/listen.ts";
import { GRACE_MS } from "../mcp/running.ts";
import { isStillValid, type Login, revokeKey } from "./homebox-login.ts";
import { Quota } from "./limits.ts";
import { NOT_ADMITTED } from "./pages.ts";
import { createProvider } from "./provider.ts";
import { challengeFor, oauthRoutes } from "./routes.ts";
import { admits, type OAuthSettings, WRITE } from "./settings.ts";
import { Store } from "./store.ts";

const SWEEP_MS = 10 * 60_000;
const RECHECK_KEY_MS = 60_000;
/** A slow Homebox must not hold up answers from the cache. */
const WAIT_FOR_RECHECK_MS = 500;

/** Who holds an access token, and what they allowed its client. */
export interface TokenHolder {
  grantId: string;
  login: Login;
  write: boolean;
}

export interface OAuth {
  routes: Web;
  /** The holder of the request's token, or the response that asks the client to sign in. */
  identify(request: Request): Promise<TokenHolder | Response>;
  /** The login behind a grant, for as long as that stands. */
  liveLogin(grantId: string): Promise<Login | undefined>;
  /** Has the grant's key checked at its next use, however recently that was done. */
  doubt(login: Login): void;
  close(): Promise<void>;
}

/** `onEnd` is called for each grant that ends, so that what was opened under it can be closed. */
export async function startOAuth(settings: OAuthSettings, onEnd: (grantId: string) => void): Promise<OAuth> {
  const checkedAt = new WeakMap<Login, number>();
  let revoking: Promise<unknown> = Promise.resolve();
  const store = await Store.open(settings.folder, settings.secret, (grantId, login) => {
    log("a sign-in has ended");
    revoking = Promise.all([revoking, revokeKey(settings, login)]).catch(logUnexpected);
    onEnd(grantId);
  });
  const anonymousQuota = new Quota(60, 10 * 60_000);
  const provider = createProvider(settings, store, anonymousQuota, checkGrant);
  await store.sweep();
  const sweeper = setInterval(() => store.sweep().catch(logUnexpected), SWEEP_MS).unref();

  /** Revoking its key in Homebox is how a person disconnects a client. */
  async function recheck(grantId: string, login: Login): Promise<void> {
    checkedAt.set(login, Date.now());
    conceal(login.apiKey);
    if (!(await isStillValid(settings, login))) await store.endGrant(grantId).catch(logUnexpected);
  }

  async function liveLogin(grantId: string): Promise<Login | undefined> {
    const login = store.loginOf(grantId);
    if (!login || !admits(settings, login.email)) return undefined;
    if (Date.now() - (checkedAt.get(login) ?? 0) > RECHECK_KEY_MS)
      await atMost(WAIT_FOR_RECHECK_MS, recheck(grantId, login));
    return store.loginOf(grantId);
  }

  /** A client would refresh for ever if its new tokens never worked. Refusing the refresh makes it open the sign-in page. */
  async function checkGrant(grantId: string): Promise<void> {
    if (await liveLogin(grantId)) return;
    const why = store.loginOf(grantId) ? NOT_ADMITTED : "This sign-in has ended. Connect again.";
    await store.endGrant(grantId);
    throw new errors.CustomOIDCProviderError("invalid_grant", why);
  }

  async function holderOf(bearer: string): Promise<TokenHolder | undefined> {
    const token = await provider.AccessToken.find(bearer);
    if (token?.aud !== settings.endpoint) return undefined;
    const login = await liveLogin(token.grantId);
    return login && { grantId: token.grantId, login, write: token.scopes.has(WRITE) };
  }

  return {
    routes: oauthRoutes(settings, provider, store, anonymousQuota),
    async identify(request) {
      const bearer = bearerOf(request);
      return (bearer && (await holderOf(bearer))) || unauthorized(challengeFor(settings, request, Boolean(bearer)));
    },
    liveLogin,
    doubt: (login) => void checkedAt.delete(login),
    async close() {
      clearInterval(sweeper);
      await Promise.all([store.flushed(), atMost(GRACE_MS, revoking)]);
    },
  };
}
