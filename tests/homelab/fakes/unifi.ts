import { fail, serve, type Where } from "./server.ts";

const UNIFI_KEY = "unifi-key-for-tests";

type Entry = { name: string } & Record<string, unknown>;
export type Sites = Record<string, { devices?: Entry[]; clients?: Entry[] }>;

/** UniFi Network's integration API: pages of 25, or at most 200. An entry's id is made from its place in the list. */
export async function fakeUnifi(sites: Sites, where?: Where) {
  const all = Object.entries(sites).map(([name, { devices = [], clients = [] }], site) => ({
    id: `site-${site}`,
    name,
    devices: devices.map((entry, at) => ({ id: `device-${site}-${at}`, state: "ONLINE", model: "U6 Pro", ...entry })),
    clients: clients.map((entry, at) => ({
      id: `client-${site}-${at}`,
      type: "WIRELESS",
      access: { type: "DEFAULT" },
      ...entry,
    })),
  }));
  const server = await serve(({ path, query, headers }, response) => {
    if (headers["x-api-key"] !== UNIFI_KEY) return fail(response, 401, { statusCode: 401, message: "Unauthorized" });
    const offset = Number(query.get("offset") ?? 0);
    const limit = Number(query.get("limit") ?? 25);
    if (limit > 200) return fail(response, 400, { statusCode: 400, message: "limit is over 200" });
    const page = (entries: object[]) => {
      const data = entries.slice(offset, offset + limit);
      return { offset, limit, count: data.length, totalCount: entries.length, data };
    };
    const [top, siteId, list, id, more] = path.replace("/proxy/network/integration/v1/", "").split("/");
    if (top === "info") return { applicationVersion: "10.4.55" };
    if (top === "sites" && !siteId) return page(all.map(({ id, name }) => ({ id, name })));
    const entries = all.find((site) => site.id === siteId)?.[list as "devices" | "clients"];
    if (!id) return entries && page(entries);
    if (more) return { uptimeSec: 3600, cpuUtilizationPct: 12.5 };
    const interfaces = { radios: [{ frequencyGHz: 5, channel: 36 }] };
    return { ...entries?.find((entry) => entry.id === id), uplink: { deviceId: "device-0-0" }, interfaces };
  }, where);
  return { ...server, env: { UNIFI_HOST: server.url, UNIFI_API_KEY: UNIFI_KEY } };
}
