// Start-up, search, totals, edits and memory over stdio, beside Homebox's own costs and, with PEER, another server's.
import { spawnSync } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { encode } from "gpt-tokenizer";
import { changeIn } from "../tests/support/records.ts";
import { type Bench, homeboxes } from "./homeboxes.ts";
import { seeded } from "./household.ts";
import { median, medianOf, memoryMb, ms, timed, untilAnswered } from "./measure.ts";
import { measurePeer, startPeer } from "./peer.ts";
import { OURS, type Spawned, spawnServer } from "./servers.ts";
import { MAX_MEMORY_MB, MIN_START_SPEEDUP, TARGET_ITEMS, verdict } from "./targets.ts";

const PEER = process.env.PEER ? process.env.PEER.split(" ") : undefined;
const IDLE_SECONDS = Number(process.env.IDLE_SECONDS ?? 60);
const MAX_MOVED = 500;

interface Row {
  id: string;
  assetId: string;
  name: string;
  parent?: { id: string };
}

/** The same questions and moves for every server. */
export interface Work {
  queries: string[];
  /** A top-level place. */
  room: Row;
  destination: Row;
  /** Items with nothing in them. */
  moved: Row[];
}

async function workFor({ api }: Bench): Promise<Work> {
  const pick = seeded(2);
  const items: Row[] = (await api("GET", "/entities?orderBy=createdAt")).items;
  const rooms: (Row & { children: Row[] })[] = await api("GET", "/entities/tree");
  const [room, destination] = rooms.sort((a, b) => b.children.length - a.children.length);
  const queries = Array.from({ length: 200 }, () =>
    pick(items)
      .name.split(" ")
      .slice(-pick([1, 2]))
      .join(" "),
  );
  const parents = new Set(items.map(({ parent }) => parent?.id));
  const moved = items
    .filter(({ id, parent }) => parent && parent.id !== destination?.id && !parents.has(id))
    .slice(0, MAX_MOVED);
  return { queries, room: room as Row, destination: destination as Row, moved };
}

function report(what: string, figure: string): void {
  console.log(`  ${what.padEnd(44)}${figure}`);
}

const beside = (time: number, floor: number, what: string): string =>
  `${ms(time)}, ${(time / floor).toFixed(2)} times ${what} (${ms(floor)})`;

async function measureReads(server: Spawned, { queries, room }: Work): Promise<void> {
  const search = (q: string | undefined): Promise<number> => timed(() => server.text("items_search", { q }));
  await medianOf(queries.length, (run) => search(queries[run]));
  report("warm search", ms(await medianOf(queries.length, (run) => search(queries[run]))));
  report(
    "a room's worth",
    ms(await medianOf(51, () => timed(() => server.text("items_search", { where: `in:${room.id}`, limit: 0 })))),
  );
}

function reportMemory(what: string, server: Spawned, { size }: Bench): void {
  const used = memoryMb(server.pid);
  const target = size === TARGET_ITEMS ? ` ${verdict(`${MAX_MEMORY_MB} MB`, used <= MAX_MEMORY_MB)}` : "";
  report(what, `${used} MB${target}`);
}

/** The two start in turn, so that a change in the machine's speed falls on both. */
async function compareStarts(ours: () => Promise<Spawned>, peer: () => Promise<Spawned>): Promise<void> {
  const startMs = async (start: () => Promise<Spawned>): Promise<number> => {
    const server = await start();
    await server.close();
    return server.startMs;
  };
  const ourTimes: number[] = [];
  const peerTimes: number[] = [];
  for (let run = 0; run < 7; run++) {
    ourTimes.push(await startMs(ours));
    peerTimes.push(await startMs(peer));
  }
  const speedup = median(peerTimes) / median(ourTimes);
  const target = verdict(`${MIN_START_SPEEDUP} times`, speedup >= MIN_START_SPEEDUP);
  report("peer: spawn to tool list", `${beside(median(peerTimes), median(ourTimes), "ours")} ${target}`);
}

/** Each server gives one sample, so several idle side by side. */
async function measureIdle(servers: Spawned[], { queries }: Work): Promise<void> {
  for (const server of servers) for (const q of queries) await server.text("items_search", { q });
  await sleep(IDLE_SECONDS * 1000);
  const time = await medianOf(servers.length, async (run) => {
    await sleep(500);
    return timed(() => servers[run]?.text("items_search", { q: queries[run] }));
  });
  report(`first search after ${IDLE_SECONDS} s idle`, ms(time));
  await Promise.all(servers.map((server) => server.close()));
}

async function measureFreshness(server: Spawned, { api }: Bench, { moved }: Work): Promise<void> {
  const newest = (isLocation: boolean): Promise<unknown> =>
    api("GET", `/entities?orderBy=updatedAt&page=1&pageSize=1&includeArchived=true&isLocation=${isLocation}`);
  const times: number[] = [];
  const floors: number[] = [];
  for (const { id } of moved.slice(0, 9)) {
    const { quantity } = await api("GET", `/entities/${id}`);
    await sleep(2500);
    floors.push(
      await timed(async () => [await newest(false), await newest(true), await api("GET", `/entities/${id}`)]),
    );
    await api("PATCH", `/entities/${id}`, { quantity: 777 });
    times.push(
      await timed(async () => {
        while (!(await server.text("items_search", { q: id })).includes("777"));
      }),
    );
    await api("PATCH", `/entities/${id}`, { quantity });
  }
  report(
    "search straight after an edit in Homebox",
    beside(median(times), median(floors), "newest item, newest place and record"),
  );
}

async function measureWrites(server: Spawned, { api }: Bench, { moved, destination }: Work): Promise<void> {
  const { id } = moved[0] as Row;
  const bareEdit = async (notes: string): Promise<void> => {
    const { parent, entityType, tags, ...record } = await api("GET", `/entities/${id}`);
    await api("PUT", `/entities/${id}`, {
      ...record,
      notes,
      parentId: parent.id,
      entityTypeId: entityType.id,
      tagIds: tags.map((tag: Row) => tag.id),
    });
  };
  const settled = (): Promise<unknown> => sleep(3000).then(() => server.text("items_search", { limit: 0 }));
  await settled();
  const edit = await medianOf(101, (run) =>
    timed(() => server.text("items_edit", { ids: [id], set: { notes: `ours ${run}` } })),
  );
  const ids = moved.map((row) => row.id);
  let reply = "";
  const bulk = await timed(async () => {
    reply = await server.text("items_edit", { ids, set: { parent: destination.id } });
  });
  await server.text("changes_undo", { change: changeIn(reply) });
  await server.close();
  report(
    "one edit",
    beside(edit, await medianOf(101, (run) => timed(() => bareEdit(`bare ${run}`))), "a bare GET and PUT"),
  );
  const patchAll = async (parentOf: (row: Row) => unknown): Promise<void> => {
    for (const row of moved) await api("PATCH", `/entities/${row.id}`, { parentId: parentOf(row) });
  };
  report(
    `${moved.length} items moved`,
    beside(bulk, await timed(() => patchAll(() => destination.id)), "as many bare PATCHes"),
  );
  await patchAll((row) => row.parent?.id);
}

for await (const bench of homeboxes()) {
  console.log(`${bench.size} items`);
  const work = await workFor(bench);
  const dataDir = await mkdtemp(join(tmpdir(), "homebox-mcp-bench-"));
  const start = (): Promise<Spawned> =>
    spawnServer(OURS, { ...bench.env, READONLY: "N", HOMEBOX_MCP_DATA_DIR: dataDir });
  const firstAnswer = async (server: Spawned): Promise<number> => {
    await untilAnswered(() => server.text("items_search", { q: work.queries[0] }));
    return performance.now() - server.startedAt;
  };

  const cold = await start();
  report("first full answer, no cache", ms(await firstAnswer(cold)));
  report("tool list", `${encode(JSON.stringify(cold.tools)).length} tokens, ${cold.tools.length} tools`);
  await measureReads(cold, work);
  reportMemory("memory", cold, bench);
  await cold.close();

  const starts: number[] = [];
  const answers: number[] = [];
  const floors: number[] = [];
  for (let run = 0; run < 7; run++) {
    floors.push(await timed(() => spawnSync(process.execPath, ["-e", "0"], { env: {} })));
    const server = await start();
    starts.push(server.startMs);
    answers.push(await firstAnswer(server));
    await server.close();
  }
  report("spawn to tool list", beside(median(starts), median(floors), "node -e 0"));
  report("first full answer, warm cache", ms(median(answers)));

  await measureIdle(await Promise.all(Array.from({ length: 5 }, start)), work);

  const warm = await start();
  await firstAnswer(warm);
  reportMemory("memory after a restart", warm, bench);
  await measureFreshness(warm, bench, work);
  await measureWrites(warm, bench, work);
  if (PEER) {
    await compareStarts(start, () => startPeer(PEER, bench));
    await measurePeer(await startPeer(PEER, bench), bench, work, report);
  }
  await rm(dataDir, { recursive: true });
}
