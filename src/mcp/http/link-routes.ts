import { LINKS_PATH, type LinkTable } from "../links.ts";
import { createWeb, type Listener, listen, mount, type Web } from "./listen.ts";

export interface LocalLinkSettings {
  /** Without it, a link is on loopback, or on the home network if it is for a phone. */
  host?: string;
  /** 0 takes any free port. */
  port: number;
  /** The base of the links, where that is not the listener's own address. */
  publicUrl?: string;
}

/** `visitorOf` names who a request is signed in as, so that one person cannot use another's link. */
export function linkRoutes(table: LinkTable, visitorOf?: (request: Request) => Promise<string | undefined>): Web {
  return createWeb().all(`${LINKS_PATH}/:token/*`, async ({ req, env }) => {
    // The token is in the address, which must reach no other site and no shared cache.
    env.outgoing.setHeader("referrer-policy", "no-referrer");
    env.outgoing.setHeader("cache-control", "no-store");
    env.outgoing.setHeader("x-content-type-options", "nosniff");
    return table.answer(req.param("token"), req.raw, await visitorOf?.(req.raw));
  });
}

export function listenForLinks(
  table: LinkTable,
  { host, port, publicUrl }: LocalLinkSettings & { host: string },
): Promise<Listener> {
  return listen(mount(createWeb(), linkRoutes(table), publicUrl), host, [port]);
}
