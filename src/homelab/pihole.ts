import type { Check, Device, Visit } from "./companion.ts";
import { ask, askEach, type Contact, checkEach, devicesOfEach } from "./contact.ts";
import { hostsOf } from "./hosts.ts";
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

interface Seen {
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
  visit: Visit,
  name: string | undefined,
  work: (contact: Contact) => Promise<object>,
): Promise<object> {
  const hosts = await hostsOf(visit.lab, KINDS.pihole);
  if (name === undefined && hosts.length > 1) return { hosts: await askEach(visit, hosts, work) };
  const host = pickHost(hosts, name, KINDS.pihole);
  return { hosts: [{ host: host.name, ...(await ask(visit, host, work)) }] };
}

async function blocking(contact: Contact): Promise<{ blocking: string }> {
  return { blocking: (await piholeGet<{ blocking: string }>(contact, "dns/blocking")).blocking };
}

export async function listHosts(visit: Visit): Promise<object> {
  return { hosts: await askEach(visit, await hostsOf(visit.lab, KINDS.pihole), blocking) };
}

export function summary(visit: Visit): Promise<object> {
  return askChosen(visit, undefined, async (contact) => {
    const [{ queries, clients, gravity }, state] = await Promise.all([
      piholeGet<Summary>(contact, "stats/summary"),
      blocking(contact),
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

export function topItems(visit: Visit, host: string | undefined, count: number): Promise<object> {
  return askChosen(visit, host, async (contact) => {
    const [permitted, blocked, { clients }] = await Promise.all([
      piholeGet<{ domains: object[] }>(contact, `stats/top_domains?count=${count}`),
      piholeGet<{ domains: object[] }>(contact, `stats/top_domains?count=${count}&blocked=true`),
      piholeGet<{ clients: object[] }>(contact, `stats/top_clients?count=${count}`),
    ]);
    return { permitted: permitted.domains, blocked: blocked.domains, clients };
  });
}

export function queryTypes(visit: Visit, host?: string): Promise<object> {
  return askChosen(visit, host, async (contact) => {
    const { types } = await piholeGet<{ types: Record<string, number> }>(contact, "stats/query_types");
    const asked = Object.entries(types).filter(([, count]) => count > 0);
    return { types: Object.fromEntries(asked.sort((a, b) => b[1] - a[1])) };
  });
}

export function forwardDestinations(visit: Visit, host?: string): Promise<object> {
  return askChosen(visit, host, async (contact) => {
    const { upstreams } = await piholeGet<{ upstreams: Upstream[] }>(contact, "stats/upstreams");
    return {
      // The cache and the block list are given as upstreams with port -1.
      upstreams: upstreams.map(({ ip, name, port, count, statistics }) =>
        port < 0 ? { name, count } : { name, ip, port, count, responseMs: rounded(statistics.response * 1000) },
      ),
    };
  });
}

export async function checks(visit: Visit): Promise<Check[]> {
  return checkEach(visit, await hostsOf(visit.lab, KINDS.pihole), async (contact) => {
    const state = await blocking(contact);
    return [{ health: state.blocking === "enabled" ? "UP" : "DEGRADED", detail: `blocking ${state.blocking}` }];
  });
}

export async function devices(visit: Visit): Promise<(Device[] | Error)[]> {
  return devicesOfEach(visit, await hostsOf(visit.lab, KINDS.pihole), async (contact) => {
    // Without `max_devices` there are only ten.
    const seen = await piholeGet<{ devices: Seen[] }>(contact, "network/devices?max_devices=100000");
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
