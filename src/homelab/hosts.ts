import { isIP } from "node:net";
import { type Env, envText } from "../base/env.ts";
import { messageOf } from "../base/failure.ts";
import { textOf } from "../base/json.ts";
import { nameKey } from "../base/text.ts";
import type { Variables } from "./ansible/model.ts";
import { hostSettings } from "./configured.ts";
import { type HostKind, inventoryGroups } from "./kinds.ts";
import type { Lab } from "./lab.ts";

export interface Host {
  kind: HostKind;
  name: string;
  /** As the owner wrote it: a name, IP address, URL or socket. */
  address: string;
  /** From a setting of its own, for an address that has none. */
  port?: string;
  /** The `<NAME>` forms under which its own settings are looked up. */
  keys: string[];
  groups: string[];
  variables: Variables;
  /** Why it cannot be contacted. One bad entry must not hide the other hosts. */
  fault?: string;
}

/** `<prefix>_<NAME>_<setting>`, else `<prefix>_<setting>`. */
export function hostSetting(env: Env, host: Pick<Host, "kind" | "keys">, setting: string): string | undefined {
  return [...host.keys.map((key) => `${key}_${setting}`), setting]
    .map((name) => envText(env, `${host.kind.prefix}_${name}`))
    .find(Boolean);
}

/** The inventory's hosts, then those of the settings, which replace any of the same name. */
export async function hostsOf(lab: Lab, ...kinds: HostKind[]): Promise<Host[]> {
  const hosts: Host[] = [];
  for (const kind of kinds) {
    const declared = declaredHosts(lab.env, kind);
    const names = new Set(declared.map((host) => nameKey(host.name)));
    const listed = (await inventoryHosts(lab, kind)).filter((host) => !names.has(nameKey(host.name)));
    hosts.push(...listed, ...declared);
  }
  // Docker's SERVER1 and Podman's SERVER1 are different hosts.
  const taken = new Set<string>();
  return hosts.map((host) => {
    const name = taken.has(nameKey(host.name)) ? `${host.name}-${host.kind.id}` : host.name;
    taken.add(nameKey(name));
    return { ...host, name };
  });
}

export async function reloadHosts(lab: Lab, kinds: HostKind[]): Promise<object> {
  lab.forgetInventory();
  await lab.inventory();
  const hosts = await hostsOf(lab, ...kinds);
  return { total: hosts.length, hosts: hosts.map(({ name }) => name) };
}

function declaredHosts(env: Env, kind: HostKind): Host[] {
  return hostSettings(env, kind.id)
    .sort((a, b) => a.variable.localeCompare(b.variable, "en", { numeric: true }))
    .map(({ key, value }) => {
      const keys = key ? [key] : [];
      const plainName = kind.id === "ping" ? value : (key?.toLowerCase() ?? kind.title);
      const name = (key && envText(env, `${kind.prefix}_${key}_NAME`)) || plainName;
      const port = hostSetting(env, { kind, keys }, "PORT");
      return { kind, name, address: value, port, keys, groups: [], variables: {} };
    });
}

async function inventoryHosts(lab: Lab, kind: HostKind): Promise<Host[]> {
  if (!kind.inventory) return [];
  const wanted = inventoryGroups(lab.env, kind);
  const portVariable = kind.inventory.portVariable;
  try {
    const inventory = await lab.inventory();
    return (inventory?.hosts ?? [])
      .filter(({ groups }) => wanted.includes("all") || groups.some((group) => wanted.includes(group.toLowerCase())))
      .map(({ name, groups, variables }) => {
        const keys = [name, shortName(name)].map((form) => form.toUpperCase().replace(/\W/g, "_"));
        const port = (portVariable && textOf(variables[portVariable])) || hostSetting(lab.env, { kind, keys }, "PORT");
        return { kind, name, address: textOf(variables.ansible_host) ?? name, port, keys, groups, variables };
      });
  } catch (error) {
    const fault = messageOf(error);
    return [{ kind, name: "Ansible inventory", address: "", keys: [], groups: [], variables: {}, fault }];
  }
}

/** `nas` for `nas.home.arpa`. */
export function shortName(name: string): string {
  return isIP(name) || /[\s:]/.test(name) ? name : (name.split(".")[0] as string);
}
