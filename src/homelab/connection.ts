import { setMaxListeners } from "node:events";
import { codeOf, Failure, messageOf } from "../base/failure.ts";
import { textOf } from "../base/json.ts";
import { shownAddress } from "./address.ts";
import type { Host } from "./hosts.ts";
import type { Check, Device, LabContext } from "./integration.ts";

/** A call to one host. Its signal also ends when the host's time is up. */
export interface Connection extends LabContext {
  host: Host;
}

/** Nothing answered, as opposed to an answer that was an error. */
export class Unreachable extends Failure {}

const NETWORK_FAULTS: Record<string, string> = {
  ECONNREFUSED: "Connection refused.",
  ECONNRESET: "It dropped the connection.",
  EPIPE: "It dropped the connection.",
  ENOTFOUND: "Its name does not resolve.",
  EAI_AGAIN: "Its name does not resolve.",
  EHOSTUNREACH: "No route to it.",
  EHOSTDOWN: "No route to it.",
  ENETUNREACH: "No route to it.",
  ETIMEDOUT: "The connection timed out.",
  ENOENT: "Its socket does not exist.",
  EACCES: "This user may not connect to it.",
};

function explain(error: unknown, host: Host): Failure {
  if (error instanceof Failure) return error;
  const code = codeOf(error) ?? "";
  const fault = NETWORK_FAULTS[code];
  if (fault) return new Unreachable(fault);
  if (/^ERR_SSL|^EPROTO$/.test(code)) return new Failure(`TLS failed (${code}). Check http or https, and the port.`);
  if (/CERT|UNABLE_TO_VERIFY/.test(code)) {
    return new Failure(
      `Its certificate is not trusted (${code}). Save it, and name the file in ${host.kind.prefix}_CA_FILE.`,
    );
  }
  if (code === "ERR_INVALID_CHAR") return new Failure("Its key or token holds a character that cannot be sent.");
  return new Failure(`Its answer is not what ${host.kind.title} sends (${code || (error as Error).name}).`);
}

/** Runs `work` under one deadline, however many requests it takes, and gives what goes wrong in plain words. */
export async function withConnection<T>(
  { lab, signal }: LabContext,
  host: Host,
  work: (connection: Connection) => Promise<T>,
  timeoutMs = lab.timeoutMs,
): Promise<T> {
  signal.throwIfAborted();
  const limit = new AbortController();
  const cancel = (): void => limit.abort(signal.reason);
  const timer = setTimeout(() => limit.abort(new Unreachable(`No answer within ${timeoutMs / 1000} s.`)), timeoutMs);
  setMaxListeners(0, signal, limit.signal);
  signal.addEventListener("abort", cancel);
  const ended = new Promise<never>((_, reject) => {
    limit.signal.addEventListener("abort", () => reject(limit.signal.reason));
  });
  try {
    return await Promise.race([ended, work({ lab, host, signal: limit.signal })]);
  } catch (error) {
    signal.throwIfAborted();
    throw explain(error, host);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", cancel);
    // Requests still under way when a sibling failed end here.
    limit.abort();
  }
}

function errorNamingHost(host: Host, error: unknown): Failure {
  const name = host.name === host.kind.title ? host.name : `${host.kind.title} ${host.name}`;
  const address = shownAddress(host);
  return new Failure(`${name}${address ? ` (${address})` : ""}: ${messageOf(error)}`);
}

/** For a tool about one host: a failure names it, and fails the call. */
export function ask<T>(
  context: LabContext,
  host: Host,
  work: (connection: Connection) => Promise<T>,
  timeoutMs?: number,
): Promise<T> {
  return withConnection(context, host, work, timeoutMs).catch((error) => {
    throw errorNamingHost(host, error);
  });
}

export type HostRow<T> = { host: string; address?: string } & (T | { error: string });

/** For a tool about every host: all are asked at once, and one that fails gives a row with its error. */
export function askEach<T extends object>(
  context: LabContext,
  hosts: Host[],
  work: (connection: Connection) => Promise<T>,
): Promise<HostRow<T>[]> {
  return Promise.all(
    hosts.map(async (host) => {
      const answer = await withConnection(context, host, work).catch((error) => ({ error: messageOf(error) }));
      return { host: host.name, address: shownAddress(host), ...answer };
    }),
  );
}

export function devicesOfEach(
  context: LabContext,
  hosts: Host[],
  work: (connection: Connection) => Promise<Device[]>,
): Promise<(Device[] | Error)[]> {
  return Promise.all(hosts.map((host) => ask(context, host, work).catch((error: Error) => error)));
}

/** The state of the host itself or, with `device`, of something that it reports on. */
export type CheckResult = Pick<Check, "health" | "detail"> & { device?: Device };

export async function checkEach(
  context: LabContext,
  hosts: Host[],
  work: (connection: Connection) => Promise<CheckResult[]>,
): Promise<Check[]> {
  // An unreadable inventory is reported once, by its own check.
  const checks = hosts
    .filter(({ fault }) => !fault)
    .map(async (host) => {
      const results = await withConnection(context, host, work).catch((error): CheckResult[] => [failedCheck(error)]);
      return results.map(({ device = hardwareOf(host), ...result }) => ({
        service: host.kind.title,
        name: device.name,
        device,
        ...result,
      }));
    });
  return (await Promise.all(checks)).flat();
}

export function failedCheck(error: unknown): CheckResult {
  return { health: error instanceof Unreachable ? "DOWN" : "DEGRADED", detail: messageOf(error) };
}

/** A host's serial and MAC are known only if the owner wrote them in the Ansible inventory. */
function hardwareOf({ name, variables }: Host): Device {
  const first = (...names: string[]): string | undefined => names.map((key) => textOf(variables[key])).find(Boolean);
  const mac = first("mac_address", "macaddress", "mac");
  return { name, serial: first("serial_number", "serial"), macs: mac ? [mac] : [] };
}
