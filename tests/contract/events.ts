import { once } from "node:events";
import WebSocket from "ws";
import type { Account } from "../support/homebox.ts";

export function eventsUrl({ url }: Pick<Account, "url">): string {
  return `${url.replace(/^http/, "ws")}/api/v1/ws/events`;
}

/** Listens to an account's WebSocket. `take` gives the events since it was last called, pings aside. */
export async function listen(account: Account, headers: Record<string, string> = {}) {
  const socket = new WebSocket(eventsUrl(account), {
    headers: { authorization: `Bearer ${account.apiKey}`, ...headers },
  });
  const seen: string[] = [];
  socket.on("message", (message) => seen.push(JSON.parse(`${message}`).event));
  await once(socket, "open");
  return {
    close: () => socket.terminate(),
    async take() {
      // Events keep their order, so once this one is here there is nothing more to wait for.
      await account.api("PUT", "/users/self/settings", {}, headers);
      while (!seen.includes("user.mutation")) await once(socket, "message");
      return seen.splice(0).filter((event) => event !== "ping" && event !== "user.mutation");
    },
  };
}
