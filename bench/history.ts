// One thing's history, and the whole list, among many recorded changes: half of them ours, half seen in Homebox.
// Usage: tsx bench/history.ts [changes].
import { randomUUID } from "node:crypto";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Journal } from "../src/changes/journal/journal.ts";
import { seenId } from "../src/changes/journal/timeline.ts";
import { connect } from "../tests/support/client.ts";
import { startHomebox } from "../tests/support/homebox.ts";
import { named } from "../tests/support/records.ts";
import { medianOf, memoryMb, ms, timed } from "./measure.ts";

const CHANGES = Number(process.argv[2] ?? 100_000);
const THINGS = 2000;
const STEPS_PER_CHANGE = 10;

const homebox = await startHomebox();
const dataDir = mkdtempSync(join(tmpdir(), "homebox-mcp-bench-"));
const env = { ...homebox.env, READONLY: "N", HOMEBOX_MCP_DATA_DIR: dataDir };
const { text, pid, close } = await connect(env, { transport: "stdio" });
await text("items_add", { items: [{ name: "Bench drill", parent: "Bench shed/Shelf" }] });

async function report(title: string): Promise<void> {
  console.log(title);
  const calls: [string, Record<string, unknown>, number][] = [
    ["changes_list", { id: "Bench drill" }, 21],
    ["items_get", { id: "Bench drill" }, 21],
    ["changes_list", {}, 3],
    ["changes_list", { since: "7 days" }, 3],
  ];
  for (const [tool, args, runs] of calls) {
    const first = await timed(() => text(tool, args));
    const time = await medianOf(runs, () => timed(() => text(tool, args)));
    console.log(`  ${tool} ${JSON.stringify(args)}: first ${ms(first)}, then ${ms(time)}`);
  }
  console.log(`  Memory: ${memoryMb(pid)} MB`);
}

function fill(journal: Journal, ids: string[]): void {
  const move = (count: number) => ({
    id: ids[count % ids.length] as string,
    label: `000-001 Thing ${count % ids.length}`,
    summary: "parent: Garage/Shelf 1 → Cellar/Rack 2",
    before: { parentId: randomUUID() },
    after: { parentId: randomUUID() },
  });
  for (let count = 0; count < CHANGES / 2; count++) {
    const { id, ...row } = move(count);
    const at = Date.now() - count * 60_000;
    journal.timeline.add({ change: seenId(at, id), thing: id, kind: "changed", at, knownAt: at, ...row });
  }
  for (let count = 0; count < CHANGES / 2; ) {
    const writer = journal.begin({ title: "Edit things", steps: STEPS_PER_CHANGE });
    for (let step = 0; step < STEPS_PER_CHANGE; step++) {
      const { id, label, summary, before, after } = move(count++);
      const undo = [{ kind: "edit" as const, id, label, edit: { set: before }, expect: after }];
      writer.settle(step, { status: "applied", id, label, summary, undo });
    }
    writer.close();
  }
}

await report("With one change:");
const timeline = readdirSync(dataDir, { recursive: true, encoding: "utf8" }).find((path) => path.endsWith("timeline"));
const others = Array.from({ length: THINGS - 1 }, () => randomUUID());
fill(new Journal(join(dataDir, dirname(timeline ?? ""))), [(await named(homebox, "Bench drill")).id, ...others]);
await report(`With ${CHANGES} changes to ${THINGS} things:`);
await close();
await homebox.close();
rmSync(dataDir, { recursive: true });
