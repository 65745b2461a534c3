import { envText } from "../base/env.ts";
import { Failure } from "../base/failure.ts";
import { tally } from "../base/groups.ts";
import { dropSecrets } from "../base/secrets.ts";
import { nameKey, plural } from "../base/text.ts";
import { ask, type Connection, checkEach, devicesOfEach } from "./connection.ts";
import { hostsOf } from "./hosts.ts";
import { fetchJson, HttpError } from "./http.ts";
import type { Check, Device, Health, LabContext } from "./integration.ts";
import { KINDS } from "./kinds.ts";
import { pick, pickHost } from "./pick.ts";
import { macOf } from "./reconcile/identity.ts";

const PAGE_SIZE = 200;
const KEY_ADVICE = "It refused UNIFI_API_KEY. Make a key under Integrations in UniFi Network.";
const ADVICE = { 401: KEY_ADVICE, 403: KEY_ADVICE, 404: "UniFi OS with Network 9 or later is needed." };

interface Entry {
  /** A gateway, and a device that is not adopted, may have none. */
  id?: string;
  name: string;
  macAddress?: string;
  ipAddress?: string;
  site: { id: string; name: string };
}

interface Equipment extends Entry {
  model: string;
  state: string;
  firmwareVersion?: string;
  firmwareUpdatable?: boolean;
}

interface Client extends Entry {
  type: string;
  connectedAt?: string;
  uplinkDeviceId?: string;
  access?: { type: string };
}

function get<T>(connection: Connection, path: string): Promise<T> {
  const key = envText(connection.lab.env, "UNIFI_API_KEY");
  if (!key) throw new Failure("Set UNIFI_API_KEY.");
  return fetchJson(connection, `/proxy/network/integration/v1/${path}`, {
    headers: { "x-api-key": key },
    advice: ADVICE,
  });
}

async function allPages<T extends Pick<Entry, "id" | "macAddress">>(
  connection: Connection,
  path: string,
): Promise<T[]> {
  // Pages overlap if the list changes between them.
  const entries = new Map<unknown, T>();
  for (let offset = 0; ; ) {
    const page = await get<{ data: T[]; totalCount: number }>(
      connection,
      `${path}?offset=${offset}&limit=${PAGE_SIZE}`,
    );
    for (const entry of page.data) entries.set(entry.macAddress || entry.id || entry, entry);
    offset += page.data.length;
    if (page.data.length === 0 || offset >= page.totalCount) return [...entries.values()];
  }
}

async function network(
  connection: Connection,
  withClients: boolean,
): Promise<{ equipment: Equipment[]; clients: Client[] }> {
  const sites = await allPages<Entry["site"]>(connection, "sites");
  const everywhere = async <T extends Entry>(what: string): Promise<T[]> => {
    const lists = sites.map(async (site) =>
      (await allPages<T>(connection, `sites/${site.id}/${what}`)).map((entry) => ({
        ...entry,
        name: entry.name ?? "",
        site,
      })),
    );
    return (await Promise.all(lists)).flat();
  };
  const [equipment, clients] = await Promise.all([
    everywhere<Equipment>("devices"),
    withClients ? everywhere<Client>("clients") : [],
  ]);
  return { equipment, clients };
}

async function askController(context: LabContext, work: (connection: Connection) => Promise<object>): Promise<object> {
  return ask(context, pickHost(await hostsOf(context.lab, KINDS.unifi), undefined, KINDS.unifi), work);
}

function equipmentRow({
  name,
  model,
  state,
  ipAddress,
  macAddress,
  firmwareVersion,
  firmwareUpdatable,
  site,
}: Equipment): object {
  const updateAvailable = firmwareUpdatable || undefined;
  return {
    name,
    model,
    state,
    ip: ipAddress,
    mac: macAddress,
    firmware: firmwareVersion,
    updateAvailable,
    site: site.name,
  };
}

function nameById(equipment: Equipment[], id: string | undefined): string | undefined {
  return id ? equipment.find((device) => device.id === id)?.name : undefined;
}

function clientRow(client: Client, equipment: Equipment[]): object {
  const { name, type, ipAddress: ip, macAddress: mac } = client;
  const guest = client.access?.type === "GUEST" || undefined;
  return { name, type, ip, mac, via: nameById(equipment, client.uplinkDeviceId), guest };
}

function find<T extends Entry>(entries: T[], wanted: string, noun: string): T {
  const mac = macOf(wanted);
  const byMac = mac && entries.find((entry) => macOf(entry.macAddress ?? "") === mac);
  return (
    byMac ||
    pick(
      entries,
      wanted,
      noun,
      (entry) => entry.macAddress,
      (entry) => entry.ipAddress,
      (entry) => entry.id,
    )
  );
}

export function listDevices(context: LabContext): Promise<object> {
  return askController(context, async (connection) => ({
    devices: (await network(connection, false)).equipment.map(equipmentRow),
  }));
}

export function listClients(context: LabContext, q = ""): Promise<object> {
  return askController(context, async (connection) => {
    const { equipment, clients } = await network(connection, true);
    const rows = clients
      .map((client) => clientRow(client, equipment))
      .filter((row) => nameKey(Object.values(row).join(" ")).includes(nameKey(q)));
    return { total: rows.length, clients: rows };
  });
}

export function networkStats(context: LabContext): Promise<object> {
  return askController(context, async (connection) => {
    const [{ equipment, clients }, info] = await Promise.all([
      network(connection, true),
      get<{ applicationVersion: string }>(connection, "info"),
    ]);
    return {
      version: info.applicationVersion,
      devices: equipment.length,
      devicesByState: tally(equipment, ({ state }) => state),
      updatesAvailable: equipment.filter(({ firmwareUpdatable }) => firmwareUpdatable).map(({ name }) => name),
      clients: clients.length,
      clientsByType: tally(clients, ({ type }) => type),
      clientsByDevice: tally(clients, ({ uplinkDeviceId }) => nameById(equipment, uplinkDeviceId) ?? "other"),
    };
  });
}

export function deviceDetails(context: LabContext, wanted: string): Promise<object> {
  return askController(context, async (connection) => {
    const { equipment, clients } = await network(connection, true);
    const device = find(equipment, wanted, "UniFi device");
    if (!device.id) return equipmentRow(device);
    const path = `sites/${device.site.id}/devices/${device.id}`;
    const [details, statistics] = await Promise.all([
      get<{ adoptedAt?: string; uplink?: { deviceId: string }; interfaces?: object }>(connection, path),
      get<object>(connection, `${path}/statistics/latest`).catch((error) => {
        if (error instanceof HttpError) return { error: `HTTP ${error.status}` };
        throw error;
      }),
    ]);
    return {
      ...equipmentRow(device),
      adopted: details.adoptedAt,
      uplink: nameById(equipment, details.uplink?.deviceId),
      clients: clients.filter(({ uplinkDeviceId }) => uplinkDeviceId === device.id).length,
      ...dropSecrets({ statistics, ...details.interfaces }),
    };
  });
}

export function clientDetails(context: LabContext, wanted: string): Promise<object> {
  return askController(context, async (connection) => {
    const { equipment, clients } = await network(connection, true);
    const client = find(clients, wanted, "connected client");
    return { ...clientRow(client, equipment), connectedAt: client.connectedAt, site: client.site.name };
  });
}

function hardwareOf({ name, macAddress, model }: Equipment): Device {
  return { name, macs: macAddress ? [macAddress] : [], maker: "Ubiquiti", models: [model] };
}

function healthOf({ state }: Equipment): Health {
  return state === "ONLINE" ? "UP" : state === "OFFLINE" ? "DOWN" : "DEGRADED";
}

export async function checks(context: LabContext): Promise<Check[]> {
  return checkEach(context, await hostsOf(context.lab, KINDS.unifi), async (connection) => {
    const { equipment } = await network(connection, false);
    return [
      { health: "UP", detail: plural(equipment.length, "device") },
      ...equipment.map((device) => ({
        health: healthOf(device),
        detail:
          device.state.toLowerCase().replaceAll("_", " ") + (device.firmwareUpdatable ? ", update available" : ""),
        device: hardwareOf(device),
      })),
    ];
  });
}

export async function devices(context: LabContext): Promise<(Device[] | Error)[]> {
  return devicesOfEach(context, await hostsOf(context.lab, KINDS.unifi), async (connection) => {
    const { equipment, clients } = await network(connection, true);
    // Guests' things are not the owner's, and VPN clients have no MAC.
    const own = clients.flatMap(({ name, macAddress, access }) =>
      macAddress && access?.type !== "GUEST" ? [{ name, macs: [macAddress] }] : [],
    );
    return [...equipment.map(hardwareOf), ...own];
  });
}
