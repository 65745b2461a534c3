import { scrub } from "../base/secrets.ts";
import { clip } from "../base/text.ts";
import type { Check, Visit } from "./companion.ts";
import { ask, askEach, type Contact, checkEach } from "./contact.ts";
import { hostsOf } from "./hosts.ts";
import { fetchJson } from "./http.ts";
import { KINDS } from "./kinds.ts";
import { pickHost } from "./pick.ts";
import { megabytes } from "./units.ts";

interface Details {
  family?: string;
  parameter_size?: string;
  quantization_level?: string;
}

interface Model {
  name: string;
  size: number;
  size_vram?: number;
  modified_at?: string;
  expires_at?: string;
  details?: Details;
}

interface Shown {
  details?: Details;
  capabilities?: string[];
  parameters?: string;
  license?: string;
  modified_at?: string;
  model_info?: Record<string, unknown>;
}

function describe(details: Details = {}): object {
  return { family: details.family, parameters: details.parameter_size, quantization: details.quantization_level };
}

async function models(contact: Contact, path: "/api/tags" | "/api/ps"): Promise<Model[]> {
  return (await fetchJson<{ models: Model[] | null }>(contact, path)).models ?? [];
}

async function summary(contact: Contact): Promise<{ version: string; models: number; running: number }> {
  const [{ version }, stored, running] = await Promise.all([
    fetchJson<{ version: string }>(contact, "/api/version"),
    models(contact, "/api/tags"),
    models(contact, "/api/ps"),
  ]);
  return { version, models: stored.length, running: running.length };
}

async function askOne(
  visit: Visit,
  name: string | undefined,
  work: (contact: Contact) => Promise<object>,
): Promise<object> {
  const host = pickHost(await hostsOf(visit.lab, KINDS.ollama), name, KINDS.ollama);
  return { host: host.name, ...(await ask(visit, host, work)) };
}

export async function listHosts(visit: Visit): Promise<object> {
  return { hosts: await askEach(visit, await hostsOf(visit.lab, KINDS.ollama), summary) };
}

export function listModels(visit: Visit, host?: string): Promise<object> {
  return askOne(visit, host, async (contact) => ({
    models: (await models(contact, "/api/tags")).map(({ name, size, details, modified_at }) => ({
      name,
      sizeMB: megabytes(size),
      ...describe(details),
      modified: modified_at,
    })),
  }));
}

/** Leaves out the tensors, template and full licence, which run to many pages. */
export function modelInfo(visit: Visit, host: string | undefined, model: string): Promise<object> {
  return askOne(visit, host, async (contact) => {
    const advice = { 404: "ollama_list_models gives the names." };
    const shown = await fetchJson<Shown>(contact, "/api/show", { method: "POST", json: { model }, advice });
    const facts = shown.model_info ?? {};
    return {
      model,
      ...describe(shown.details),
      contextLength: facts[`${facts["general.architecture"]}.context_length`],
      capabilities: shown.capabilities,
      options: shown.parameters && clip(scrub(shown.parameters.replace(/ +/g, " ")), 1000),
      license: shown.license && clip(shown.license.trim().split("\n")[0] ?? "", 120),
      modified: shown.modified_at,
    };
  });
}

export async function runningModels(visit: Visit): Promise<object> {
  const hosts = await askEach(visit, await hostsOf(visit.lab, KINDS.ollama), async (contact) => ({
    running: (await models(contact, "/api/ps")).map(({ name, size, size_vram, expires_at }) => ({
      name,
      sizeMB: megabytes(size),
      vramMB: megabytes(size_vram),
      until: expires_at,
    })),
  }));
  return { hosts };
}

export async function checks(visit: Visit): Promise<Check[]> {
  return checkEach(visit, await hostsOf(visit.lab, KINDS.ollama), async (contact) => {
    const { version, models, running } = await summary(contact);
    return [{ health: "UP", detail: `version ${version}, ${running} of ${models} models loaded` }];
  });
}
