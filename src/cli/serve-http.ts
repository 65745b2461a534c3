import type { CalendarFeeds, Caller } from "../../overrides/context.ts";
import { CalendarAddresses } from "../auth/calendar-addresses.ts";
import { log } from "../base/log.ts";
import { bearerOf, matcherOf, unauthorized } from "../mcp/http/bearer.ts";
import { serveOverHttp, type Visitor } from "../mcp/http/server.ts";
import { LinkTable } from "../mcp/links.ts";
import type { Running } from "../mcp/running.ts";
import { readAdmission } from "./admission.ts";
import type { App } from "./app.ts";
import { readHttpSettings } from "./http-settings.ts";
import { calendarFeeds, calendarRoutes } from "./serve-calendar.ts";
import { type Access, OWNER } from "./workspaces.ts";

export async function serveHttp(app: App): Promise<Running & { url: string }> {
  const settings = readHttpSettings(app.env);
  const { token, oauth } = readAdmission(app.env, app.settings, settings);
  const links = new LinkTable();
  const people = oauth && (await (await import("./serve-oauth.ts")).admitPeople(app, oauth));
  if (!token && !people) log("No MCP_AUTH_TOKEN is set: any program on this machine can use the server.");
  const isOwner = token ? matcherOf(token) : () => !people;
  const addresses = new CalendarAddresses(app.settings.dataDir, token);
  const openRoutes = calendarRoutes(addresses, app.workspaces, async (grantId) => {
    if (grantId) return people?.readAccess(grantId);
    return isOwner(token) ? app.owner : undefined;
  });
  if (people) openRoutes.route("/", people.routes);
  const running = await serveOverHttp(app.definition, {
    settings,
    links,
    async identify(request) {
      const base = settings.publicUrl ?? new URL(request.url).origin;
      if (isOwner(bearerOf(request))) return visitor(app, OWNER, app.owner, calendarFeeds(addresses, base));
      const person = (await people?.identify(request)) ?? unauthorized();
      if (person instanceof Response) return person;
      const { id, access, isAdmitted } = person;
      return { ...visitor(app, id, access, calendarFeeds(addresses, base, access.id)), isAdmitted };
    },
    scopeParameter: "collection",
    signedInRoutes: app.plugins?.routes ?? [],
    openRoutes,
    health: ({ id }) => app.plugins?.health(id === OWNER) ?? {},
  });
  return { ...running, closed: running.closed.then(() => people?.close()) };
}

function visitor(app: App, id: string, access: Access, feeds: CalendarFeeds): Visitor<Caller> {
  return {
    id,
    permissions: access.permissions,
    caller: (links, collection = access.connection.collection) => ({
      ...app.caller({ ...access, connection: { ...access.connection, collection } }, links),
      calendarFeeds: feeds,
    }),
  };
}
