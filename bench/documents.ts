// `items_search find` over many different documents: the first pass, later searches, and the first after a restart.
// DOCUMENTS sets how many. One in five is a manual of 50 pages, and the rest are receipts.
import { rm } from "node:fs/promises";
import { pdf } from "../tests/attachments/samples.ts";
import { setUp, temporaryFolder } from "../tests/attachments/setup.ts";
import { connect } from "../tests/support/client.ts";
import { medianOf, memoryMb, ms, timed } from "./measure.ts";
import { verdict } from "./targets.ts";

const DOCUMENTS = Number(process.env.DOCUMENTS ?? 500);
const FILES_PER_ITEM = 2;
const MAX_SEARCH_MS = 100;
/** With these, there are too many things to list the files of each for every question. */
const OTHER_THINGS = 500;
const VOCABULARY = 20_000;

let seed = 1;

/** Made-up words, a few common and most rare, as in a language. */
function words(count: number): string {
  return Array.from({ length: count }, () => {
    seed = (seed * 48_271) % 2_147_483_647;
    const rank = Math.floor(VOCABULARY ** (seed / 2_147_483_647));
    return (rank * 7919).toString(26).replace(/\d/g, (digit) => "qrstuvwxyz".charAt(Number(digit)));
  }).join(" ");
}

function documentAt(at: number): Promise<Buffer> {
  if (at % 5 > 0) return pdf([`Receipt ${at}, total 49.99. ${words(150)}`]);
  return pdf(Array.from({ length: 50 }, (_, page) => `Clean the filter. Fault E${at + page}. ${words(300)}`));
}

const dataDir = await temporaryFolder();
const server = await setUp({ env: { HOMEBOX_MCP_DATA_DIR: dataDir } });
for (let at = 0; at < DOCUMENTS; at += FILES_PER_ITEM) {
  await server.item(`Thing ${at}`, [
    ["a.pdf", await documentAt(at)],
    ["b.pdf", await documentAt(at + 1)],
  ]);
}

async function timeSearches(heading: string): Promise<void> {
  const timeOf = (args: Record<string, unknown>): Promise<number> =>
    medianOf(7, () => timed(() => server.text("items_search", args)));
  console.log(`${heading}. where=has:manual, which opens no document: ${ms(await timeOf({ where: "has:manual" }))}`);
  for (const find of ["E24", "49.99", "cleaning the filter", "zebra crossing"]) {
    const time = await timeOf({ find });
    console.log(`  find=${find}: ${ms(time)} ${verdict(`${MAX_SEARCH_MS} ms`, time <= MAX_SEARCH_MS)}`);
  }
}

let calls = 1;
const firstPass = await timed(async () => {
  while ((await server.text("items_search", { find: "E24" })).includes("Incomplete")) calls++;
});
console.log(
  `First pass over ${DOCUMENTS} documents: ${ms(firstPass)} in ${calls} calls, then ${memoryMb(server.pid)} MB`,
);
await timeSearches("Few enough things that each one's files are listed afresh");
for (let at = 0; at < OTHER_THINGS; at++) await server.homebox.api("POST", "/entities", { name: `Other ${at}` });
await server.item("Last");
await timeSearches("More things than that");

const restarted = await connect({ ...server.homebox.env, HOMEBOX_MCP_DATA_DIR: dataDir }, { transport: "stdio" });
const first = await timed(() => restarted.text("items_search", { find: "E24" }));
console.log(`First search after a restart: ${ms(first)}, then ${memoryMb(restarted.pid)} MB`);
await restarted.close();
await server.close();
await rm(dataDir, { recursive: true });
