// Mixed reads and writes, with edits made behind the server's back. At the end the mirror must equal Homebox.
// Usage: tsx bench/soak.ts [minutes, default 60]. TEST_HOMEBOX_URL names a real Homebox.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "../tests/support/client.ts";
import { startHomebox } from "../tests/support/homebox.ts";
import { allEntities } from "../tests/support/records.ts";
import { otherHousehold, seeded } from "./household.ts";
import { memoryMb } from "./measure.ts";

const MINUTES = Number(process.argv[2] ?? 60);
const PAUSE_MS = 150;
const COMPARED = ["name", "assetId", "quantity", "notes", "serialNumber", "archived", "insured", "updatedAt", "fields"];

const household = otherHousehold(500);
const homebox = await startHomebox({ household });
const server = await connect({ ...homebox.env, READONLY: "N" }, { transport: "stdio" });
const pick = seeded(1);
const ids = Object.values(homebox.refs);
const places = (await homebox.api("GET", "/entities?isLocation=true")).items.map(
  ({ id }: { id: string }) => id,
) as string[];
const word = (): string => pick(pick(household.items).name.split(" "));
const errors = new Map<string, number>();
const strangers: string[] = [];
let calls = 0;

async function call(name: string, args: Record<string, unknown>): Promise<string> {
  const { text, isError } = await server.call(name, args);
  calls++;
  const kind = `${name}: ${text.replace(/[\da-f-]{7,}/g, "…").slice(0, 160)}`;
  if (isError) errors.set(kind, (errors.get(kind) ?? 0) + 1);
  return text;
}

const undo = (reply: string): Promise<string> => call("changes_undo", { change: /change="(\w+)"/.exec(reply)?.[1] });
const reads = [
  () => call("items_search", { q: `${word()} ${word()}` }),
  () => call("items_search", { where: `in:${pick(places)} price:>100` }),
  () => call("items_get", { id: pick(ids) }),
  () => call("reporting_spend_summary", { groupBy: "room" }),
];
const writes = [
  () => call("items_edit", { ids: [pick(ids)], set: { notes: word(), fields: [{ name: "Seen", value: calls }] } }),
  () => call("items_edit", { ids: [pick(ids), pick(ids)], set: { parent: pick(places) }, adjustQuantity: 1 }),
  async () => undo(await call("items_add", { items: [{ name: `${word()} ${calls}`, parent: pick(places) }] })),
];
const behindOurBack = [
  () =>
    homebox.edit(pick(ids), {
      serialNumber: `X${calls}`,
      fields: [{ name: "Theirs", type: "text", textValue: word() }],
    }),
  () => homebox.api("PATCH", `/entities/${pick(ids)}`, { parentId: pick(places) }),
  () => homebox.edit(pick(places), { name: `${word()} ${calls}` }),
  async () => strangers.push((await homebox.api("POST", "/entities", { name: word(), parentId: pick(places) })).id),
  async () => strangers.length > 0 && homebox.api("DELETE", `/entities/${strangers.shift()}`),
  async () =>
    homebox.api("PUT", `/tags/${pick<{ id: string }>(await homebox.api("GET", "/tags")).id}`, { name: `Tag ${calls}` }),
];

const until = Date.now() + MINUTES * 60_000;
let theirEdits = 0;
async function repeat(actions: (() => Promise<unknown>)[], pauseMs: number): Promise<void> {
  while (Date.now() < until) await Promise.all([pick(actions)(), sleep(pauseMs)]);
}
const memory: number[] = [];
await Promise.all([
  repeat(reads, PAUSE_MS),
  repeat(writes, 4 * PAUSE_MS),
  // Homebox turns some of these down when its database is busy, as it would any other client.
  repeat(
    behindOurBack.map(
      (edit) => () =>
        edit().then(
          () => theirEdits++,
          () => {},
        ),
    ),
    5 * PAUSE_MS,
  ),
  repeat([async () => memory.push(memoryMb(server.pid))], MINUTES * 5000),
]);
await sleep(1000);

const everything = { includeArchived: true, filters: [{ field: "quantity", operator: "gte", value: 0 }] };
const rows = (await allEntities(homebox)).filter(({ entityType }) => !entityType.isLocation);
let compared = 0;
for (let page = 1; compared < rows.length; page++) {
  const { items, total } = await server.json("items_list", { deepSearch: everything, pageSize: 20, page });
  assert.equal(total, rows.length);
  for (const mirrored of items) {
    const [record, path] = await Promise.all(
      ["", "/path"].map((end) => homebox.api("GET", `/entities/${mirrored.id}${end}`)),
    );
    const names = (named: { name: string }[]): string[] => named.map(({ name }) => name);
    for (const key of COMPARED) assert.deepEqual(mirrored[key], record[key], `${key} of ${record.name}`);
    assert.deepEqual(
      [mirrored.path, names(mirrored.tags).sort()],
      [names(path).slice(0, -1).join("/"), names(record.tags).sort()],
    );
    compared++;
  }
}
console.log(
  `${MINUTES} minutes: ${calls} calls, and ${theirEdits} edits behind our back. All ${compared} items equal Homebox.`,
);
console.log(`Memory in MB, at even intervals: ${memory.join(" ")}`);
console.log("Failed calls:", errors.size > 0 ? errors : "none");
await server.close();
await homebox.close();
