import { expect, test } from "vitest";
import { fakePihole, type PiholeOptions } from "./fakes/pihole.ts";
import { labClient, using } from "./support.ts";

const password = "an app password";

async function clientFor(options: PiholeOptions, key?: string, transport?: "stdio") {
  const pihole = await using(fakePihole(options));
  const env = { PIHOLE_MAIN_HOST: "127.0.0.1", PIHOLE_MAIN_PORT: `${pihole.port}`, PIHOLE_API_KEY_MAIN: key };
  return { pihole, ...(await labClient(env, { transport })) };
}

test("the statistics come from routes that Pi-hole 6 has", async () => {
  const { json } = await clientFor({});
  const first = async (name: string, args = {}) => (await json(name, args)).hosts[0];
  expect(await first("pihole_get_summary")).toMatchObject({
    host: "main",
    blocking: "enabled",
    queries: 900,
    percentBlocked: 33.3,
  });
  expect(await first("pihole_get_top_items", { limit: 1, display_name: "MAIN" })).toMatchObject({
    permitted: [{ domain: "3.www.example" }],
    blocked: [{ domain: "3.ads.example" }],
    clients: [{ name: "tv.lan" }],
  });
  expect(Object.entries((await first("pihole_get_query_types")).types)).toEqual([
    ["AAAA", 9],
    ["A", 5],
  ]);
  expect((await first("pihole_get_forward_destinations")).upstreams).toMatchObject([
    { name: "cache" },
    { responseMs: 25.4 },
  ]);
});

test("parallel calls share one session, renew it once, and give it back on exit", async () => {
  const { pihole, text, close } = await clientFor({ password }, password, "stdio");
  const burst = () => Promise.all(Array.from({ length: 20 }, () => text("pihole_get_top_items")));
  await burst();
  expect(pihole.logins()).toBe(1);
  pihole.sessions.clear();
  await burst();
  expect(pihole.logins()).toBe(2);
  expect(pihole.requests.filter(({ query }) => query.has("sid"))).toEqual([]);
  await close();
  expect(pihole.sessions.size).toBe(0);
});

test("a wrong password is tried once, and not repeated in the reply", async () => {
  const { pihole, failure } = await clientFor({ password }, "not the password");
  const message = await failure("pihole_get_top_items");
  expect(message).toContain("refused the password in PIHOLE_API_KEY_MAIN");
  expect(message).not.toContain("not the password");
  expect(pihole.logins()).toBe(1);
});

test("a missing password and full seats are named", async () => {
  expect(await (await clientFor({ password })).failure("pihole_get_summary")).toContain(
    "app password in PIHOLE_API_KEY_MAIN",
  );
  expect(await (await clientFor({ password, seats: 0 }, password)).failure("pihole_get_summary")).toContain(
    "API seats exceeded",
  );
});
