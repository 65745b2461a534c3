import { Failure } from "../../base/failure.ts";
import { groupBy } from "../../base/groups.ts";
import { textOf } from "../../base/json.ts";
import { plural } from "../../base/text.ts";
import { type CheckResult, type Connection, checkEach, devicesOfEach } from "../connection.ts";
import { hostsOf } from "../hosts.ts";
import type { Check, Device, LabContext } from "../integration.ts";
import { KINDS } from "../kinds.ts";
import { clusters, isRandomised, macOf } from "../reconcile/identity.ts";
import type { State } from "./rest.ts";
import { runCommands } from "./socket.ts";

const REGISTRIES = ["config/device_registry/list", "config/area_registry/list", "config/floor_registry/list"];
const HARDWARE_LINKS = ["mac", "bluetooth", "zigbee"];
/** The models that the Proxmox and Portainer integrations give to what is no hardware. */
const VIRTUAL_MODEL = /^(vm|virtual machine|qemu|lxc|container|storage|stack|volume|endpoint)$/i;
/** States that do not show that a device answers. A button is `unknown` until pressed. */
const NO_SIGN_OF_LIFE = ["unavailable", "unknown", "not_home"];

/** A child, such as one outlet of a power strip, has a parent and none of the hardware's facts. */
interface Entry {
  id: string;
  name: string | null;
  name_by_user: string | null;
  area_id: string | null;
  disabled_by: string | null;
  identifiers?: unknown[];
  parent_device_id?: string | null;
  entry_type?: string | null;
  connections?: [string, string][];
  manufacturer?: string | null;
  model?: string | null;
  model_id?: string | null;
  serial_number?: string | null;
}

interface Area {
  area_id: string;
  name: string;
  aliases?: string[];
  floor_id?: string | null;
}

type Registries = [
  entries?: Entry[],
  areas?: Area[],
  floors?: { floor_id: string; name: string }[],
  ...more: unknown[],
];

function addressesOf({ connections = [] }: Entry): string[] {
  return connections.flatMap(([type, address]) => (HARDWARE_LINKS.includes(type) ? [address] : []));
}

/** A router's integration lists every phone that joins the network, under the address that the phone made up. */
function isVisitor(entries: Entry[]): boolean {
  const connections = entries.flatMap((entry) => entry.connections ?? []);
  return connections.length > 0 && connections.every(([type, address]) => type === "mac" && isRandomised(address));
}

/** One device for each piece of hardware, with the ids of all the entries that stand for it, its children's too. */
function hardware([entries, areas, floors = []]: Registries): { device: Device; entryIds: string[] }[] {
  if (!entries || !areas)
    throw new Failure("It did not list its devices and areas. Its config integration must be on.");
  const children = groupBy(entries, (entry) => entry.parent_device_id);
  const areaById = new Map(areas.map((area) => [area.area_id, area]));
  const physical = entries.filter(
    (entry) => !entry.parent_device_id && entry.entry_type !== "service" && !entry.disabled_by,
  );
  // Each integration has its own entry for the same hardware.
  const linksOf = (entry: Entry): string[] => [
    ...addressesOf(entry).flatMap((address) => macOf(address) ?? []),
    ...(entry.identifiers ?? []).map((identifier) => JSON.stringify(identifier)),
  ];
  return clusters(physical, linksOf, (entry) => textOf(entry.serial_number)).map((same) => {
    const first = (key: keyof Entry): string | undefined => same.map((entry) => textOf(entry[key])).find(Boolean);
    const areaIds = new Set(same.flatMap(({ area_id }) => area_id ?? []));
    // Entries that disagree about the room give no reason to move anything.
    const area = areaIds.size === 1 ? areaById.get([...areaIds][0] as string) : undefined;
    const ids = same.map(({ id }) => id);
    const device = {
      name: first("name_by_user") ?? first("name") ?? "",
      serial: first("serial_number"),
      macs: same.flatMap(addressesOf),
      maker: first("manufacturer"),
      models: [first("model"), first("model_id")].flatMap((text) => text ?? []),
      room: area && [area.name, ...(area.aliases ?? [])],
      floor: floors.find(({ floor_id }) => floor_id === area?.floor_id)?.name,
      homeAssistantIds: ids,
      isUnlikelyOwned: VIRTUAL_MODEL.test(first("model") ?? "") || (!first("serial_number") && isVisitor(same)),
    };
    return { device, entryIds: ids.flatMap((id) => [id, ...(children.get(id) ?? []).map((child) => child.id)]) };
  });
}

export async function devices(context: LabContext): Promise<(Device[] | Error)[]> {
  return devicesOfEach(context, await hostsOf(context.lab, KINDS.ha), async (connection) =>
    hardware((await runCommands(connection, REGISTRIES)).results as Registries).map(({ device }) => device),
  );
}

/** Nothing, if a device's entities tell neither way. */
function availabilityOf(states: State[]): CheckResult | undefined {
  const links = states.filter(({ attributes }) => attributes.device_class === "connectivity");
  if (links.length > 0 && links.every(({ state }) => state === "off"))
    return { health: "DOWN", detail: "disconnected" };
  if (states.some(({ state }) => !NO_SIGN_OF_LIFE.includes(state))) return { health: "UP", detail: "available" };
  return states.some(({ state }) => state === "unavailable") ? { health: "DOWN", detail: "unavailable" } : undefined;
}

async function checkDevices(connection: Connection): Promise<CheckResult[]> {
  const { version, results } = await runCommands(connection, [
    ...REGISTRIES,
    "config/entity_registry/list_for_display",
    "get_states",
  ]);
  const [registry, states = []] = results.slice(REGISTRIES.length) as [
    { entities: { ei: string; di?: string }[] }?,
    State[]?,
  ];
  const owners = new Map(registry?.entities.map(({ ei, di }) => [ei, di]));
  const statesByEntry = groupBy(states, (state) => owners.get(state.entity_id));
  const all = hardware(results as Registries);
  const reporting = all.flatMap(({ device, entryIds }): CheckResult[] => {
    const own = entryIds.flatMap((id) => statesByEntry.get(id) ?? []);
    const result = availabilityOf(own);
    return result ? [{ ...result, device }] : [];
  });
  return [{ health: "UP", detail: `version ${version}, ${plural(all.length, "device")}` }, ...reporting];
}

export async function checks(context: LabContext): Promise<Check[]> {
  return checkEach(context, await hostsOf(context.lab, KINDS.ha), checkDevices);
}
