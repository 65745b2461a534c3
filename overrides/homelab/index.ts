import type { Env } from "../../src/base/env.ts";
import { hostSettings, type IntegrationId } from "../../src/homelab/configured.ts";
import { type HostKind, inventoryGroups, KINDS } from "../../src/homelab/kinds.ts";
import { Lab } from "../../src/homelab/lab.ts";
import type { HomeboxResource, HomeboxTool } from "../context.ts";
import type { Declare } from "./declare.ts";
import { overviewTools } from "./overview.ts";

export interface Homelab {
  tools: HomeboxTool[];
  resources: HomeboxResource[];
  close(): Promise<void>;
}

const COMPANIONS: [switches: IntegrationId[], load: () => Promise<{ declare: Declare }>][] = [
  [["ups"], () => import("./ups.ts")],
  [["unifi"], () => import("./unifi.ts")],
  [["pihole"], () => import("./pihole.ts")],
  [["services"], () => import("./services.ts")],
  [["docker", "podman"], () => import("./docker.ts")],
  [["ollama"], () => import("./ollama.ts")],
  [["ansible"], () => import("./ansible.ts")],
  [["ping", "ansible"], () => import("./ping.ts")],
  [["ha"], () => import("./home-assistant.ts")],
];

/** The services that have a group in the Ansible inventory. A faulty inventory is left for its own tools to report. */
async function switchedOnByInventory({ env, inventoryPath }: Lab): Promise<IntegrationId[]> {
  if (!inventoryPath) return [];
  const { readDeclarations } = await import("../../src/homelab/ansible/files.ts");
  const declarations = await readDeclarations(inventoryPath).catch(() => undefined);
  const groups = new Set(declarations?.groupNames.map((name) => name.toLowerCase()));
  return Object.values<HostKind>(KINDS)
    .filter((kind) => inventoryGroups(env, kind).some((group) => groups.has(group)))
    .map((kind) => kind.id);
}

/** Imports the configured integrations' declarations, and no others. Nothing is contacted. */
export async function loadHomelab(env: Env): Promise<Homelab> {
  const lab = new Lab(env);
  const listed = await switchedOnByInventory(lab);
  const isOn = (id: IntegrationId): boolean => listed.includes(id) || hostSettings(env, id).length > 0;
  const offerings = await Promise.all(
    COMPANIONS.filter(([switches]) => switches.some(isOn)).map(async ([, load]) => (await load()).declare(lab)),
  );
  return {
    tools: [...overviewTools(lab, offerings), ...offerings.flatMap(({ tools }) => tools)],
    resources: offerings.flatMap(({ resources = [] }) => resources),
    close: () => lab.close(),
  };
}
