// The home lab: many hosts at once, a large reconciliation, and what integrations add to start-up.
// Usage: tsx bench/homelab.ts [devices, default 2000] [items, default 20000]

import { execFileSync } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Env } from "../src/base/env.ts";
import { startStandIn } from "../src/demo/index.ts";
import { fakeHomeAssistant } from "../tests/homelab/fakes/home-assistant.ts";
import { fakePihole } from "../tests/homelab/fakes/pihole.ts";
import { serve, silentHost } from "../tests/homelab/fakes/server.ts";
import { fakeUnifi } from "../tests/homelab/fakes/unifi.ts";
import { connect } from "../tests/support/client.ts";
import { untilAnswered } from "./measure.ts";

const DEVICES = Number(process.argv[2] ?? 2000);
const ITEMS = Number(process.argv[3] ?? 20_000);
const HOSTS = 50;
const SLOWEST_MS = 500;
const TIMEOUT_MS = 1000;

const folder = await mkdtemp(join(tmpdir(), "homelab-bench-"));
const running: { close(): Promise<unknown> }[] = [];

async function kept<T extends { close(): Promise<unknown> }>(starting: Promise<T>): Promise<T> {
  running.unshift(await starting);
  return starting;
}

async function saved(name: string, text: string): Promise<string> {
  await writeFile(join(folder, name), text);
  return join(folder, name);
}

async function report(what: string, work: () => Promise<unknown>, runs = 5, tidy?: () => unknown): Promise<void> {
  const times: number[] = [];
  for (let run = 0; run < runs; run++) {
    const started = performance.now();
    await work();
    times.push(Math.round(performance.now() - started));
    await tidy?.();
  }
  const [first] = times;
  console.log(`${what}: first ${first} ms, median ${times.sort((a, b) => a - b)[runs >> 1]} ms`);
}

const range = (count: number): number[] => Array.from({ length: count }, (_, at) => at);
const macOf = (at: number): string =>
  (0x001100000000 + at)
    .toString(16)
    .padStart(12, "0")
    .replace(/..(?!$)/g, "$&:");
const serialOf = (at: number): string => `SN-${1e7 + at}`;
const client = (env: Env) => kept(connect(env, { transport: "stdio" }));

async function manyHosts(homebox: Env): Promise<void> {
  const slow = await kept(serve(({ path }) => sleep(Number(path.slice(1)), {})));
  const services = range(HOSTS).map((at) => ({
    name: `s${at}`,
    url: `${slow.url}/${((at + 1) * SLOWEST_MS) / HOSTS}`,
  }));
  const env = { ...homebox, HOMELAB_MCP_CONFIG: await saved("services.json", JSON.stringify(services)) };
  const healthy = await client(env);
  await report(`homelab_status, ${HOSTS} hosts, the slowest ${SLOWEST_MS} ms`, () => healthy.text("homelab_status"));
  const dead = await client({
    ...env,
    NUT_HOST: (await kept(silentHost())).address,
    HOMELAB_TIMEOUT_MS: `${TIMEOUT_MS}`,
  });
  await report(`the same and one dead host, timeout ${TIMEOUT_MS} ms`, () => dead.text("homelab_status"));
  const pinging = await client({ ...homebox, ANSIBLE_INVENTORY_PATH: await saved("rack", `127.0.0.[1:${HOSTS}]`) });
  await report("ping, 1 host, 2 echoes", () => pinging.text("ping_host_by_name", { hostname: "127.0.0.1", count: 2 }));
  await report(`ping, ${HOSTS} hosts`, () => pinging.text("ping_all"));
}

async function startUp(homebox: Env): Promise<void> {
  const inventory = {
    all: {
      children: Object.fromEntries(
        ["docker_hosts", "ollama_servers", "pihole", "nut_servers"].map((group) => [
          group,
          { hosts: { "127.0.0.[1:50]": {} } },
        ]),
      ),
    },
  };
  const settings: Record<string, Env> = {
    "no integration": {},
    "Home Assistant": { HA_URL: "127.0.0.1" },
    "a YAML inventory and eight integrations": {
      HA_URL: "127.0.0.1",
      UNIFI_HOST: "127.0.0.1",
      ANSIBLE_INVENTORY_PATH: await saved("hosts.yml", JSON.stringify(inventory)),
    },
  };
  for (const [what, env] of Object.entries(settings)) {
    const listTools = async (): Promise<unknown> => (await client({ ...homebox, ...env })).client.listTools();
    await report(`spawn to tool list, ${what}`, listTools, 9, () => running.shift()?.close());
  }
}

/** Of every four devices, one matches, one is in another room, one has a serial to fill, and one is missing. */
async function reconciliation(): Promise<void> {
  const items = range(ITEMS).map((at) => ({
    location: `Room ${at % 40}/Shelf ${at % 7}`,
    ref: `${at}`,
    name: `Thing ${at}`,
    modelNumber: `M${at % 500}`,
    serialNumber: at % 4 === 2 ? "" : serialOf(at),
    fields: { "MAC address": macOf(at) },
  }));
  const homebox = await kept(startStandIn({ household: { items } }));
  const numbers = range(DEVICES).map((at) => (at % 4 === 3 ? ITEMS + at : at));
  const devices = numbers.map((at) => ({
    id: `${at}`,
    name: `Device ${at}`,
    model: `D${at % 50}`,
    serial_number: serialOf(at),
    connections: [["mac", macOf(at)]],
    area: at % 4 === 1 ? `Room ${(at + 1) % 40}` : undefined,
  }));
  const { text, pid } = await client({
    HOMEBOX_URL: homebox.url,
    HOMEBOX_API_KEY: homebox.apiKey,
    READONLY: "N",
    MAX_BULK_ACTION_ITEMS: `${DEVICES}`,
    ...(await kept(fakeHomeAssistant({ devices }))).env,
    ...(await kept(fakeUnifi({ Home: { clients: numbers.map((at) => ({ name: `c${at}`, macAddress: macOf(at) })) } })))
      .env,
    PIHOLE_HOST: (await kept(fakePihole({ devices: numbers.map((at) => ({ mac: macOf(at) })) }))).address,
  });
  await untilAnswered(() => text("items_search", { where: "serial:none" }));
  // Records read just after they were made are read once more.
  await sleep(5000);
  const memory = (): number => Math.round(Number(execFileSync("ps", ["-o", "rss=", "-p", `${pid}`])) / 1024);
  const before = memory();
  let reply = "";
  await report(`inventory_reconcile, ${DEVICES} devices from three services, ${ITEMS} items`, async () => {
    reply = await text("inventory_reconcile");
  });
  console.log(
    `  ${reply.match(/^\d+ devices.*|to \w+ \(\d+\)/gm)?.join(" ")}; ${before} MB before, ${memory()} MB after`,
  );
}

try {
  const { url, apiKey } = await kept(startStandIn());
  await manyHosts({ HOMEBOX_URL: url, HOMEBOX_API_KEY: apiKey });
  await startUp({ HOMEBOX_URL: url, HOMEBOX_API_KEY: apiKey });
  await reconciliation();
} finally {
  for (const each of running) await each.close();
  await rm(folder, { recursive: true });
}
