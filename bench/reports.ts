// Totals, charts, the audit, labels and exports, through the built server with a warm mirror.
// Usage: tsx bench/reports.ts [items, default 2000] [photos, default 500]. TEST_HOMEBOX_URL names a real Homebox.

import { execFile } from "node:child_process";
import { stat } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import sharp from "sharp";
import { connect } from "../tests/support/client.ts";
import { startHomebox, upload } from "../tests/support/homebox.ts";
import { untilAnswered } from "./measure.ts";
import { MAX_INSURER_PDF_MB, TARGET_ITEMS, TARGET_PHOTOS, verdict } from "./targets.ts";

const ITEMS = Number(process.argv[2] ?? TARGET_ITEMS);
const PHOTOS = Number(process.argv[3] ?? TARGET_PHOTOS);

const homebox = await startHomebox({ total: ITEMS });
const { items } = await homebox.api("GET", "/entities");
const owned: { id: string; assetId: string }[] = items.filter((item: { soldDate: string }) => !item.soldDate);
const noise = { type: "gaussian", mean: 128, sigma: 40 } as const;
const grain = await sharp({ create: { width: 250, height: 188, channels: 3, background: "grey", noise } })
  .png()
  .toBuffer();
const photo = await sharp(grain).resize(2000).jpeg().toBuffer();
for (const { id } of owned.slice(0, PHOTOS)) {
  await homebox.api(
    "POST",
    `/entities/${id}/attachments`,
    upload("photo.jpg", photo, { type: "photo", primary: "true" }),
  );
}
// A real Homebox makes its thumbnails in the background, and under load leaves some out.
let thumbnails = 0;
for (let before = -1; homebox.real && thumbnails > before; ) {
  await sleep(5000);
  const withPhoto: { thumbnailId?: string }[] = (await homebox.api("GET", "/entities?onlyWithPhoto=true")).items;
  before = thumbnails;
  thumbnails = withPhoto.filter((item) => item.thumbnailId).length;
}

const server = await connect(
  { ...homebox.env, HOMEBOX_WEB_URL: "https://homebox.example.com" },
  { transport: "stdio" },
);
await untilAnswered(() => server.text("reporting_spend_summary", { groupBy: "year" }));

async function memoryMb(): Promise<number> {
  return Number((await promisify(execFile)("ps", ["-o", "rss=", "-p", String(server.pid)])).stdout) / 1024;
}

/** Prints the times, and returns the peak memory in MB. */
async function measure(what: string, tool: string, args: Record<string, unknown>, runs: number): Promise<number> {
  let peak = 0;
  const sample = async (): Promise<void> => {
    peak = Math.max(await memoryMb(), peak);
  };
  const sampler = setInterval(sample, 200);
  const times: number[] = [];
  let reply = "";
  while (times.length < runs) {
    const started = performance.now();
    reply = await server.text(tool, args);
    times.push(performance.now() - started);
  }
  clearInterval(sampler);
  await sample();
  const path = /Saved to (.*\.\w+)/.exec(reply)?.[1];
  const size = path ? `, file ${Math.round((await stat(path)).size / 1024)} kB` : "";
  const [first, median] = [times[0], times.sort((a, b) => a - b)[runs >> 1]].map((time = 0) => time.toFixed(1));
  console.log(`${what}: first ${first} ms, median ${median} ms, peak ${Math.round(peak)} MB${size}`);
  return peak;
}

console.log(
  `${ITEMS} items, ${PHOTOS} photos of ${Math.round(photo.length / 1024)} kB, ${Math.round(await memoryMb())} MB at rest`,
);
await measure("Spend at one vendor in one year", "reporting_spend_summary", { where: "vendor:REI bought:2023" }, 21);
for (const groupBy of ["vendor", "room", "place", "tag", "month"]) {
  await measure(`Spend by ${groupBy}`, "reporting_spend_summary", { groupBy }, 21);
}
await measure("Four breakdowns", "reporting_spend_summary", {}, 21);
await measure("Spend by room, with its chart", "reporting_spend_summary", { groupBy: "room", charts: true }, 7);
await measure("Four breakdowns and three charts", "reporting_spend_summary", { charts: true }, 7);
await measure("Agenda", "reporting_agenda", { days: 90 }, 11);
const pdfMb = await measure("Insurer's PDF", "reporting_export", { format: "pdf" }, 3);
if (ITEMS === TARGET_ITEMS && PHOTOS === TARGET_PHOTOS) {
  console.log(`  ${verdict(`${MAX_INSURER_PDF_MB} MB`, pdfMb <= MAX_INSURER_PDF_MB)}`);
}
const itemIds = owned.slice(0, 500).map(({ id }) => id);
await measure(`${itemIds.length} labels`, "labels_generate_qr_sheet", { itemIds, sheet: "5160" }, 3);
await measure("A label for every item", "labels_generate_qr_sheet", { sheet: "5160" }, 1);
for (const format of ["csv", "xlsx", "ics"]) await measure(format.toUpperCase(), "reporting_export", { format }, 3);
await measure("Duplicates", "reporting_audit", { only: "duplicates" }, 11);
// Last, since it has records read again in the background.
await measure("Audit", "reporting_audit", {}, 11);
await server.close();
await homebox.close();
