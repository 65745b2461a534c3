import { isIP } from "node:net";
import { bracketed, MAX_PORT, unbracketed } from "../base/addresses.ts";
import { Failure } from "../base/failure.ts";
import type { Host } from "./hosts.ts";

export interface Endpoint {
  /** Without brackets, for an IPv6 address. */
  hostname: string;
  port?: number;
  secure: boolean;
  /** What precedes a service's own paths, behind a proxy. */
  basePath: string;
  socketPath?: string;
  /** `user:password`, if the URL had them. */
  auth?: string;
}

const TLS_PORTS = [443, 2376];

/** Reads `nas`, `nas:2375`, `::1`, `https://nas/pihole`, `tcp://nas:2376` or `unix:///run/docker.sock`. */
export function endpointOf({ address, port: portSetting, kind, fault }: Host): Endpoint {
  if (fault) throw new Failure(fault);
  const socket = /^(?:unix:\/\/)?(\/.+)$/.exec(address)?.[1] ?? /^npipe:\/\/(\/\/.+)$/.exec(address)?.[1];
  if (socket) return { hostname: "localhost", secure: false, basePath: "", socketPath: socket };

  const [, scheme, rest = ""] = /^(?:(\w+):\/\/)?(.*)$/s.exec(isIP(address) === 6 ? `[${address}]` : address) ?? [];
  const web = /^https?$/i.test(scheme ?? "");
  // The URL parser drops a default port, so it is given a scheme that has none.
  const url = URL.canParse(`lab://${rest}`) ? new URL(`lab://${rest}`) : undefined;
  const hostname = unbracketed(url?.hostname ?? "");
  if (!url || (scheme && !web && scheme !== "tcp") || !(isIP(hostname) || /^\w[\w.-]*$/.test(hostname))) {
    const cause = address.includes("{{")
      ? "is a template, which is not rendered"
      : "is no host name, IP address or URL";
    throw new Failure(`Its address ${cause}.`);
  }
  const written = url.port || portSetting;
  if (written && !(/^\d+$/.test(written) && Number(written) >= 1 && Number(written) <= MAX_PORT)) {
    throw new Failure(`Its port must be a number from 1 to ${MAX_PORT}.`);
  }
  const port = written ? Number(written) : web ? undefined : kind.port;
  return {
    hostname,
    port,
    secure: web ? scheme?.toLowerCase() === "https" : kind.scheme === "https" || TLS_PORTS.includes(port ?? 0),
    basePath: url.pathname.replace(/(\/(api|admin))?\/*$/, ""),
    auth: url.username ? decodeURIComponent(`${url.username}:${url.password}`) : undefined,
  };
}

/** The address for a reply: without a login or query. */
export function shownAddress(host: Host): string | undefined {
  try {
    const { hostname, port, socketPath } = endpointOf(host);
    return socketPath ?? (port ? `${bracketed(hostname)}:${port}` : hostname);
  } catch {
    return undefined;
  }
}
