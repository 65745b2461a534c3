import { type Env, envText } from "../base/env.ts";
import type { IntegrationId } from "./configured.ts";

/** How a service's hosts are declared. */
export interface HostKind {
  title: string;
  id: IntegrationId;
  /** Its settings are `<prefix>_<NAME>_<SETTING>` for one host, or `<prefix>_<SETTING>` for all. */
  prefix: string;
  /** How to add a host. */
  hint: string;
  port?: number;
  scheme?: "https";
  /** Where an Ansible inventory lists its hosts. */
  inventory?: { groupSetting?: string; groups: string[]; portVariable?: string };
}

export const KINDS = {
  ha: { title: "Home Assistant", id: "ha", prefix: "HA", hint: "HA_URL", port: 8123 },
  docker: {
    title: "Docker",
    id: "docker",
    prefix: "DOCKER",
    hint: "DOCKER_SERVER1_ENDPOINT",
    port: 2375,
    inventory: { groupSetting: "DOCKER_ANSIBLE_GROUP", groups: ["docker_hosts"], portVariable: "docker_api_port" },
  },
  podman: {
    title: "Podman",
    id: "podman",
    prefix: "PODMAN",
    hint: "PODMAN_SERVER1_ENDPOINT",
    port: 8080,
    inventory: { groupSetting: "PODMAN_ANSIBLE_GROUP", groups: ["podman_hosts"], portVariable: "podman_api_port" },
  },
  ollama: {
    title: "Ollama",
    id: "ollama",
    prefix: "OLLAMA",
    hint: "OLLAMA_SERVER1",
    port: 11434,
    inventory: { groupSetting: "OLLAMA_INVENTORY_GROUP", groups: ["ollama_servers"], portVariable: "ollama_port" },
  },
  pihole: {
    title: "Pi-hole",
    id: "pihole",
    prefix: "PIHOLE",
    hint: "PIHOLE_SERVER1_HOST",
    port: 80,
    inventory: {
      groupSetting: "PIHOLE_ANSIBLE_GROUP",
      groups: ["pihole", "pihole_servers"],
      portVariable: "pihole_port",
    },
  },
  unifi: { title: "UniFi", id: "unifi", prefix: "UNIFI", hint: "UNIFI_HOST", port: 443, scheme: "https" },
  ups: {
    title: "NUT",
    id: "ups",
    prefix: "NUT",
    hint: "NUT_SERVER1_HOST",
    port: 3493,
    inventory: { groupSetting: "NUT_ANSIBLE_GROUP", groups: ["nut_servers"], portVariable: "nut_port" },
  },
  ping: { title: "Ping", id: "ping", prefix: "PING", hint: "PING_TARGET1", inventory: { groups: ["all"] } },
} satisfies Record<string, HostKind>;

/** The Ansible groups that hold a service's hosts, in lower case. */
export function inventoryGroups(env: Env, { inventory }: HostKind): string[] {
  const chosen = inventory?.groupSetting && envText(env, inventory.groupSetting);
  return chosen ? [chosen.toLowerCase()] : (inventory?.groups ?? []);
}
