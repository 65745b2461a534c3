import type { Env } from "../base/env.ts";

/**
 * The settings that name an integration's hosts; the first group is the host's name. A variable that a service or its own
 * clients read (`OLLAMA_HOST`, `DOCKER_HOST`), or that Kubernetes injects (`*_SERVICE_HOST`), is never among them.
 */
const HOST_SETTINGS = {
  services: /^HOMELAB_MCP_CONFIG$/,
  ha: /^HA_URL$/,
  docker: /^DOCKER_(\w+)_ENDPOINT$/,
  podman: /^PODMAN_(\w+)_ENDPOINT$/,
  ollama: /^OLLAMA_(\w+?)(?:_ENDPOINT)?$/,
  pihole: /^PIHOLE_(?!\w*SERVICE_HOST)(?:(\w+)_)?HOST$/,
  unifi: /^UNIFI_HOST$/,
  ups: /^NUT_(?!\w*SERVICE_HOST)(?:(\w+)_)?HOST$/,
  ansible: /^ANSIBLE_INVENTORY_PATH$/,
  ping: /^PING_(TARGET\d*)$/,
};

export type IntegrationId = keyof typeof HOST_SETTINGS;

export interface HostSetting {
  variable: string;
  /** The `<NAME>` part of the variable, if it has one. */
  key?: string;
  value: string;
}

const NOT_AN_OLLAMA_HOST =
  /(^|_)(HOSTS?|PORT|UR[LI]S?|BASE|API|KEY|ORIGINS|MODELS?|REMOTES|PROXY|ADDR\w*|NAME|FILE)(_|$)/;
const PLAINLY_AN_ADDRESS = /^(https?:\/\/\S+|\S+:\d{2,5}|\d+(\.\d+){3}|localhost|[\w.-]+\.[a-z]{2,})$/i;

/** `OLLAMA_<NAME>` shares its prefix with the settings of Ollama and its clients, so name and value must both fit. */
function namesOllamaHost({ variable, key = "", value }: HostSetting): boolean {
  if (/^SERVER\d+$/.test(key) || variable === `OLLAMA_${key}_ENDPOINT`) return key !== "API";
  return !["ENDPOINT", "SERVER"].includes(key) && !NOT_AN_OLLAMA_HOST.test(key) && PLAINLY_AN_ADDRESS.test(value);
}

export function hostSettings(env: Env, id: IntegrationId): HostSetting[] {
  return Object.keys(env).flatMap((variable) => {
    const match = HOST_SETTINGS[id].exec(variable);
    const value = match && env[variable]?.trim();
    if (!value) return [];
    const setting = { variable, key: match[1], value };
    return id !== "ollama" || namesOllamaHost(setting) ? [setting] : [];
  });
}

/** Asked at every start-up, so this file imports nothing. */
export function homelabConfigured(env: Env): boolean {
  return (Object.keys(HOST_SETTINGS) as IntegrationId[]).some((id) => hostSettings(env, id).length > 0);
}
