import { execFile } from "node:child_process";
import { once } from "node:events";
import { connect, isIP } from "node:net";
import pLimit from "p-limit";
import { codeOf, Failure, messageOf } from "../base/failure.ts";
import { tally } from "../base/groups.ts";
import { textOf } from "../base/json.ts";
import { endpointOf, shownAddress } from "./address.ts";
import { type Connection, checkEach, Unreachable, withConnection } from "./connection.ts";
import { type Host, hostSetting, hostsOf } from "./hosts.ts";
import type { Check, LabContext } from "./integration.ts";
import { KINDS } from "./kinds.ts";
import { pick, pickHost } from "./pick.ts";
import { rounded } from "./units.ts";

const atOnce = pLimit(64);
const INTERVAL_SECONDS = 0.2;

export interface PingOptions {
  count: number;
  /** Seconds to wait for a reply. */
  timeout: number;
}

interface PingResult {
  method: string;
  sent: number;
  /** Each reply's round trip, in milliseconds. */
  times: number[];
}

/** The timeout's flag and unit differ by system. */
export function pingCommand(
  platform: NodeJS.Platform,
  hostname: string,
  { count, timeout }: PingOptions,
): [string, string[]] {
  if (platform === "win32") return ["ping", ["-n", `${count}`, "-w", `${timeout * 1000}`, hostname]];
  const common = ["-n", "-c", `${count}`, "-i", `${INTERVAL_SECONDS}`];
  if (platform === "linux") return ["ping", [...common, "-W", `${timeout}`, hostname]];
  return isIP(hostname) === 6
    ? ["ping6", [...common, hostname]]
    : ["ping", [...common, "-W", `${timeout * 1000}`, hostname]];
}

/** Reads the replies, not the summary: Windows translates that, and counts "host unreachable" as received. */
export function replyTimes(output: string): number[] {
  return output.split("\n").flatMap((line) => {
    const time = /\S[=<](\d+(?:[.,]\d+)?) ?(?:ms|\p{L}+ TTL=)/u.exec(line)?.[1];
    return time && !line.includes("DUP!") ? [Number(time.replace(",", "."))] : [];
  });
}

/** Gives nothing where this machine has no ping, or may not use it. */
function systemPing(
  { lab, signal }: Connection,
  hostname: string,
  options: PingOptions,
): Promise<PingResult | undefined> {
  const [program, args] = pingCommand(process.platform, hostname, options);
  const env = { PATH: lab.env.PATH ?? process.env.PATH, LC_ALL: "C" };
  return new Promise((resolve, reject) => {
    execFile(program, args, { env, signal, windowsHide: true }, (error, stdout, stderr) => {
      const times = replyTimes(stdout);
      const barred =
        ["ENOENT", "EACCES", "EPERM"].includes(codeOf(error) ?? "") || /permi(tted|ssion)|usage/i.test(stderr);
      if (times.length === 0 && barred) resolve(undefined);
      else if (/not known|resol|unknown host|bad address|not find host/i.test(stderr + stdout)) {
        reject(new Unreachable("Its name does not resolve."));
      } else resolve({ method: "icmp", sent: options.count, times });
    });
  });
}

async function tcpPing(
  { signal }: Connection,
  host: string,
  port: number,
  refusalCounts: boolean,
): Promise<PingResult> {
  const started = performance.now();
  const socket = connect({ host, port, signal }).on("error", () => {});
  try {
    await once(socket, "connect");
  } catch (error) {
    if (!(refusalCounts && codeOf(error) === "ECONNREFUSED")) throw error;
  } finally {
    socket.destroy();
  }
  return { method: `tcp ${port}`, sent: 1, times: [performance.now() - started] };
}

async function echo(connection: Connection, options: PingOptions): Promise<PingResult> {
  const { lab, host } = connection;
  const { hostname, port } = endpointOf(host);
  if (port) return tcpPing(connection, hostname, port, false);
  const sshPort = Number(textOf(host.variables.ansible_port) ?? hostSetting(lab.env, host, "TCP_PORT") ?? 22);
  // Only a machine that is up can refuse a connection.
  const result =
    (await systemPing(connection, hostname, options)) ?? (await tcpPing(connection, hostname, sshPort, true));
  if (result.times.length === 0) throw new Unreachable(`No reply within ${options.timeout} s.`);
  return result;
}

function average(times: number[]): number {
  return rounded(times.reduce((sum, time) => sum + time, 0) / times.length, 2);
}

async function pingOne(context: LabContext, host: Host, options: PingOptions): Promise<{ reachable: boolean }> {
  const named = { host: host.name, address: shownAddress(host) };
  // Windows waits out each echo in turn, a second apart.
  const perEcho = process.platform === "win32" ? options.timeout + 1 : INTERVAL_SECONDS;
  const timeoutMs = Math.round((options.timeout + (options.count - 1) * perEcho + 0.5) * 1000);
  const outcome = await atOnce(() =>
    withConnection(context, host, (connection) => echo(connection, options), timeoutMs),
  ).then(
    ({ method, sent, times }) => ({
      reachable: true,
      method,
      sent,
      received: times.length,
      averageMs: average(times),
      slowestMs: rounded(Math.max(...times), 2),
    }),
    (error) => ({ reachable: false, error: messageOf(error) }),
  );
  return { ...named, ...outcome };
}

async function pingMany(context: LabContext, hosts: Host[], options: PingOptions): Promise<object> {
  const rows = await Promise.all(hosts.map((host) => pingOne(context, host, options)));
  const down = rows.filter(({ reachable }) => !reachable);
  const up = rows.filter(({ reachable }) => reachable);
  return { up: up.length, down: down.length, hosts: [...down, ...up] };
}

/** For the tools that have no row in which to report an unreadable inventory. */
async function validHosts({ lab }: LabContext): Promise<Host[]> {
  const hosts = await hostsOf(lab, KINDS.ping);
  const fault = hosts.find((host) => host.fault)?.fault;
  if (fault) throw new Failure(fault);
  return hosts;
}

function groupSizes(hosts: Host[]): Record<string, number> {
  return {
    all: hosts.length,
    ...tally(
      hosts.flatMap(({ groups }) => groups),
      String,
    ),
  };
}

export async function listGroups(context: LabContext): Promise<object> {
  return { groups: Object.entries(groupSizes(await validHosts(context))).map(([group, hosts]) => ({ group, hosts })) };
}

export async function listHosts(context: LabContext): Promise<object> {
  return {
    hosts: (await validHosts(context)).map((host) => ({
      host: host.name,
      address: shownAddress(host),
      groups: host.groups,
    })),
  };
}

export async function pingHost(context: LabContext, name: string, options: PingOptions): Promise<object> {
  return pingOne(context, pickHost(await hostsOf(context.lab, KINDS.ping), name, KINDS.ping), options);
}

export async function pingGroup(context: LabContext, wanted: string, options: PingOptions): Promise<object> {
  const hosts = await validHosts(context);
  const { name } = pick(
    Object.keys(groupSizes(hosts)).map((name) => ({ name })),
    wanted,
    "group",
  );
  return pingMany(
    context,
    hosts.filter(({ groups }) => name === "all" || groups.includes(name)),
    options,
  );
}

export async function pingAll(context: LabContext, options: PingOptions): Promise<object> {
  return pingMany(context, await hostsOf(context.lab, KINDS.ping), options);
}

export async function checks(context: LabContext): Promise<Check[]> {
  // Two echoes, so that one lost packet is no alarm. Ping gives up a little before the deadline would end it unread.
  const options = { count: 2, timeout: Math.max(1, Math.floor(context.lab.timeoutMs / 1000) - 1) };
  const work = async (connection: Connection) => {
    const { times, method } = await echo(connection, options);
    return [{ health: "UP" as const, detail: `${average(times)} ms (${method})` }];
  };
  const hosts = await hostsOf(context.lab, KINDS.ping);
  return (await Promise.all(hosts.map((host) => atOnce(() => checkEach(context, [host], work))))).flat();
}
