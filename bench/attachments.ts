// Photos, manuals, barcodes and refusals, each in a fresh server, with its peak memory (Linux only).
// Usage: tsx bench/attachments.ts [a HEIC photo]. With TEST_HOMEBOX_URL it registers an account on that Homebox.
import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { noise, pdf, pdfBomb, pixelBomb, shelf, solid } from "../tests/attachments/samples.ts";
import { type Setup, setUp } from "../tests/attachments/setup.ts";

const RUNS = 5;
const BULK_ITEMS = 200;
const INBOX_FILES = 5000;
/** A real Homebox draws thumbnails after an upload, on the same processors. */
const SETTLE_MS = process.env.TEST_HOMEBOX_URL ? 8000 : 200;

type Call = [tool: string, args: Record<string, unknown>];

/** Times the calls once each, and then once more, when the cache can answer. */
async function measure(what: string, prepare: (server: Setup) => Promise<Call[]>): Promise<void> {
  const server = await setUp();
  const calls = await prepare(server);
  await sleep(SETTLE_MS);
  const times: number[] = [];
  let failure = "";
  const cpuBefore = await cpuMs(server.pid);
  for (const call of [...calls, ...calls]) {
    const started = performance.now();
    const { isError, text } = await server.call(...call);
    times.push(Math.round(performance.now() - started));
    if (isError) failure = ` (${text.slice(0, 100)})`;
  }
  const cpu = (await cpuMs(server.pid)) - cpuBefore;
  const status = await readFile(`/proc/${server.pid}/status`, "utf8").catch(() => "");
  const peak = Math.round(Number(/VmHWM:\s+(\d+)/.exec(status)?.[1]) / 1024);
  const next = calls.length > 1 ? `, next ${median(times.slice(1, calls.length))} ms` : "";
  console.log(
    `${what}: first ${times[0]} ms${next}, again ${median(times.slice(calls.length))} ms, processor ${cpu} ms in all, peak ${peak} MB${failure}`,
  );
  await server.close();
}

async function cpuMs(pid: number): Promise<number> {
  const fields = (await readFile(`/proc/${pid}/stat`, "utf8").catch(() => "")).split(" ");
  return 10 * (Number(fields[13]) + Number(fields[14]));
}

function median(times: number[]): number | undefined {
  return times.toSorted((a, b) => a - b)[times.length >> 1];
}

/** An item for each run, so that no call finds another's result in the cache. */
function stored(name: string, bytes: Buffer, tool: string, args = {}, runs = RUNS) {
  return async (server: Setup): Promise<Call[]> => {
    const calls: Call[] = [];
    while (calls.length < runs) calls.push([tool, { id: await server.item("Thing", [[name, bytes]]), ...args }]);
    return calls;
  };
}

function inInbox(name: string, bytes: Buffer, tool: string, items = 0) {
  return async (server: Setup): Promise<Call[]> => {
    await server.put(name, bytes);
    const ids = [await server.item("First")];
    while (ids.length < items) ids.push(await server.item(`Thing ${ids.length}`));
    return [[tool, { source: name, ...(items > 0 && { ids }) }]];
  };
}

function photo(width: number, quality: number): Promise<Buffer> {
  const grain = noise(width / 4, (width * 3) / 16).resize(width);
  return grain.withMetadata({ orientation: 6 }).jpeg({ quality }).toBuffer();
}

function manual(pages: number): Promise<Buffer> {
  return pdf(
    Array.from({ length: pages }, (_, at) => `${at % 20 ? "Care" : "Descaling"} ${"Wipe the tray. ".repeat(200)}`),
  );
}

const usual = await photo(4000, 75);
const largest = await photo(11_520, 8);
const find = { find: "descale" };
await measure(`12 MP JPEG of ${usual.length} bytes`, stored("a.jpg", usual, "items_photo_get"));
await measure("100 MP JPEG", stored("a.jpg", largest, "items_photo_get", {}, 2));
if (process.argv[2]) await measure("HEIC", stored("a.heic", await readFile(process.argv[2]), "items_photo_get", {}, 2));
await measure("Search a 100-page PDF", stored("a.pdf", await manual(100), "items_get", find));
await measure("Search a 1,000-page PDF", stored("a.pdf", await manual(1000), "items_get", find, 2));
await measure("PDF that unpacks to 2 GB", stored("a.pdf", await pdfBomb(2000), "items_get", find, 1));
await measure("Pixel bomb", inInbox("a.png", await pixelBomb(60_000, 60_000), "items_attach", 1));
await measure("51 MB file", inInbox("a.pdf", Buffer.alloc(51 << 20), "items_attach", 1));
await measure("Attach a 12 MP JPEG", inInbox("a.jpg", usual, "items_attach", 1));
await measure("Shrink and attach a 100 MP JPEG", inInbox("a.jpg", await photo(11_520, 50), "items_attach", 1));
await measure(`Attach to ${BULK_ITEMS} items`, inInbox("a.png", await solid("red"), "items_attach", BULK_ITEMS));
const codes = await shelf([{ format: "EAN13", text: "2000000000015", x: 30, y: 40 }], 4000);
await measure("Barcodes in 12 MP", inInbox("a.jpg", codes, "inbox_read_codes"));
await measure(`List ${INBOX_FILES} files`, async (server) => {
  for (let at = 0; at < INBOX_FILES; at++) await server.put(`${at}.jpg`, "");
  return [["inbox_list", {}]];
});
