import type { HonoRequest } from "hono";
import { atMost, nextTurn } from "../../base/waiting.ts";
import type { Permitted } from "../catalogue.ts";
import type { LinkTable } from "../links.ts";
import { GRACE_MS, type Running } from "../running.ts";
import type { ServerDefinition } from "../server.ts";
import type { Links } from "../tool.ts";
import { readBody } from "./body.ts";
import { Endpoint, rpcError } from "./endpoint.ts";
import { hostGuard, originGuard } from "./guards.ts";
import { linkRoutes } from "./link-routes.ts";
import { createWeb, listen, mount, type Web } from "./listen.ts";
import type { HttpSettings } from "./settings.ts";

/** Who sent a request. */
export interface Visitor<Context> extends Permitted {
  /** Owns the sessions and links that the request opens. */
  id: string;
  /** Asked whenever a link that they opened is used. */
  isAdmitted?(): Promise<boolean>;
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
  identify(request: Request): Promise<Visitor<Context> | Response>;
  /** The query parameter that can give the scope in place of the path. */
  scopeParameter: string;
  signedInRoutes: readonly SignedInRoute<Context>[];
  /** Routes that do their own checking, such as those for signing in. */
  openRoutes?: Web;
  /** More for `/health`, shown only to those who may use the server, guests aside. */
  health(visitor: Visitor<Context>): Record<string, unknown>;
}

export async function serveOverHttp<Context extends Permitted>(
  definition: ServerDefinition<Context>,
  options: HttpOptions<Context>,
): Promise<Running & { url: string }> {
  const { settings, links } = options;
  const endpoint = new Endpoint(definition, { idleMs: settings.sessionIdleMs, maxPerOwner: settings.maxSessions });
  const visitorOf = async (request: Request): Promise<Visitor<Context> | undefined> => {
    const visitor = await options.identify(request);
    return visitor instanceof Response ? undefined : visitor;
  };
  const routes = createWeb()
    .get("/health", async ({ req, json }) => {
      const visitor = await visitorOf(req.raw);
      const details = visitor && !visitor.permissions.guest ? options.health(visitor) : {};
      return json({ status: "ok", name: definition.name, version: definition.version, ...details });
    })
    .route(
      "/",
      linkRoutes(links, async (request) => (await visitorOf(request))?.id),
    )
    .route("/", options.openRoutes ?? createWeb())
    .route("/", signedInRoutes(endpoint, options));
  const web = mount(createWeb().use(hostGuard(settings)), routes, settings.publicUrl);
  const listener = await listen(web, settings.host, settings.ports);
  return {
    url: listener.url + settings.path,
    closed: listener.closed,
    async close() {
      const drained = listener.close();
      await atMost(GRACE_MS, definition.catalogue.settled());
      await nextTurn();
      links.clear();
      await endpoint.close();
      await atMost(GRACE_MS, drained);
      listener.cut();
    },
  };
}

/** A request that has passed the checks. */
interface Admitted<Context> {
  request: Request;
  /** The text of a POST. */
  body: string | null;
  owner: string;
  caller: Context;
  /** The server's address as this client reaches it. */
  base: string;
}

function signedInRoutes<Context extends Permitted>(endpoint: Endpoint<Context>, options: HttpOptions<Context>): Web {
  const { path: mcpPath } = options.settings;
  const checkOrigin = originGuard(options.settings);
  const web = createWeb();
  const add = (methods: string[], path: string, handle: (admitted: Admitted<Context>) => Promise<Response>): void => {
    web.all(path, checkOrigin, async ({ req }) => {
      const admitted = await admit(req, methods, options);
      return admitted instanceof Response ? admitted : handle(admitted);
    });
  };
  for (const route of options.signedInRoutes) {
    add([route.method], route.path, ({ request: { url, method, headers }, body, caller, base }) =>
      route.handle(new Request(url, { method, headers, body }), caller, base + mcpPath),
    );
  }
  add(["GET", "POST", "DELETE"], `${mcpPath.replace(/\/$/, "")}/:scope?`, ({ request, body, owner, caller }) =>
    endpoint.answer(request, body, owner, caller),
  );
  return web;
}

async function admit<Context>(
  req: HonoRequest,
  methods: string[],
  { settings, identify, links, scopeParameter }: HttpOptions<Context>,
): Promise<Admitted<Context> | Response> {
  const visitor = await identify(req.raw);
  if (visitor instanceof Response) return visitor;
  if (!methods.includes(req.method)) return new Response(null, { status: 405, headers: { allow: methods.join(", ") } });
  const body = req.method === "POST" ? await readBody(req.raw, settings.bodyLimitBytes) : null;
  if (body === undefined) {
    return rpcError(413, -32000, `The request is over ${settings.bodyLimitBytes} bytes (MCP_HTTP_BODY_LIMIT_BYTES).`);
  }
  const base = settings.publicUrl ?? new URL(req.url).origin;
  const caller = visitor.caller(
    {
      remote: true,
      open: async (serve, lifetimeMs, options) =>
        base + links.add(visitor.id, serve, lifetimeMs, { ...options, isAdmitted: visitor.isAdmitted }),
    },
    req.param("scope") || req.query(scopeParameter) || undefined,
  );
  return { request: req.raw, body, owner: visitor.id, caller, base };
}
