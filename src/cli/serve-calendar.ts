import type { CalendarFeeds } from "../../overrides/context.ts";
import type { CalendarAddresses } from "../auth/calendar-addresses.ts";
import { log } from "../base/log.ts";
import { background } from "../base/task.ts";
import type { Workspace } from "../changes/workspace.ts";
import { explain } from "../mcp/errors.ts";
import { createWeb, type Web } from "../mcp/http/listen.ts";
import type { Access, Workspaces } from "./workspaces.ts";

const CALENDAR_PATH = "/calendar";

/** The addresses of one visitor. `base` is the server's address as they reach it. */
export function calendarFeeds(addresses: CalendarAddresses, base: string, grantId?: string): CalendarFeeds {
  return {
    issue: async (identity) => `${base}${CALENDAR_PATH}/${await addresses.issue(identity, grantId)}.ics`,
    has: (identity) => addresses.has(identity),
    revoke: (identity) => addresses.revoke(identity),
  };
}

/** `accessOf` gives the access of whoever made an address, for as long as they are still let in. */
export function calendarRoutes(
  addresses: CalendarAddresses,
  workspaces: Workspaces,
  accessOf: (grantId: string | undefined) => Promise<Access | undefined>,
): Web {
  return createWeb().get(`${CALENDAR_PATH}/:file{[\\w-]+\\.ics}`, async ({ req, header, body, text }) => {
    // The secret is in the address, which must reach no shared cache.
    header("cache-control", "no-store");
    header("x-content-type-options", "nosniff");
    const subscription = await addresses.find(req.param("file").replace(/\.ics$/, ""));
    const access = subscription && (await accessOf(subscription.grantId));
    if (!access) return text("This calendar address has ended. Ask your assistant for a new one.", 404);
    try {
      const { homebox, inventory } = await workspaceOf(workspaces, access, subscription.collectionId);
      const { calendarFeed } = await import("../export/calendar-feed.ts");
      const feed = await calendarFeed(inventory, homebox.identity.collection.name, background);
      return body(feed, 200, { "content-type": "text/calendar; charset=utf-8" });
    } catch (error) {
      log(`a calendar could not be read: ${explain(error)}`);
      // On an error a calendar app keeps the events that it has. Given only some, it would delete the rest.
      return text("The calendar cannot be read just now.", 503, { "retry-after": "600" });
    }
  });
}

/** The usual workspace serves if it is of that collection, so that no second mirror of it is loaded. */
async function workspaceOf(workspaces: Workspaces, access: Access, collection: string): Promise<Workspace> {
  // Someone may be no member of `HOMEBOX_COLLECTION`, and yet have a calendar of their own collection.
  const usual = await workspaces.get(access).catch(() => undefined);
  if (usual?.homebox.identity.collection.id === collection) return usual;
  return workspaces.get({ ...access, connection: { ...access.connection, collection } });
}
