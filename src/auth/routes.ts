import type { HttpBindings } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import type { MiddlewareHandler } from "hono";
import { cors } from "hono/cors";
import type Provider from "oidc-provider";
import { createWeb, type Web } from "../mcp/http/listen.ts";
import { addressOf, type Quota } from "./limits.ts";
import { AUTHORIZE_PATH, OAUTH_PATH, REGISTER_PATH } from "./provider.ts";
import { isEndpoint, type OAuthSettings, scopesOf } from "./settings.ts";
import { signInRoutes } from "./sign-in.ts";
import type { Store } from "./store.ts";

const RESOURCE_METADATA_PATH = "/.well-known/oauth-protected-resource";
const SERVER_METADATA_PATHS = ["/.well-known/oauth-authorization-server", "/.well-known/openid-configuration"];

/** The `WWW-Authenticate` value that tells a client where to sign in. It stays under our sub-path, which a proxy forwards. */
export function challengeFor(settings: OAuthSettings, request: Request, hadToken: boolean): string {
  const { publicUrl } = settings;
  const { pathname, search } = new URL(request.url);
  const path = addressAskedFor(settings, pathname + search).slice(publicUrl.length);
  const parts = [
    ...(hadToken ? ['error="invalid_token"'] : []),
    `resource_metadata="${publicUrl}${RESOURCE_METADATA_PATH}${path}"`,
    `scope="${scopesOf(settings).join(" ")}"`,
  ];
  return `Bearer ${parts.join(", ")}`;
}

/** Discovery, the sign-in page and the provider's own endpoints. `anonymousQuota` limits what needs no secret. */
export function oauthRoutes(settings: OAuthSettings, provider: Provider, store: Store, anonymousQuota: Quota): Web {
  const forward = forwarder(settings, provider);
  const limit: MiddlewareHandler<{ Bindings: HttpBindings }> = async ({ env, json }, next) => {
    const wait = anonymousQuota.take(addressOf(env.incoming));
    if (wait === 0) return next();
    const body = { error: "temporarily_unavailable", error_description: `Too many requests. Try again in ${wait} s.` };
    return json(body, 429, { "retry-after": String(wait) });
  };
  const web = createWeb().use(`${RESOURCE_METADATA_PATH}/*`, cors());
  web.get(`${RESOURCE_METADATA_PATH}/*`, ({ req, json }) =>
    json(resourceMetadata(settings, req.url.split(RESOURCE_METADATA_PATH)[1] ?? "")),
  );
  for (const path of SERVER_METADATA_PATHS) web.all(`${path}/*`, ({ env }) => forward(env, path));
  return web
    .use(AUTHORIZE_PATH, limit)
    .use(REGISTER_PATH, limit)
    .route("/", signInRoutes(settings, provider, store))
    .all(`${OAUTH_PATH}/:rest{(?:authorize|register|token|revoke|jwks|authorize/[\\w-]+)}`, ({ req, env }) =>
      forward(env, `${OAUTH_PATH}/${req.param("rest")}${new URL(req.url).search}`),
    );
}

/** Home Assistant, for one, wants `resource` to be the very address it was given, collection and all. */
function addressAskedFor(settings: OAuthSettings, path: string): string {
  const { publicUrl, endpoint } = settings;
  return (
    [new URL(publicUrl).origin + path, publicUrl + path].find((address) => isEndpoint(settings, address)) ?? endpoint
  );
}

function resourceMetadata(settings: OAuthSettings, path: string): object {
  return {
    resource: addressAskedFor(settings, path),
    resource_name: "Homebox",
    authorization_servers: [settings.publicUrl],
    scopes_supported: scopesOf(settings),
    bearer_methods_supported: ["header"],
  };
}

/** The provider builds its addresses from the request, so each is made to look as if it came to the public address. */
function forwarder(
  { publicUrl }: OAuthSettings,
  provider: Provider,
): (node: HttpBindings, path: string) => Promise<Response> {
  const { host, protocol, pathname } = new URL(publicUrl);
  const handle = provider.callback();
  return async ({ incoming, outgoing }, path) => {
    Object.assign(incoming.headers, { host, "x-forwarded-host": host, "x-forwarded-proto": protocol.slice(0, -1) });
    await handle(Object.assign(incoming, { url: path, baseUrl: pathname.replace(/\/$/, "") }), outgoing);
    return RESPONSE_ALREADY_SENT;
  };
}
