import { TrieRouter } from "hono/router/trie-router";
import { signIn } from "./accounts.ts";
import type { Call, Routes } from "./call.ts";
import { file, Refusal, Reply } from "./http.ts";
import { isUuid } from "./input.ts";
import { actionRoutes } from "./routes/actions.ts";
import { attachmentRoutes } from "./routes/attachments.ts";
import { backupRoutes } from "./routes/backups.ts";
import { collectionRoutes } from "./routes/collections.ts";
import { csvRoutes } from "./routes/csv.ts";
import { entityRoutes } from "./routes/entities.ts";
import { labelRoutes } from "./routes/labels.ts";
import { listingRoutes } from "./routes/listing.ts";
import { loginRoutes, sessionRoutes } from "./routes/login.ts";
import { maintenanceRoutes } from "./routes/maintenance.ts";
import { notifierRoutes } from "./routes/notifiers.ts";
import { productRoutes } from "./routes/products.ts";
import { statisticsRoutes } from "./routes/statistics.ts";
import { statusRoutes } from "./routes/status.ts";
import { tagRoutes } from "./routes/tags.ts";
import { templateRoutes } from "./routes/templates.ts";
import { typeRoutes } from "./routes/types.ts";
import { userRoutes } from "./routes/users.ts";

export const API = "/api/v1";

const OPEN: Routes<Call> = { ...statusRoutes, ...loginRoutes };
const SIGNED_IN: Routes = {
  ...actionRoutes,
  ...attachmentRoutes,
  ...backupRoutes,
  ...collectionRoutes,
  ...csvRoutes,
  ...entityRoutes,
  ...labelRoutes,
  ...listingRoutes,
  ...maintenanceRoutes,
  ...notifierRoutes,
  ...productRoutes,
  ...sessionRoutes,
  ...statisticsRoutes,
  ...tagRoutes,
  ...templateRoutes,
  ...typeRoutes,
  ...userRoutes,
  "GET /ws/events": () => new Reply(400, { "content-type": "text/plain; charset=utf-8" }, "Bad Request\n"),
};
const TAKE_ATTACHMENT_TOKEN = ["GET /qrcode", "GET /entities/:id/attachments/:attachment_id"];

interface Route {
  name: string;
  method: string;
  placeholders: string[];
}

// Routes are found by path alone, since a known path with the wrong method gets 405 and not 404.
const router = new TrieRouter<Route>();
for (const name of Object.keys({ ...OPEN, ...SIGNED_IN })) {
  const [method = "", path = ""] = name.split(" ");
  router.add("ALL", API + path.replaceAll("*", ":"), { name, method, placeholders: path.match(/[:*]\w+/g) ?? [] });
}

const WEB_APP = '<!DOCTYPE html><html><head><title>Homebox</title></head><body><div id="app"></div></body></html>';

export const NO_SUCH_ROUTE = new Reply(404, { "content-type": "text/plain; charset=utf-8" }, "404 page not found\n");

function lacksRoute(version: string, path: string): boolean {
  return Number(/^v?0\.(\d+)/.exec(version)?.[1]) < 26 && path.startsWith(`${API}/entit`);
}

export function dispatch(method: string | undefined, path: string, call: Call): unknown {
  if (!`${path}/`.startsWith(`${API}/`)) return file("text/html; charset=utf-8", WEB_APP);
  const [candidates] = router.match("ALL", path.replace(/\/$/, ""));
  if (candidates.length === 0 || lacksRoute(call.store.settings.version, path)) return NO_SUCH_ROUTE;
  // Fewest placeholders first, so that `/entities/tree` is not taken for an id.
  const [match] = candidates
    .filter(([route]) => route.method === method)
    .sort(([a], [b]) => a.placeholders.length - b.placeholders.length);
  if (!match) return new Reply(405);
  const [route, params] = match;
  const open = OPEN[route.name];
  if (open) return open(call);

  const signedIn = signIn(call, TAKE_ATTACHMENT_TOKEN.includes(route.name));
  const [id = "", subId = ""] = route.placeholders.map((placeholder) => {
    const value = String(params[placeholder.slice(1)]);
    if (placeholder.startsWith("*")) return value;
    if (!isUuid(value)) throw new Refusal(400, `invalid route key: ${placeholder.slice(1)}`);
    return value.toLowerCase();
  });
  return SIGNED_IN[route.name]?.({ ...signedIn, id, subId });
}
