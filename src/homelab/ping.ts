import { execFile } from "node:child_process";
import { once } from "node:events";
import { connect, isIP } from "node:net";
import pLimit from "p-limit";
import { codeOf, Failure, messageOf } from "../base/failure.ts";
import { tally } from "../base/groups.ts";
import { textOf } from "../base/json.ts";
import { endpointOf, shownAddress } from "./address.ts";
import type { Check, Visit } from "./companion.ts";
import { type Contact, checkEach, reach, Unreachable } from "./contact.ts";
import { type Host, hostSetting, hostsOf } from "./hosts.ts";
import { KINDS } from "./kinds.ts";
import { pick, pickHost } from "./pick.ts";
import { rounded } from "./units.ts";

const atOnce = pLimit(64);
const INTERVAL_SECONDS = 0.2;

export interface Effort {
  count: number;
  /** Seconds to wait for a reply. */
  timeout: number;
}

interface Echoes {
  method: string;
  sent: number;
  /** Each reply's round trip, in milliseconds. */
  times: number[];
}

/** The timeout's flag and unit differ by system. */
export function pingCommand(
  platform: NodeJS.Platform,
  hostname: string,
  { count, timeout }: Effort,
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
function systemPing({ lab, signal }: Contact, hostname: string, effort: Effort): Promise<Echoes | undefined> {
  const [program, args] = pingCommand(process.platform, hostname, effort);
  const env = { PATH: lab.env.PATH ?? process.env.PATH, LC_ALL: "C" };
  return new Promise((resolve, reject) => {
    execFile(program, args, { env, signal, windowsHide: true }, (error, stdout, stderr) => {
      const times = replyTimes(stdout);
      const barred =
        ["ENOENT", "EACCES", "EPERM"].includes(codeOf(error) ?? "") || /permi(tted|ssion)|usage/i.test(stderr);
      if (times.length === 0 && barred) resolve(undefined);
      else if (/not known|resol|unknown host|bad address|not find host/i.test(stderr + stdout)) {
        reject(new Unreachable("Its name does not resolve."));
      } else resolve({ method: "icmp", sent: effort.count, times });
    });
  });
}

async function tcpPing({ signal }: Contact, host: string, port: number, refusalCounts: boolean): Promise<Echoes> {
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

async function echo(contact: Contact, effort: Effort): Promise<Echoes> {
  const { lab, host } = contact;
  const { hostname, port } = endpointOf(host);
  if (port) return tcpPing(contact, hostname, port, false);
  const sshPort = Number(textOf(host.variables.ansible_port) ?? hostSetting(lab.env, host, "TCP_PORT") ?? 22);
  // Only a machine that is up can refuse a connection.
  const echoes = (await systemPing(contact, hostname, effort)) ?? (await tcpPing(contact, hostname, sshPort, true));
  if (echoes.times.length === 0) throw new Unreachable(`No reply within ${effort.timeout} s.`);
  return echoes;
}

function average(times: number[]): number {
  return rounded(times.reduce((sum, time) => sum + time, 0) / times.length, 2);
}

async function pingOne(visit: Visit, host: Host, effort: Effort): Promise<{ reachable: boolean }> {
  const named = { host: host.name, address: shownAddress(host) };
  // Windows waits out each echo in turn, a second apart.
  const perEcho = process.platform === "win32" ? effort.timeout + 1 : INTERVAL_SECONDS;
  const mostMs = Math.round((effort.timeout + (effort.count - 1) * perEcho + 0.5) * 1000);
  const outcome = await atOnce(() => reach(visit, host, (contact) => echo(contact, effort), mostMs)).then(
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

async function pingMany(visit: Visit, hosts: Host[], effort: Effort): Promise<object> {
  const rows = await Promise.all(hosts.map((host) => pingOne(visit, host, effort)));
  const down = rows.filter(({ reachable }) => !reachable);
  const up = rows.filter(({ reachable }) => reachable);
  return { up: up.length, down: down.length, hosts: [...down, ...up] };
}

/** For the tools that have no row in which to report an unreadable inventory. */
async function soundHosts({ lab }: Visit): Promise<Host[]> {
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

export async function listGroups(visit: Visit): Promise<object> {
  return { groups: Object.entries(groupSizes(await soundHosts(visit))).map(([group, hosts]) => ({ group, hosts })) };
}

export async function listHosts(visit: Visit): Promise<object> {
  return {
    hosts: (await soundHosts(visit)).map((host) => ({
      host: host.name,
      address: shownAddress(host),
      groups: host.groups,
    })),
  };
}

export async function pingHost(visit: Visit, name: string, effort: Effort): Promise<object> {
  return pingOne(visit, pickHost(await hostsOf(visit.lab, KINDS.ping), name, KINDS.ping), effort);
}

export async function pingGroup(visit: Visit, wanted: string, effort: Effort): Promise<object> {
  const hosts = await soundHosts(visit);
  const { name } = pick(
    Object.keys(groupSizes(hosts)).map((name) => ({ name })),
    wanted,
    "group",
  );
  return pingMany(
    visit,
    hosts.filter(({ groups }) => name === "all" || groups.includes(name)),
    effort,
  );
}

export async function pingAll(visit: Visit, effort: Effort): Promise<object> {
  return pingMany(visit, await hostsOf(visit.lab, KINDS.ping), effort);
}

export async function checks(visit: Visit): Promise<Check[]> {
  // Two echoes, so that one lost packet is no alarm. Ping gives up a little before the deadline would end it unread.
  const effort = { count: 2, timeout: Math.max(1, Math.floor(visit.lab.timeoutMs / 1000) - 1) };
  const work = async (contact: Contact) => {
    const { times, method } = await echo(contact, effort);
    return [{ health: "UP" as const, detail: `${average(times)} ms (${method})` }];
  };
  const hosts = await hostsOf(visit.lab, KINDS.ping);
  return (await Promise.all(hosts.map((host) => atOnce(() => checkEach(visit, [host], work))))).flat();
}
