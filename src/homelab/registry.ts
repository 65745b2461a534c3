import { hostSettings, type IntegrationId } from "./configured.ts";
import type { Integration } from "./integration.ts";
import { type HostKind, inventoryGroups, KINDS } from "./kinds.ts";
import type { Lab } from "./lab.ts";

const INTEGRATIONS: Integration[] = [
  { id: "ups", title: KINDS.ups.title, load: () => import("./ups/ups.ts") },
  { id: "unifi", title: KINDS.unifi.title, load: () => import("./unifi.ts") },
  { id: "pihole", title: KINDS.pihole.title, load: () => import("./pihole.ts") },
  { id: "services", title: "Service", load: () => import("./services.ts") },
  { id: "docker", alsoEnabledBy: "podman", title: KINDS.docker.title, load: () => import("./docker/docker.ts") },
  { id: "ollama", title: KINDS.ollama.title, load: () => import("./ollama.ts") },
  { id: "ansible", title: "Ansible", load: () => import("./ansible/ansible.ts") },
  { id: "ping", alsoEnabledBy: "ansible", title: KINDS.ping.title, load: () => import("./ping.ts") },
  { id: "ha", title: KINDS.ha.title, load: () => import("./home-assistant/devices.ts") },
];

/** The integrations that have hosts in the settings or in the Ansible inventory. None is loaded or contacted. */
export async function configuredIntegrations(lab: Lab): Promise<Integration[]> {
  const inInventory = await idsInInventory(lab);
  const hasHosts = (id: IntegrationId): boolean => inInventory.includes(id) || hostSettings(lab.env, id).length > 0;
  return INTEGRATIONS.filter(({ id, alsoEnabledBy }) => hasHosts(id) || (alsoEnabledBy && hasHosts(alsoEnabledBy)));
}

/** The services that have a group in the Ansible inventory. A faulty inventory is left for its own tools to report. */
async function idsInInventory({ env, inventoryPath }: Lab): Promise<IntegrationId[]> {
  if (!inventoryPath) return [];
  const { readDeclarations } = await import("./ansible/files.ts");
  const declarations = await readDeclarations(inventoryPath).catch(() => undefined);
  const groups = new Set(declarations?.groupNames.map((name) => name.toLowerCase()));
  return Object.values<HostKind>(KINDS)
    .filter((kind) => inventoryGroups(env, kind).some((group) => groups.has(group)))
    .map((kind) => kind.id);
}
