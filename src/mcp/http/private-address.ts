import { createSocket } from "node:dgram";
import { once } from "node:events";
import ipaddr from "ipaddr.js";
import { Failure } from "../../base/failure.ts";

/** Reserved for documentation (RFC 5737), so that only the default route leads there. */
const ELSEWHERE = "203.0.113.1";
const DISCARD_PORT = 9;

/** This machine's address on the home network: that of the default route, if it is private (RFC 1918). */
export async function privateAddress(): Promise<string> {
  const address = await defaultRouteAddress();
  if (address && ipaddr.parse(address).range() === "private") return address;
  const cause = address ? `its address, ${address}, is not a private one` : "it has no route to a network";
  throw new Failure(
    `This computer cannot offer a link to a phone: ${cause}. Leave out phone for a link that opens on the computer, ` +
      "or set MCP_LINKS_HOST to an address of it that the phone can reach.",
  );
}

/** Connecting a UDP socket sends nothing. It only makes the system choose a route, and so an address. */
async function defaultRouteAddress(): Promise<string | undefined> {
  const socket = createSocket("udp4");
  try {
    socket.connect(DISCARD_PORT, ELSEWHERE);
    await once(socket, "connect");
    return socket.address().address;
  } catch {
    return undefined;
  } finally {
    socket.close();
  }
}
