// A claim whose every line has a phone's photo and a PDF receipt, through the built server.
// Usage: tsx bench/claim.ts [lines, default 200]. TEST_HOMEBOX_URL names a real Homebox.
import { execFileSync } from "node:child_process";
import { stat } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import PDFDocument from "pdfkit";
import sharp from "sharp";
import { connect } from "../tests/support/client.ts";
import { type Api, startHomebox, upload } from "../tests/support/homebox.ts";
import { memoryMb, ms, timed } from "./measure.ts";
import { verdict } from "./targets.ts";

const TARGET = { lines: 200, seconds: 30, megabytes: 500 };
const MAX_THUMBNAIL_MS = 10_000;
const LINES = Number(process.argv[2] ?? TARGET.lines);

function receipt(line: number): Promise<Buffer> {
  const pdf = new PDFDocument().fontSize(20).text(`Invoice ${line}`).fontSize(10);
  for (let row = 1; row <= 30; row++) pdf.text(`${row}. An article, as the shop describes it, at ${row * line}.00`);
  pdf.end();
  return buffer(pdf);
}

/** Homebox draws them in the background, which would slow the claim. They may also be switched off. */
async function getsThumbnail(api: Api, id: string): Promise<boolean> {
  const deadline = Date.now() + MAX_THUMBNAIL_MS;
  while (Date.now() < deadline) {
    if ((await api("GET", `/entities/${id}`)).attachments[0].thumbnail) return true;
    await sleep(50);
  }
  return false;
}

const noise = { type: "gaussian", mean: 128, sigma: 40 } as const;
const grain = await sharp({ create: { width: 250, height: 188, channels: 3, background: "grey", noise } })
  .png()
  .toBuffer();
const photo = await sharp(grain).resize(4000).jpeg().toBuffer();
const items = Array.from({ length: LINES }, (_, at) => ({
  ref: String(at),
  name: `Thing ${at}`,
  purchasePrice: 100 + at,
  purchaseDate: "2022-05-01",
  fields: { Lost: "fire", "Useful life": "10 years" },
}));
const homebox = await startHomebox({ household: { items } });
const files: string[] = [];
let drawsThumbnails = true;
for (const [at, id] of Object.values(homebox.refs).entries()) {
  // Equal files would be one exhibit, and bytes after a JPEG's end change nothing else.
  const own = Buffer.concat([photo, Buffer.from(id)]);
  const path = `/entities/${id}/attachments`;
  await homebox.api("POST", path, upload("photo.jpg", own, { type: "photo" }));
  if (drawsThumbnails) drawsThumbnails = await getsThumbnail(homebox.api, id);
  const { attachments } = await homebox.api(
    "POST",
    path,
    upload("receipt.pdf", await receipt(at), { type: "receipt" }),
  );
  files.push(...attachments.map((file: { id: string }) => `${path}/${file.id}`));
}

const floor = await timed(async () => {
  const headers = { authorization: `Bearer ${homebox.apiKey}` };
  for (const path of files) await (await fetch(`${homebox.url}/api/v1${path}`, { headers })).arrayBuffer();
});
const server = await connect(homebox.env, { transport: "stdio" });
await server.text("inventory_overview", {});
/** On a busy machine this says more than the clock does. */
const cpuSeconds = (): number => Number(execFileSync("ps", ["-o", "cputimes=", "-p", String(server.pid)]));
const cpuBefore = cpuSeconds();
let peak = 0;
let reports = 0;
let reply = "";
const sampler = setInterval(() => {
  peak = Math.max(peak, memoryMb(server.pid as number));
}, 250);
const time = await timed(async () => {
  const options = { onprogress: () => reports++, resetTimeoutOnProgress: true };
  const result = await server.client.callTool({ name: "reporting_export", arguments: { document: "claim" } }, options);
  reply = (result.content[0] as { text: string }).text;
});
clearInterval(sampler);
const { size } = await stat(/Saved to (.*)/.exec(reply)?.[1] ?? reply);
console.log(reply.split("\n")[0]);
console.log(`Photos of 12 megapixels and ${Math.round(photo.length / 1024)} kB. Fetching all files: ${ms(floor)}`);
console.log(
  `Claim: ${ms(time)}, ${cpuSeconds() - cpuBefore} s of CPU, peak ${peak} MB, file ${Math.round(size / 2 ** 20)} MB, ${reports} progress reports`,
);
if (LINES === TARGET.lines) {
  const isMet = time <= TARGET.seconds * 1000 && peak <= TARGET.megabytes;
  console.log(`  ${verdict(`${TARGET.seconds} s and ${TARGET.megabytes} MB`, isMet)}`);
}
await server.close();
await homebox.close();
