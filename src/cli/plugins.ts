import type { Caller } from "../../overrides/context.ts";
import { envFlag, envText } from "../base/env.ts";
import type { SignedInRoute } from "../mcp/http/server.ts";
import { publishTool } from "../mcp/publish.ts";
import type { PluginFolder } from "../plugins/folder.ts";
import type { Reviews } from "../plugins/reviews.ts";
import { name, version } from "./about.ts";
import type { PluginHost, Plugins } from "./plugin-host.ts";

/** Each part is loaded only once a setting or a request asks for it. */
export async function loadPlugins(host: PluginHost): Promise<Plugins> {
  const folder = await openFolder(host);
  const reviews = await scheduleReviews(host);
  return {
    files: () => folder?.status() ?? [],
    health: (isOwner) => ({ plugins: folder?.status(isOwner), review: reviews?.latest() }),
    routes: [manifestRoute(host), trackRoute(host)],
    async close() {
      await Promise.all([folder?.close(), reviews?.close()]);
    },
  };
}

async function openFolder({ env, settings, catalogue, mode }: PluginHost): Promise<PluginFolder | undefined> {
  if (!envText(env, "HOMEBOX_MCP_TOOLS_DIR")) return undefined;
  const folder = (await import("../../overrides/plugins/index.ts")).pluginFolder(catalogue, env, settings.dataDir);
  await folder.start(mode !== "once");
  return folder;
}

async function scheduleReviews({ env, settings, catalogue, mode }: PluginHost): Promise<Reviews | undefined> {
  if (mode !== "http" || !envText(env, "HOMEBOX_MCP_REVIEW_SECONDS")) return undefined;
  return (await import("../plugins/reviews.ts")).startReviews(catalogue, env, settings.dataDir);
}

function manifestRoute({ catalogue }: PluginHost): SignedInRoute<Caller> {
  return {
    method: "GET",
    path: "/manifest",
    async handle(_request, { permissions }, endpoint) {
      const tools = catalogue
        .enabled(permissions)
        .map((tool) => ({ ...publishTool(tool), group: tool.group, listed: catalogue.isListed(tool) }));
      return Response.json({ name, version, endpoint, tools }, { headers: { "cache-control": "no-store" } });
    },
  };
}

function trackRoute({ env, settings }: PluginHost): SignedInRoute<Caller> {
  return {
    method: "POST",
    path: "/url-track",
    async handle(request, { permissions }, endpoint) {
      // The store is small and shared, so a stranger could push out the owner's entries.
      if (permissions.guest) return Response.json({ error: "This is for MCP_OAUTH_USERS only." }, { status: 403 });
      const { trackUrl } = await import("../plugins/onboarding.ts");
      const withoutOAuth = envText(env, "MCP_AUTH_TOKEN") ? "token" : "none";
      const signIn = envFlag(env, "MCP_OAUTH", false) ? "oauth" : withoutOAuth;
      return trackUrl(await request.text(), { name, endpoint, signIn }, settings.dataDir);
    },
  };
}
