import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import pLimit from "p-limit";
import { Failure } from "../../base/failure.ts";
import { ownSecrets, scrub, secretValues } from "../../base/secrets.ts";
import { clip, didYouMean, quote } from "../../base/text.ts";
import { ask, askEach, type Connection, checkEach } from "../connection.ts";
import { type Host, hostsOf } from "../hosts.ts";
import { fetchBytes, fetchJson, HttpError } from "../http.ts";
import type { Check, LabContext } from "../integration.ts";
import { KINDS } from "../kinds.ts";
import { pickHost } from "../pick.ts";
import { megabytes, rounded } from "../units.ts";
import { logLines } from "./frames.ts";

const SAMPLES_APART_MS = 500;
/** An engine older than API 1.41 takes two seconds over each sample. */
const SAMPLING_MS = 10_000;
const MAX_LOG_CHARACTERS = 30_000;

interface ContainerSummary {
  Id: string;
  Names: string[];
  Image: string;
  State: string;
  Status: string;
  /** From API 1.52. Podman gives health only here. */
  Health?: { Status?: string } | null;
  Ports: { IP?: string; PublicPort?: number; PrivatePort: number; Type: string }[] | null;
}

interface ContainerDetails {
  Id: string;
  Name: string;
  Created: string;
  RestartCount: number;
  State: { Status: string; ExitCode: number; OOMKilled: boolean; StartedAt: string; Health?: { Status: string } };
  Config: { Image: string; Tty: boolean; Env: string[] | null; Labels: Record<string, string> | null };
  HostConfig: { RestartPolicy?: { Name: string } };
  Mounts: { Source: string; Destination: string; RW: boolean }[] | null;
  NetworkSettings: {
    Ports: Record<string, { HostIp: string; HostPort: string }[] | null> | null;
    Networks?: Record<string, { IPAddress: string }> | null;
  };
}

interface Stats {
  read: string;
  /** In nanoseconds. */
  cpu_stats: { cpu_usage?: { total_usage: number } };
  memory_stats: { usage?: number; limit?: number; stats?: { inactive_file?: number; total_inactive_file?: number } };
  networks?: Record<string, { rx_bytes: number; tx_bytes: number }> | null;
}

interface Engine {
  connection: Connection;
  version: string;
  /** The engine's own API version: no single one suits both new Docker and old Podman. */
  root: string;
}

function engineHosts(context: LabContext): Promise<Host[]> {
  return hostsOf(context.lab, KINDS.docker, KINDS.podman);
}

async function open(connection: Connection): Promise<Engine> {
  const { Version, ApiVersion } = await fetchJson<{ Version: string; ApiVersion?: string }>(connection, "/version");
  if (!/^\d+\.\d+$/.test(ApiVersion ?? ""))
    throw new Failure("It is no Docker or Podman engine: it names no API version.");
  return { connection, version: Version, root: `/v${ApiVersion}/containers` };
}

async function askOne(
  context: LabContext,
  name: string | undefined,
  work: (engine: Engine) => Promise<object>,
  timeoutMs?: number,
): Promise<object> {
  const host = pickHost(await engineHosts(context), name, KINDS.docker);
  return {
    host: host.name,
    ...(await ask(context, host, async (connection) => work(await open(connection)), timeoutMs)),
  };
}

function containers({ connection, root }: Engine): Promise<ContainerSummary[]> {
  return fetchJson(connection, `${root}/json?all=true`);
}

function nameOf({ Names, Id }: ContainerSummary): string {
  return Names[0]?.replace(/^\//, "") ?? Id.slice(0, 12);
}

/** What is wrong with a container, if anything. */
async function problemOf(engine: Engine, { Id, State, Status, Health }: ContainerSummary): Promise<string | undefined> {
  if (["restarting", "dead"].includes(State) || Status.includes("unhealthy")) return Status;
  if (State === "running") return Health?.Status === "unhealthy" ? `${Status} (unhealthy)` : undefined;
  const exitCode = /^Exited \((-?\d+)\)/.exec(Status)?.[1] ?? "0";
  // `docker stop` leaves 143 or 137. So does running out of memory, which only the details tell.
  if (exitCode === "137") return (await inspect(engine, Id)).State.OOMKilled ? `${Status}, out of memory` : undefined;
  return ["0", "143"].includes(exitCode) ? undefined : Status;
}

async function inspect(engine: Engine, container: string): Promise<ContainerDetails> {
  const name = container.replace(/^\//, "");
  try {
    if (/^\w[\w.-]*$/.test(name)) return await fetchJson(engine.connection, `${engine.root}/${name}/json`);
  } catch (error) {
    if (!(error instanceof HttpError && error.status === 404)) throw error;
  }
  throw new Failure(
    `No container is called ${quote(name)}.${didYouMean(name, (await containers(engine)).map(nameOf))}`,
  );
}

function environmentOf({ Config }: ContainerDetails): Record<string, string> {
  return Object.fromEntries((Config.Env ?? []).map((entry) => [entry.split("=", 1)[0], entry.replace(/^[^=]*=?/, "")]));
}

export async function listHosts(context: LabContext): Promise<object> {
  const hosts = await askEach(context, await engineHosts(context), async (connection) => {
    const engine = await open(connection);
    const all = await containers(engine);
    const named = (running: boolean): string[] =>
      all.filter(({ State }) => (State === "running") === running).map(nameOf);
    return {
      runtime: connection.host.kind.title,
      version: engine.version,
      running: named(true),
      stopped: named(false),
    };
  });
  return { hosts };
}

export function listContainers(context: LabContext, host?: string): Promise<object> {
  return askOne(context, host, async (engine) => ({
    containers: (await containers(engine)).map((container) => {
      const ports = (container.Ports ?? []).flatMap(({ PublicPort, PrivatePort, Type }) =>
        PublicPort ? [`${PublicPort}->${PrivatePort}/${Type}`] : [],
      );
      const { Id, Image: image, State: state, Status: status } = container;
      return { name: nameOf(container), id: Id.slice(0, 12), image, state, status, ports: [...new Set(ports)] };
    }),
  }));
}

/** Takes two samples, since Podman's single one gives 0% for a busy container. One full core is 100%. */
async function usage({ connection, root }: Engine, { Id }: ContainerSummary): Promise<object> {
  const sample = (): Promise<Stats> => fetchJson(connection, `${root}/${Id}/stats?stream=false&one-shot=true`);
  const before = await sample();
  await sleep(SAMPLES_APART_MS, undefined, { signal: connection.signal });
  const { read, cpu_stats, memory_stats: memory, networks } = await sample();
  const usedMs = ((cpu_stats.cpu_usage?.total_usage ?? 0) - (before.cpu_stats.cpu_usage?.total_usage ?? 0)) / 1e6;
  const elapsedMs = Date.parse(read) - Date.parse(before.read);
  const cache = memory.stats?.total_inactive_file ?? memory.stats?.inactive_file ?? 0;
  const traffic = (way: "rx_bytes" | "tx_bytes"): number =>
    Object.values(networks ?? {}).reduce((sum, link) => sum + link[way], 0);
  return {
    cpuPercent: usedMs >= 0 && elapsedMs > 0 ? rounded((usedMs / elapsedMs) * 100) : undefined,
    memoryMB: megabytes(memory.usage === undefined ? undefined : memory.usage - cache),
    memoryLimitMB: megabytes(memory.limit),
    receivedMB: megabytes(traffic("rx_bytes")),
    sentMB: megabytes(traffic("tx_bytes")),
  };
}

export function stats(context: LabContext, host?: string): Promise<object> {
  const sample = async (engine: Engine): Promise<object> => {
    const running = (await containers(engine)).filter(({ State }) => State === "running");
    const rows = await pLimit(64).map(running, async (container) => {
      const name = nameOf(container);
      try {
        return { name, ...(await usage(engine, container)) };
      } catch (error) {
        if (error instanceof HttpError) return { name, error: error.message };
        throw error;
      }
    });
    return { containers: rows };
  };
  return askOne(context, host, sample, context.lab.timeoutMs + SAMPLING_MS);
}

/** Chosen fields only: the environment's values, the command line and labels all hold secrets. */
export function containerDetails(context: LabContext, host: string | undefined, container: string): Promise<object> {
  return askOne(context, host, async (engine) => {
    const inspected = await inspect(engine, container);
    const { State, Config, NetworkSettings } = inspected;
    return {
      name: inspected.Name.replace(/^\//, ""),
      id: inspected.Id.slice(0, 12),
      image: Config.Image,
      state: State.Status,
      health: State.Health?.Status || undefined,
      exitCode: State.Status === "running" ? undefined : State.ExitCode,
      outOfMemory: State.OOMKilled || undefined,
      created: inspected.Created,
      started: State.StartedAt,
      restarts: inspected.RestartCount,
      restartPolicy: inspected.HostConfig.RestartPolicy?.Name || undefined,
      composeProject: Config.Labels?.["com.docker.compose.project"],
      ports: Object.entries(NetworkSettings.Ports ?? {}).flatMap(([port, bound]) =>
        (bound ?? []).map(({ HostIp, HostPort }) => `${HostIp}:${HostPort}->${port}`),
      ),
      networks: Object.entries(NetworkSettings.Networks ?? {}).map(([name, { IPAddress }]) =>
        `${name} ${IPAddress}`.trim(),
      ),
      mounts: (inspected.Mounts ?? []).map(
        ({ Source, Destination, RW }) => `${Source}:${Destination}${RW ? "" : ":ro"}`,
      ),
      environmentNames: Object.keys(environmentOf(inspected)),
    };
  });
}

export function containerLogs(
  context: LabContext,
  host: string | undefined,
  container: string,
  tail: number,
): Promise<object> {
  return askOne(context, host, async (engine) => {
    const inspected = await inspect(engine, container);
    const log = await fetchBytes(
      engine.connection,
      `${engine.root}/${inspected.Id}/logs?stdout=true&stderr=true&tail=${tail}`,
    );
    // Podman does not always label a framed log, so the container's own setting decides.
    const text = logLines(log, inspected.Config.Tty)
      .map(({ stream, text }) => (stream === "stderr" ? `[stderr] ${text}` : text))
      .join("\n");
    const known = [...secretValues(environmentOf(inspected)), ...ownSecrets(context.lab.env)];
    const all = text ? scrub(stripVTControlCharacters(text), known).split("\n") : [];
    const lines: string[] = [];
    for (let room = MAX_LOG_CHARACTERS; all.length > 0 && room > 0; room -= JSON.stringify(lines.at(-1)).length + 1) {
      lines.push(clip(all.pop() ?? "", 1000));
    }
    return {
      container: inspected.Name.replace(/^\//, ""),
      olderLinesLeftOut: all.length || undefined,
      lines: lines.reverse(),
    };
  });
}

export async function checks(context: LabContext): Promise<Check[]> {
  return checkEach(context, await engineHosts(context), async (connection) => {
    const engine = await open(connection);
    const all = await containers(engine);
    const problems = await Promise.all(all.map((container) => problemOf(engine, container)));
    const troubled = all.flatMap((container, at) => (problems[at] ? [`${nameOf(container)}: ${problems[at]}`] : []));
    const running = `${all.filter(({ State }) => State === "running").length} of ${all.length} containers running`;
    return [{ health: troubled.length > 0 ? "DEGRADED" : "UP", detail: [running, ...troubled].join("; ") }];
  });
}
