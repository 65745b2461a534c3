import { scrub } from "../base/secrets.ts";
import { clip } from "../base/text.ts";
import { ask, askEach, type Connection, checkEach } from "./connection.ts";
import { hostsOf } from "./hosts.ts";
import { fetchJson } from "./http.ts";
import type { Check, LabContext } from "./integration.ts";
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

interface ModelInfo {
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

async function models(connection: Connection, path: "/api/tags" | "/api/ps"): Promise<Model[]> {
  return (await fetchJson<{ models: Model[] | null }>(connection, path)).models ?? [];
}

async function summary(connection: Connection): Promise<{ version: string; models: number; running: number }> {
  const [{ version }, stored, running] = await Promise.all([
    fetchJson<{ version: string }>(connection, "/api/version"),
    models(connection, "/api/tags"),
    models(connection, "/api/ps"),
  ]);
  return { version, models: stored.length, running: running.length };
}

async function askOne(
  context: LabContext,
  name: string | undefined,
  work: (connection: Connection) => Promise<object>,
): Promise<object> {
  const host = pickHost(await hostsOf(context.lab, KINDS.ollama), name, KINDS.ollama);
  return { host: host.name, ...(await ask(context, host, work)) };
}

export async function listHosts(context: LabContext): Promise<object> {
  return { hosts: await askEach(context, await hostsOf(context.lab, KINDS.ollama), summary) };
}

export function listModels(context: LabContext, host?: string): Promise<object> {
  return askOne(context, host, async (connection) => ({
    models: (await models(connection, "/api/tags")).map(({ name, size, details, modified_at }) => ({
      name,
      sizeMB: megabytes(size),
      ...describe(details),
      modified: modified_at,
    })),
  }));
}

/** Leaves out the tensors, template and full licence, which run to many pages. */
export function modelInfo(context: LabContext, host: string | undefined, model: string): Promise<object> {
  return askOne(context, host, async (connection) => {
    const advice = { 404: "ollama_list_models gives the names." };
    const info = await fetchJson<ModelInfo>(connection, "/api/show", { method: "POST", json: { model }, advice });
    const facts = info.model_info ?? {};
    return {
      model,
      ...describe(info.details),
      contextLength: facts[`${facts["general.architecture"]}.context_length`],
      capabilities: info.capabilities,
      options: info.parameters && clip(scrub(info.parameters.replace(/ +/g, " ")), 1000),
      license: info.license && clip(info.license.trim().split("\n")[0] ?? "", 120),
      modified: info.modified_at,
    };
  });
}

export async function runningModels(context: LabContext): Promise<object> {
  const hosts = await askEach(context, await hostsOf(context.lab, KINDS.ollama), async (connection) => ({
    running: (await models(connection, "/api/ps")).map(({ name, size, size_vram, expires_at }) => ({
      name,
      sizeMB: megabytes(size),
      vramMB: megabytes(size_vram),
      until: expires_at,
    })),
  }));
  return { hosts };
}

export async function checks(context: LabContext): Promise<Check[]> {
  return checkEach(context, await hostsOf(context.lab, KINDS.ollama), async (connection) => {
    const { version, models, running } = await summary(connection);
    return [{ health: "UP", detail: `version ${version}, ${running} of ${models} models loaded` }];
  });
}
