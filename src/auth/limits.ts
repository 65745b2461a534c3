import type { IncomingMessage } from "node:http";
import { isIP } from "node:net";
import ipaddr from "ipaddr.js";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { isPublicAddress } from "../base/public-fetch.ts";
import { HomeboxError } from "../homebox/errors.ts";

/** Strangers choose the addresses, so the count of them that is remembered needs a limit. */
const MAX_ADDRESSES = 10_000;

/** So many uses for each address, in a window that starts with its first. */
export class Quota {
  readonly #most: number;
  readonly #windowMs: number;
  readonly #windows = new LRUCache<string, { used: number; endsAt: number }>({ max: MAX_ADDRESSES });

  constructor(most: number, windowMs: number) {
    this.#most = most;
    this.#windowMs = windowMs;
  }

  /** Counts a use. Gives 0, or the seconds to wait if there was none left. */
  take(address: string): number {
    const now = Date.now();
    const last = this.#windows.get(address);
    const window = last && last.endsAt > now ? last : { used: 0, endsAt: now + this.#windowMs };
    this.#windows.set(address, window);
    if (window.used >= this.#most) return secondsUntil(window.endsAt);
    window.used++;
    return 0;
  }

  giveBack(address: string): void {
    const window = this.#windows.get(address);
    if (window && window.used > 0) window.used--;
  }
}

/** A sign-in that was not tried, and can be after so many seconds. */
export class TooSoon extends Error {
  readonly seconds: number;

  constructor(seconds: number) {
    super("Too many attempts");
    this.seconds = seconds;
  }
}

/**
 * Homebox locks out an address at its sixth wrong password, and forgets only after a minute without one. Our address
 * may be the owner's too, as behind one proxy. So passwords go through one at a time, and pause well short of that.
 */
const MAX_WRONG_PASSWORDS = 3;
const PAUSE_MS = 65_000;
const MAX_WRONG_PASSWORDS_PER_ADDRESS = 10;
const ADDRESS_WINDOW_MS = 60 * 60_000;

export class PasswordGate {
  readonly #inTurn = pLimit(1);
  /** So that one stranger cannot keep the gate shut for everyone. */
  readonly #perAddress = new Quota(MAX_WRONG_PASSWORDS_PER_ADDRESS, ADDRESS_WINDOW_MS);
  #wrong = 0;
  #forgottenAt = 0;

  /** A right password does not clear the count, or a stranger's own account would buy more guesses. */
  pass<Result>(address: string, attempt: () => Promise<Result>): Promise<Result> {
    return this.#inTurn(async () => {
      if (Date.now() >= this.#forgottenAt) this.#wrong = 0;
      const wait =
        this.#wrong >= MAX_WRONG_PASSWORDS ? secondsUntil(this.#forgottenAt) : this.#perAddress.take(address);
      if (wait > 0) throw new TooSoon(wait);
      try {
        const result = await attempt();
        this.#perAddress.giveBack(address);
        return result;
      } catch (error) {
        if (isTurnedDown(error)) {
          this.#wrong++;
          this.#forgottenAt = Date.now() + PAUSE_MS;
        } else {
          this.#perAddress.giveBack(address);
        }
        throw error;
      }
    });
  }
}

/** Homebox counts each login that it turns down. While it is out of reach, no password is wrong. */
function isTurnedDown(error: unknown): boolean {
  return error instanceof HomeboxError && (error.kind === "refused" || error.status === 429);
}

function secondsUntil(time: number): number {
  return Math.max(1, Math.ceil((time - Date.now()) / 1000));
}

/**
 * Where a request comes from. Each proxy adds its peer to `X-Forwarded-For`, so the list is believed from its end
 * for as long as the hops are on a private network. What a stranger writes there comes before that.
 */
export function addressOf({ headers, socket }: Pick<IncomingMessage, "headers" | "socket">): string {
  const forwarded = String(headers["x-forwarded-for"] ?? "").split(",");
  const hops = [...forwarded.map((hop) => hop.trim()).filter((hop) => isIP(hop)), socket.remoteAddress ?? ""];
  const outside = hops.findLast(isPublicAddress);
  return outside ? subscriberOf(outside) : (hops[0] as string);
}

/** One IPv6 subscriber has a whole /64 of addresses, and would have a quota for each. */
function subscriberOf(text: string): string {
  const address = ipaddr.process(text);
  if (address.kind() === "ipv4" || address.range() !== "unicast") return address.toString();
  return `${ipaddr.IPv6.networkAddressFromCIDR(`${text}/64`)}/64`;
}
