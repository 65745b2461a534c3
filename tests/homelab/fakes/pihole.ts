import { fail, serve } from "./server.ts";

export interface PiholeOptions {
  password?: string;
  seats?: number;
  blocking?: string;
  devices?: { mac: string; name?: string; vendor?: string; daysAgo?: number }[];
}

/** Pi-hole 6: sessions with limited seats, and ten devices unless more are asked for. */
export async function fakePihole({ password, seats = 16, blocking = "enabled", devices = [] }: PiholeOptions = {}) {
  const sessions = new Set<string>();
  const error = (key: string, message: string) => ({ error: { key, message, hint: null } });
  const server = await serve(({ method, path, query, headers, body }, response) => {
    const sid = String(headers["x-ftl-sid"]);
    if (path === "/api/auth" && method === "POST") {
      if (body.password !== password)
        return fail(response, 401, { session: { valid: false, sid: null, message: "password incorrect" } });
      if (sessions.size >= seats) return fail(response, 429, error("api_seats_exceeded", "API seats exceeded"));
      const fresh = `${crypto.randomUUID()}+/=`;
      sessions.add(fresh);
      return { session: { valid: true, sid: fresh, validity: 1800 } };
    }
    if (password && !sessions.has(sid)) return fail(response, 401, error("unauthorized", "Unauthorized"));
    if (path === "/api/auth" && method === "DELETE") return sessions.delete(sid) && fail(response, 204);
    const domain = query.get("blocked") === "true" ? "ads.example" : "www.example";
    const routes: Record<string, unknown> = {
      "/api/dns/blocking": { blocking, timer: null },
      "/api/stats/summary": {
        queries: { total: 900, blocked: 300, percent_blocked: 33.3333, forwarded: 400, cached: 200 },
        clients: { active: 7, total: 9 },
        gravity: { domains_being_blocked: 120_000 },
      },
      "/api/stats/top_domains": {
        domains: [3, 2, 1]
          .map((count) => ({ domain: `${count}.${domain}`, count }))
          .slice(0, Number(query.get("count") ?? 10)),
      },
      "/api/stats/top_clients": { clients: [{ ip: "127.0.0.9", name: "tv.lan", count: 80 }] },
      "/api/stats/query_types": { types: { A: 5, AAAA: 9, MX: 0 } },
      "/api/stats/upstreams": {
        upstreams: [
          { ip: "cache", name: "cache", port: -1, count: 200, statistics: { response: 0, variance: 0 } },
          { ip: "127.0.0.53", name: null, port: 53, count: 400, statistics: { response: 0.0254, variance: 0 } },
        ],
      },
      "/api/network/devices": {
        devices: devices
          .slice(0, Number(query.get("max_devices") ?? 10))
          .map(({ mac, name = null, vendor = "", daysAgo = 0 }) => {
            const seen = Math.floor(Date.now() / 1000) - daysAgo * 86_400;
            return {
              hwaddr: mac,
              lastQuery: seen,
              macVendor: vendor,
              ips: [{ ip: "127.0.0.9", name, lastSeen: seen }],
            };
          }),
      },
    };
    return routes[path] ?? fail(response, 404, error("not_found", "Not found"));
  });
  return { ...server, sessions, logins: () => server.requests.filter(({ method }) => method === "POST").length };
}
