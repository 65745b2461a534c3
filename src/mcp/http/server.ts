import type { Context as WebContext } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { Permitted } from "../catalogue.ts";
import type { LinkTable } from "../links.ts";
import { atMost, GRACE_MS, nextTurn, type Running } from "../running.ts";
import type { Offer } from "../server.ts";
import type { Links } from "../tool.ts";
import { Endpoint, rpcError } from "./endpoint.ts";
import { hostGuard, originGuard } from "./guards.ts";
import { linkRoutes } from "./link-routes.ts";
import { createWeb, listen, mount, type Web } from "./listen.ts";
import type { HttpSettings } from "./settings.ts";

/** Who sent a request. */
export interface Visitor<Context> {
  /** Owns the sessions and links that the request opens. */
  id: string;
  /** `scope` is what the request's address has after the endpoint's path, if anything. */
  caller(links: Links, scope: string | undefined): Context;
}

/** A route behind the same sign-in, Origin check and body limit as the MCP endpoint. */
export interface SignedInRoute<Context> {
  method: "GET" | "POST";
  path: string;
  /** `endpoint` is the MCP address as this client reaches it. */
  handle(request: Request, caller: Context, endpoint: string): Promise<Response>;
}

export interface HttpOptions<Context> {
  settings: HttpSettings;
  links: LinkTable;
  /** The visitor, or the response that refuses them. */
  identify(request: Request, scope?: string): Promise<Visitor<Context> | Response>;
  /** The query parameter that can give the scope in place of the path. */
  scopeParameter: string;
  signedInRoutes: readonly SignedInRoute<Context>[];
  /** Routes that do their own checking, such as those for signing in. */
  openRoutes?: Web;
  /** More for `/health`, shown only to those who may use the server. */
  health(): Record<string, unknown>;
}

export async function serveOverHttp<Context extends Permitted>(
  offer: Offer<Context>,
  options: HttpOptions<Context>,
): Promise<Running & { url: string }> {
  const { settings, links } = options;
  const endpoint = new Endpoint(offer, { idleMs: settings.sessionIdleMs, most: settings.maxSessions });
  const visitorOf = async (request: Request): Promise<string | undefined> => {
    const visitor = await options.identify(request);
    return visitor instanceof Response ? undefined : visitor.id;
  };
  const routes = createWeb()
    .get("/health", async ({ req, json }) => {
      const details = (await visitorOf(req.raw)) === undefined ? {} : options.health();
      return json({ status: "ok", name: offer.name, version: offer.version, ...details });
    })
    .route("/", linkRoutes(links, visitorOf))
    .route("/", options.openRoutes ?? createWeb())
    .route("/", signedInRoutes(endpoint, options));
  const web = mount(createWeb().use(hostGuard(settings)), routes, settings.publicUrl);
  const listener = await listen(web, settings.host, settings.ports);
  return {
    url: listener.url + settings.path,
    closed: listener.closed,
    async close() {
      const drained = listener.close();
      await atMost(GRACE_MS, offer.catalogue.settled());
      await nextTurn();
      links.clear();
      await endpoint.close();
      await atMost(GRACE_MS, drained);
      listener.cut();
    },
  };
}

function signedInRoutes<Context extends Permitted>(endpoint: Endpoint<Context>, options: HttpOptions<Context>): Web {
  const { settings } = options;
  const checkOrigin = originGuard(settings);
  const limitBody = bodyLimit({
    maxSize: settings.bodyLimitBytes,
    onError: () =>
      rpcError(
        413,
        -32000,
        `The request is over the limit of ${settings.bodyLimitBytes} bytes (MCP_HTTP_BODY_LIMIT_BYTES).`,
      ),
  });
  const web = createWeb();
  const add = (
    methods: string[],
    path: string,
    handle: (request: Request, caller: Context, owner: string, base: string) => Promise<Response>,
  ): void => {
    web.all(path, checkOrigin, async (context: WebContext) => {
      const { req } = context;
      const scope = req.param("scope") ?? req.query(options.scopeParameter);
      const visitor = await options.identify(req.raw, req.param("scope"));
      if (visitor instanceof Response) return visitor;
      if (!methods.includes(req.method)) return context.body(null, 405, { allow: methods.join(", ") });
      const tooLarge = req.method === "POST" && (await limitBody(context, async () => {}));
      if (tooLarge) return tooLarge;
      const base = settings.publicUrl ?? new URL(req.url).origin;
      const links: Links = { remote: true, open: async (...link) => base + options.links.add(visitor.id, ...link) };
      return handle(req.raw, visitor.caller(links, scope || undefined), visitor.id, base);
    });
  };
  for (const route of options.signedInRoutes) {
    add([route.method], route.path, (request, caller, _owner, base) =>
      route.handle(request, caller, base + settings.path),
    );
  }
  add(["GET", "POST", "DELETE"], `${settings.path.replace(/\/$/, "")}/:scope?`, async (request, caller, owner) => {
    const body: unknown = request.method === "POST" ? await request.json().catch(() => undefined) : null;
    if (body === undefined) return rpcError(400, -32700, "Parse error: the request is not valid JSON.");
    return endpoint.answer(request, body, owner, caller);
  });
  return web;
}
