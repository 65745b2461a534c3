// Previewing a large spreadsheet, refusing a bomb, and writing rows, each in a fresh built server.
// Usage: tsx bench/import.ts [rows to preview, default 20000] [rows to write, default 1000]
// With TEST_HOMEBOX_URL, rows are written to a new account on that Homebox.

import { readFileSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { unzipSync, zipSync } from "fflate";
import Papa from "papaparse";
import writeExcelFile from "write-excel-file/node";
import { type Connected, connect } from "../tests/support/client.ts";
import { startHomebox, type TestHomebox } from "../tests/support/homebox.ts";
import { untilAnswered } from "./measure.ts";

const ROWS = Number(process.argv[2] ?? 20_000);
const WRITTEN = Number(process.argv[3] ?? 1000);
const folder = await mkdtemp(join(tmpdir(), "import-bench-"));

function table(count: number): (string | number)[][] {
  const rows = Array.from({ length: count }, (_, at) => [
    `Thing number ${at}`,
    `Room ${at % 10} / Shelf ${at % Math.ceil(count / 40)}`,
    1 + (at % 5),
    (at * 37) / 100,
    `${1 + (at % 28)}/${1 + (at % 12)}/${2000 + (at % 25)}`,
    `SN-${1e7 + at}`,
    `Maker ${at % 200}`,
    `M-${at % 3000}`,
    `Shop ${at % 30}`,
    `Tag ${at % 40}; Tag ${at % 7}`,
    `Kept dry, and last checked on round ${at} of the house.`,
    at % 3 ? "no" : "yes",
  ]);
  return ["Name,Location,Qty,Price,Bought,Serial,Brand,Model,Store,Tags,Notes,Insured".split(","), ...rows];
}

/** Processor time and peak memory, where Linux tells them. */
function usageOf(pid: number): { cpuMs: number; peakMb: number } {
  if (process.platform !== "linux") return { cpuMs: Number.NaN, peakMb: Number.NaN };
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(" ").slice(13, 15);
  const peak = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1];
  return { cpuMs: (Number(user) + Number(system)) * 10, peakMb: Math.round(Number(peak) / 1024) };
}

async function serving(homebox: TestHomebox, work: (mcp: Connected) => Promise<unknown>): Promise<void> {
  const mcp = await connect({ ...homebox.env, READONLY: "N", HOMEBOX_MCP_FILE_ROOTS: folder }, { transport: "stdio" });
  await untilAnswered(() => mcp.text("items_search", { where: "has:serial", limit: 1 }));
  await work(mcp).finally(mcp.close);
}

async function timed(what: string, { call, pid }: Connected, args: Record<string, unknown>): Promise<string> {
  const before = usageOf(pid);
  const started = performance.now();
  const { text } = await call("items_import", args);
  const ms = Math.round(performance.now() - started);
  const { cpuMs, peakMb } = usageOf(pid);
  const gist = text.split("\n")[/^(Preview|Nothing)/.test(text) ? 1 : 0];
  console.log(`${what}: ${ms} ms (${cpuMs - before.cpuMs} ms of processor), peak ${peakMb} MB. ${gist}`);
  return text;
}

const workbook = await writeExcelFile(table(ROWS)).toBuffer();
const files = {
  "small.csv": Papa.unparse(table(20)),
  "large.csv": Papa.unparse(table(ROWS)),
  "large.xlsx": workbook,
  "ten-times.csv": Papa.unparse(table(ROWS * 10)),
  "bomb.xlsx": zipSync({ ...unzipSync(workbook), "xl/worksheets/sheet1.xml": new Uint8Array(500 << 20).fill(32) }),
};
const empty = await startHomebox();
for (const [source, content] of Object.entries(files)) {
  await writeFile(join(folder, source), content);
  await serving(empty, (mcp) => timed(source, mcp, { source }));
}

const full = await startHomebox({ total: Math.round(ROWS * 0.8), standIn: true });
await serving(full, async ({ text }) => {
  for (const format of ["csv", "xlsx"]) {
    const path = /\/.*\.(csv|xlsx)/.exec(await text("reporting_export", { format, where: "is:any" }))?.[0];
    await writeFile(join(folder, `export.${format}`), readFileSync(path ?? ""));
  }
});
for (const source of ["export.csv", "export.xlsx"]) await serving(empty, (mcp) => timed(source, mcp, { source }));
await serving(full, (mcp) => timed("export.csv, back where it came from", mcp, { source: "export.csv" }));

await serving(empty, async (mcp) => {
  const preview = await mcp.text("items_import", { csv: Papa.unparse(table(WRITTEN)) });
  const started = performance.now();
  await timed(`Writing ${WRITTEN} rows`, mcp, { confirm: /confirm="(\w+)"/.exec(preview)?.[1] });
  console.log(`${Math.round((WRITTEN * 1000) / (performance.now() - started))} rows a second`);
});
await Promise.all([empty.close(), full.close(), rm(folder, { recursive: true })]);
