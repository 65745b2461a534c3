// A first start, the audit's growth, and what an idle server costs Homebox. Meant for a real Homebox:
// TEST_HOMEBOX_URL and TEST_HOMEBOX_DB name a throwaway one, and TEST_HOMEBOX_PID (Linux) its process.
import { readFileSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Bench, homeboxes } from "./homeboxes.ts";
import { median, medianOf, memoryMb, ms, timed, untilAnswered } from "./measure.ts";
import { OURS, type Spawned, spawnServer } from "./servers.ts";
import { MAX_MEMORY_MB, TARGET_ITEMS, verdict } from "./targets.ts";

const MAX_START_FACTOR = 3;
const MAX_AUDIT_GROWTH = 12;
const MAX_IDLE_PERCENT = 1;
/** Over 500, so that their files are read once and not in each run. Homebox takes minutes to give thousands. */
const DEAREST = 600;
const RUNS = Number(process.env.RUNS ?? 3);
const IDLE_SECONDS = Number(process.env.IDLE_SECONDS ?? 120);
const HOMEBOX_PID = process.env.TEST_HOMEBOX_PID;

async function withNewServer<Result>({ env }: Bench, use: (server: Spawned) => Promise<Result>): Promise<Result> {
  const dataDir = await mkdtemp(join(tmpdir(), "homebox-mcp-bench-"));
  const server = await spawnServer(OURS, { ...env, HOMEBOX_MCP_DATA_DIR: dataDir });
  try {
    return await use(server);
  } finally {
    await server.close();
    await rm(dataDir, { recursive: true });
  }
}

/** Homebox's own list and export, with the replies received but not parsed. */
function floorOf({ env }: Bench): Promise<number> {
  const headers = { authorization: `Bearer ${env.HOMEBOX_API_KEY}` };
  return timed(async () => {
    for (const path of ["entities?includeArchived=true", "entities/export"]) {
      await (await fetch(`${env.HOMEBOX_URL}/api/v1/${path}`, { headers })).arrayBuffer();
    }
  });
}

async function measureFirstStart(bench: Bench): Promise<void> {
  const floors: number[] = [];
  const times: number[] = [];
  for (let run = 0; run < RUNS; run++) {
    floors.push(await floorOf(bench));
    await withNewServer(bench, async (server) => {
      await untilAnswered(() => server.text("items_search", { where: "has:serial", groupBy: "vendor" }));
      times.push(performance.now() - server.startedAt);
    });
  }
  const factor = median(times) / median(floors);
  console.log(
    `  spawn to a total by vendor, no cache: ${ms(median(times))}, ${factor.toFixed(2)} times Homebox's list and ` +
      `export (${ms(median(floors))}) ${verdict(`${MAX_START_FACTOR} times`, factor <= MAX_START_FACTOR)}`,
  );
}

/** Duplicates and strays among all things, and the gaps of the dearest. */
async function auditMs(server: Spawned, { api }: Bench): Promise<number> {
  const rows: { purchasePrice: number }[] = (await api("GET", "/entities")).items;
  const prices = rows.map(({ purchasePrice }) => purchasePrice).sort((a, b) => b - a);
  const gaps = { only: "gaps", where: `price:>=${prices.slice(0, DEAREST).at(-1)}` };
  await untilAnswered(() => server.text("reporting_audit", gaps));
  let total = 0;
  for (const args of [{ only: "duplicates" }, { only: "strays" }, gaps]) {
    total += await medianOf(7, () => timed(() => server.text("reporting_audit", args)));
  }
  return total;
}

/** The time that a process has spent on a core, which Linux counts in hundredths of a second. */
function cpuSeconds(pid: string): number {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(" ").slice(13, 15);
  return (Number(user) + Number(system)) / 100;
}

async function measureIdle(server: Spawned, pid: string): Promise<void> {
  await untilAnswered(() => server.text("items_search", { where: "is:any has:receipt" }));
  const before = cpuSeconds(pid);
  await sleep(IDLE_SECONDS * 1000);
  const percent = (100 * (cpuSeconds(pid) - before)) / IDLE_SECONDS;
  const target = verdict(`${MAX_IDLE_PERCENT}%`, percent < MAX_IDLE_PERCENT);
  console.log(`  Homebox's use of a core over ${IDLE_SECONDS} s idle: ${percent.toFixed(2)}% ${target}`);
}

let auditAtTarget: number | undefined;
for await (const bench of homeboxes()) {
  console.log(`${bench.size} items`);
  await measureFirstStart(bench);
  await withNewServer(bench, async (server) => {
    const isTarget = bench.size === TARGET_ITEMS;
    await untilAnswered(() => server.text("items_search", { q: "lantern" }));
    const used = memoryMb(server.pid);
    console.log(
      `  memory once loaded: ${used} MB ${isTarget ? verdict(`${MAX_MEMORY_MB} MB`, used <= MAX_MEMORY_MB) : ""}`,
    );
    const audit = await auditMs(server, bench);
    if (isTarget) auditAtTarget = audit;
    const growth = auditAtTarget && bench.size === 10 * TARGET_ITEMS ? audit / auditAtTarget : 0;
    const target = verdict(`${MAX_AUDIT_GROWTH} times`, growth <= MAX_AUDIT_GROWTH);
    console.log(
      `  audit, with the gaps of the dearest ${DEAREST}: ${ms(audit)}${growth ? `, ${growth.toFixed(1)} times that at ${TARGET_ITEMS} ${target}` : ""}`,
    );
    if (isTarget && HOMEBOX_PID) await measureIdle(server, HOMEBOX_PID);
    console.log(`  memory after reading files: ${memoryMb(server.pid)} MB`);
  });
}
