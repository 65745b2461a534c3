import Provider, { type ClientMetadata, type Configuration, errors } from "oidc-provider";
import { fetchPublic } from "../base/public-fetch.ts";
import { logUnexpected } from "../mcp/errors.ts";
import { addressOf, type Quota } from "./limits.ts";
import { closedPage, errorPage } from "./pages.ts";
import { isEndpoint, LIFETIMES, type OAuthSettings, type PresetClient, READ, scopesOf, WRITE } from "./settings.ts";
import type { Store } from "./store.ts";

export const OAUTH_PATH = "/oauth";
export const SIGN_IN_PATH = `${OAUTH_PATH}/sign-in`;
export const AUTHORIZE_PATH = `${OAUTH_PATH}/authorize`;
export const REGISTER_PATH = `${OAUTH_PATH}/register`;

const GRANT_TYPES = ["authorization_code", "refresh_token"];
const MAX_CLIENT_CHARACTERS = 8000;

/**
 * The OAuth 2.1 server. `anonymousQuota` limits the fetching of client metadata documents.
 * `checkGrant` runs before tokens are given, and throws to refuse them.
 */
export function createProvider(
  settings: OAuthSettings,
  store: Store,
  anonymousQuota: Quota,
  checkGrant: (grantId: string) => Promise<void>,
): Provider {
  const { publicUrl, preset } = settings;
  const provider = new Provider(publicUrl, {
    adapter: (model) => store.adapter(model),
    jwks: { keys: [store.keys.signing] },
    cookies: { keys: [store.keys.cookies] },
    routes: {
      authorization: AUTHORIZE_PATH,
      registration: REGISTER_PATH,
      token: `${OAUTH_PATH}/token`,
      revocation: `${OAUTH_PATH}/revoke`,
      jwks: `${OAUTH_PATH}/jwks`,
    },
    features: features(settings, anonymousQuota),
    fetch: fetchDocument,
    responseTypes: ["code"],
    clientAuthMethods: ["none", "client_secret_basic", "client_secret_post", "private_key_jwt"],
    clients: preset ? [presetMetadata(preset)] : [],
    clientDefaults: { grant_types: GRANT_TYPES },
    extraClientMetadata: {
      properties: ["software_id"],
      validator(_context, _key, _value, metadata) {
        if (metadata.client_id !== preset?.id) fitClient(metadata);
      },
    },
    // Clients that take a preset ID and secret often predate PKCE, and the secret already binds their code.
    pkce: { required: (_context, client) => client.clientId !== preset?.id || !preset.secret },
    // Tokens are never cookies, so a page on another origin gains nothing by asking.
    clientBasedCORS: () => true,
    interactions: { url: (_context, { uid }) => `${publicUrl}${SIGN_IN_PATH}/${uid}` },
    async findAccount(_context, accountId, token) {
      if (token?.grantId) await checkGrant(token.grantId);
      return { accountId, claims: () => ({ sub: accountId }) };
    },
    expiresWithSession: () => false,
    issueRefreshToken: (_context, client) => client.grantTypeAllowed("refresh_token"),
    // The store rotates refresh tokens itself, since the provider has no grace period for a repeated refresh.
    rotateRefreshToken: false,
    clockTolerance: 0,
    ttl: { ...LIFETIMES },
    renderError(context, { error, error_description }, cause) {
      const { html, headers } =
        cause instanceof errors.SessionNotFound
          ? closedPage()
          : errorPage(`The request cannot be used: ${error_description ?? error}.`);
      context.set(headers);
      context.body = html;
    },
  });
  provider.proxy = true;
  provider.on("server_error", (_context, error) => logUnexpected(error));
  provider.use(async (context, next) => {
    if (context.path === AUTHORIZE_PATH) context.query = { ...context.query, scope: scopeToAsk(context.query.scope) };
    await next();
    if (context.oidc?.route === "discovery") Object.assign(context.body, { scopes_supported: scopesOf(settings) });
    const isRefresh = context.oidc?.route === "token" && context.oidc.params?.grant_type === "refresh_token";
    if (isRefresh && context.status === 200) {
      Object.assign(context.body, { refresh_token: await store.rotate(context.oidc.params.refresh_token) });
    }
  });
  return provider;
}

function features(settings: OAuthSettings, anonymousQuota: Quota): Configuration["features"] {
  const off = { enabled: false };
  return {
    devInteractions: off,
    dPoP: off,
    pushedAuthorizationRequests: off,
    rpInitiatedLogout: off,
    userinfo: off,
    registration: { enabled: true, issueRegistrationAccessToken: false },
    revocation: { enabled: true, allowedPolicy: (_context, client, token) => token.clientId === client.clientId },
    clientIdMetadataDocument: {
      enabled: true,
      ack: "draft-03",
      allowFetch: (context) => !context || anonymousQuota.take(addressOf(context.req)) === 0,
    },
    resourceIndicators: {
      defaultResource: (_context, _client, oneOf) => oneOf?.[0] ?? settings.endpoint,
      getResourceServerInfo(_context, resource) {
        const { href } = new URL(resource);
        if (!isEndpoint(settings, href) && href.replace(/\/$/, "") !== settings.publicUrl) {
          throw new errors.InvalidTarget(`this server gives tokens only for ${settings.endpoint}`);
        }
        return { audience: settings.endpoint, scope: `${READ} ${WRITE}` };
      },
    },
  };
}

/** Fetches a client's metadata or keys. The address is untrusted, since anyone can name one. */
async function fetchDocument(address: string | URL | Request): Promise<Response> {
  const limits = { maxBytes: 64 * 1024, timeoutMs: 5000, maxRedirects: 0 };
  const { bytes, headers } = await fetchPublic(String(address), { ...limits, accept: "application/json" });
  return new Response(bytes.toString(), { headers: { "cache-control": headers["cache-control"] ?? "" } });
}

/** A client that names none of our scopes leaves the choice to the person, and writing includes reading. */
function scopeToAsk(asked: string | string[] | undefined): string {
  const scopes = String(asked ?? "").split(" ");
  const readOnly = scopes.includes(READ) && !scopes.includes(WRITE);
  return [...scopes.filter((scope) => scope === "openid"), READ, ...(readOnly ? [] : [WRITE])].join(" ");
}

/** MCP clients describe themselves once for all servers, so what this one does not offer is dropped, not refused. */
function fitClient(metadata: ClientMetadata): void {
  if (JSON.stringify(metadata).length > MAX_CLIENT_CHARACTERS) {
    throw new errors.InvalidClientMetadata(`the metadata is over ${MAX_CLIENT_CHARACTERS} characters`);
  }
  // The rules for native apps are the protocol's: HTTPS, an app's own scheme, or loopback on any port.
  metadata.application_type = "native";
  metadata.scope = undefined;
  metadata.sector_identifier_uri = undefined;
  if (Array.isArray(metadata.grant_types)) {
    metadata.grant_types = metadata.grant_types.filter((type) => GRANT_TYPES.includes(type));
  }
}

function presetMetadata({ id, secret, redirectUris }: PresetClient): ClientMetadata {
  return {
    client_id: id,
    client_secret: secret,
    redirect_uris: redirectUris,
    token_endpoint_auth_method: secret ? "client_secret_post" : "none",
  };
}
