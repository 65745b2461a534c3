import { Failure } from "../base/failure.ts";
import { didYouMean, nameKey, quote } from "../base/text.ts";
import { type Host, shortName } from "./hosts.ts";
import type { HostKind } from "./kinds.ts";

/** The one entry that `wanted` means. Earlier spellings win, and a tie is refused. */
export function pick<T extends { name: string }>(
  entries: T[],
  wanted: string,
  noun: string,
  ...spellings: ((entry: T) => string | undefined)[]
): T {
  const exact = entries.filter((entry) => entry.name === wanted);
  if (exact.length === 1) return exact[0] as T;
  for (const spelling of [(entry: T) => entry.name, ...spellings]) {
    const found = entries.filter((entry) => nameKey(spelling(entry) ?? "") === nameKey(wanted));
    if (found.length === 1) return found[0] as T;
    if (found.length > 1) {
      const choices = found.map((entry) =>
        spellings.map((other) => other(entry)).find((form) => form !== spelling(entry)),
      );
      const named = found.map((entry, at) => (entry.name === found[0]?.name && choices[at]) || entry.name);
      throw new Failure(`${quote(wanted)} fits more than one ${noun}: ${sample(named)}. Name one of those.`);
    }
  }
  const names = entries.map((entry) => entry.name);
  const help = didYouMean(wanted, names) || (names.length > 0 ? ` There are: ${sample(names)}.` : "");
  throw new Failure(`No ${noun} is called ${quote(wanted)}.${help}`);
}

function sample(names: string[]): string {
  return names.slice(0, 20).map(quote).join(", ") + (names.length > 20 ? ` and ${names.length - 20} more` : "");
}

/** A tool's host argument only ever chooses among configured hosts. It may be left out when there is one. */
export function pickHost(hosts: Host[], wanted: string | undefined, kind: HostKind): Host {
  const [first] = hosts;
  if (!first) throw new Failure(`No ${kind.title} host is configured. Set ${kind.hint}.`);
  if (wanted === undefined) {
    if (hosts.length === 1) return first;
    throw new Failure(`Say which host: ${sample(hosts.map((host) => host.name))}.`);
  }
  const faulty = hosts.find((host) => host.fault);
  if (faulty && !hosts.some((host) => nameKey(host.name) === nameKey(wanted))) return faulty;
  return pick(
    hosts,
    wanted,
    "configured host",
    (host) => shortName(host.name),
    (host) => host.address,
    (host) => host.keys[0],
  );
}
