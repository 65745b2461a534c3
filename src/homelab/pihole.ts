import { ask, askEach, type Connection, checkEach, devicesOfEach } from "./connection.ts";
import { hostsOf } from "./hosts.ts";
import type { Check, Device, LabContext } from "./integration.ts";
import { KINDS } from "./kinds.ts";
import { pickHost } from "./pick.ts";
import { piholeGet } from "./pihole-session.ts";
import { rounded } from "./units.ts";

/** Pi-hole remembers every visitor for months. */
const RECENT_SECONDS = 30 * 24 * 60 * 60;

interface Summary {
  queries: { total: number; blocked: number; percent_blocked: number; forwarded: number; cached: number };
  clients: { active: number };
  gravity: { domains_being_blocked: number };
}

interface NetworkDevice {
  hwaddr: string;
  lastQuery: number;
  macVendor: string | null;
  ips: { name: string | null; lastSeen: number }[];
}

interface Upstream {
  ip: string | null;
  name: string | null;
  port: number;
  count: number;
  statistics: { response: number };
}

/** Every host, or the one named. */
async function askChosen(
  context: LabContext,
  name: string | undefined,
  work: (connection: Connection) => Promise<object>,
): Promise<object> {
  const hosts = await hostsOf(context.lab, KINDS.pihole);
  if (name === undefined && hosts.length > 1) return { hosts: await askEach(context, hosts, work) };
  const host = pickHost(hosts, name, KINDS.pihole);
  return { hosts: [{ host: host.name, ...(await ask(context, host, work)) }] };
}

async function blocking(connection: Connection): Promise<{ blocking: string }> {
  return { blocking: (await piholeGet<{ blocking: string }>(connection, "dns/blocking")).blocking };
}

export async function listHosts(context: LabContext): Promise<object> {
  return { hosts: await askEach(context, await hostsOf(context.lab, KINDS.pihole), blocking) };
}

export function summary(context: LabContext): Promise<object> {
  return askChosen(context, undefined, async (connection) => {
    const [{ queries, clients, gravity }, state] = await Promise.all([
      piholeGet<Summary>(connection, "stats/summary"),
      blocking(connection),
    ]);
    return {
      ...state,
      queries: queries.total,
      blocked: queries.blocked,
      percentBlocked: rounded(queries.percent_blocked),
      forwarded: queries.forwarded,
      cached: queries.cached,
      activeClients: clients.active,
      domainsOnLists: gravity.domains_being_blocked,
    };
  });
}

export function topItems(context: LabContext, host: string | undefined, count: number): Promise<object> {
  return askChosen(context, host, async (connection) => {
    const [permitted, blocked, { clients }] = await Promise.all([
      piholeGet<{ domains: object[] }>(connection, `stats/top_domains?count=${count}`),
      piholeGet<{ domains: object[] }>(connection, `stats/top_domains?count=${count}&blocked=true`),
      piholeGet<{ clients: object[] }>(connection, `stats/top_clients?count=${count}`),
    ]);
    return { permitted: permitted.domains, blocked: blocked.domains, clients };
  });
}

export function queryTypes(context: LabContext, host?: string): Promise<object> {
  return askChosen(context, host, async (connection) => {
    const { types } = await piholeGet<{ types: Record<string, number> }>(connection, "stats/query_types");
    const asked = Object.entries(types).filter(([, count]) => count > 0);
    return { types: Object.fromEntries(asked.sort((a, b) => b[1] - a[1])) };
  });
}

export function forwardDestinations(context: LabContext, host?: string): Promise<object> {
  return askChosen(context, host, async (connection) => {
    const { upstreams } = await piholeGet<{ upstreams: Upstream[] }>(connection, "stats/upstreams");
    return {
      // The cache and the block list are given as upstreams with port -1.
      upstreams: upstreams.map(({ ip, name, port, count, statistics }) =>
        port < 0 ? { name, count } : { name, ip, port, count, responseMs: rounded(statistics.response * 1000) },
      ),
    };
  });
}

export async function checks(context: LabContext): Promise<Check[]> {
  return checkEach(context, await hostsOf(context.lab, KINDS.pihole), async (connection) => {
    const state = await blocking(connection);
    return [{ health: state.blocking === "enabled" ? "UP" : "DEGRADED", detail: `blocking ${state.blocking}` }];
  });
}

export async function devices(context: LabContext): Promise<(Device[] | Error)[]> {
  return devicesOfEach(context, await hostsOf(context.lab, KINDS.pihole), async (connection) => {
    // Without `max_devices` there are only ten.
    const seen = await piholeGet<{ devices: NetworkDevice[] }>(connection, "network/devices?max_devices=100000");
    const since = Date.now() / 1000 - RECENT_SECONDS;
    return seen.devices
      .filter(({ lastQuery, ips }) => lastQuery > since || ips.some(({ lastSeen }) => lastSeen > since))
      .map(({ hwaddr, macVendor, ips }) => ({
        name: ips.find(({ name }) => name)?.name?.split(".")[0] ?? "",
        macs: [hwaddr],
        chipMaker: macVendor || undefined,
      }));
  });
}
