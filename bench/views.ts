// The gallery and the file picker, in Chromium, with every item photographed. Needs `chromium` on the PATH.
// With TEST_HOMEBOX_DB, one photo's row is copied to every item, since Homebox would take minutes to draw the thumbnails.
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { noise } from "../tests/attachments/samples.ts";
import { launchBrowser } from "../tests/support/browser.ts";
import { connect } from "../tests/support/client.ts";
import { upload } from "../tests/support/homebox.ts";
import { openView, type ViewOptions } from "../tests/views/host.ts";
import { type Bench, homeboxes } from "./homeboxes.ts";
import { median, medianOf, memoryMb, ms, timed } from "./measure.ts";
import { verdict } from "./targets.ts";

const FIRST_CARDS = 12;
const MAX_FIRST_CARDS_MS = 500;
const MAX_REPLY_CHARACTERS = 100_000;
/** As the gallery asks. */
const PICTURES_AT_ONCE = 6;
const RUNS = 5;
/** Wide enough for the first cards to be in view together. */
const WIDTH = 900;

async function photographAll({ api }: Bench): Promise<void> {
  const photo = await noise(64, 48).resize(1600).jpeg().toBuffer();
  const { items } = await api("GET", "/entities?includeArchived=true");
  const ids: string[] = items.map(({ id }) => id);
  const database = process.env.TEST_HOMEBOX_DB;
  for (const id of database ? ids.slice(0, 1) : ids)
    await api("POST", `/entities/${id}/attachments`, upload("a.jpg", photo));
  while (!(await api("GET", `/entities/${ids[0]}`)).attachments[0].thumbnail) await sleep(100);
  if (!database) return;
  const copies = ids.slice(1).map(
    (id) => `INSERT INTO attachments SELECT '${crypto.randomUUID()}', created_at, updated_at, type, "primary", path,
      title, mime_type, '${id}', attachment_thumbnail FROM attachments WHERE entity_attachments = '${ids[0]}';`,
  );
  execFileSync("sqlite3", ["-bail", "-cmd", ".timeout 10000", database], {
    input: `BEGIN; ${copies.join("\n")} COMMIT;`,
  });
}

process.env.SIZES ??= "2000";
const browser = await launchBrowser();
for await (const homebox of homeboxes()) {
  await photographAll(homebox);
  const { client, call, json, pid, dataDir, close } = await connect(
    { ...homebox.env, READONLY: "N" },
    { transport: "stdio" },
  );
  const { content } = await call("items_photo_get");
  console.log(
    `${homebox.size} items. The model's call: ${ms(await medianOf(RUNS, () => timed(() => call("items_photo_get"))))}`,
  );

  const dataMs = await medianOf(RUNS, () =>
    timed(async () => {
      const { cards } = await json("view_cards", { gallery: true });
      await Promise.all(cards.slice(0, FIRST_CARDS).map(({ id }) => call("view_picture", { id })));
    }),
  );
  const startMs: number[] = [];
  const shownMs = await medianOf(RUNS, async () => {
    let firstCallAt: number | undefined;
    const intercept: ViewOptions["intercept"] = (_call, send) => {
      firstCallAt ??= performance.now();
      return send();
    };
    const { page, shownAt } = await openView(browser, client, "items_photo_get", {}, { width: WIDTH, intercept });
    // A locator would first load Playwright's own large script into the frame that is being timed.
    while (firstCallAt === undefined) await sleep(5);
    await page.frames()[1]?.evaluate(async (count) => {
      while (document.querySelectorAll("img").length < count) await new Promise(requestAnimationFrame);
    }, FIRST_CARDS);
    const time = performance.now() - shownAt;
    startMs.push(firstCallAt - shownAt);
    await page.close();
    return time;
  });
  console.log(
    `First ${FIRST_CARDS} cards with pictures: the calls alone ${ms(dataMs)}, starting the frame ${ms(median(startMs))}`,
  );
  console.log(`  from an empty frame ${ms(shownMs)} ${verdict(ms(MAX_FIRST_CARDS_MS), shownMs <= MAX_FIRST_CARDS_MS)}`);

  // The calls that scrolling to the end makes.
  const fewAtATime = pLimit(PICTURES_AT_ONCE);
  const memory = [memoryMb(pid)];
  let largest = JSON.stringify(content).length;
  for (let offset: number | undefined = 0; offset !== undefined; ) {
    const { cards, next } = await json("view_cards", { gallery: true, offset });
    const pictures = await fewAtATime.map(cards, ({ id }) => call("view_picture", { id }));
    if (pictures.some(({ isError }) => isError)) throw new Error("A picture failed.");
    largest = Math.max(largest, ...[cards, ...pictures].map((reply) => JSON.stringify(reply).length));
    if (next === undefined || next % 480 === 0) memory.push(memoryMb(pid));
    offset = next;
  }
  console.log(`Server memory from the first card to the last: ${memory.join(", ")} MB`);
  console.log(
    `Largest reply: ${largest} characters ${verdict(`${MAX_REPLY_CHARACTERS}`, largest <= MAX_REPLY_CHARACTERS)}`,
  );

  const { page, view } = await openView(browser, client, "items_attach", {});
  // From disk, since Playwright is very slow to hand a page so large a buffer.
  const file = join(dataDir, "scan.bin");
  await writeFile(file, randomBytes(20 << 20));
  await view.locator("input[multiple]").setInputFiles(file);
  console.log(
    `20 MB to the inbox: ${ms(await timed(() => view.getByText("1 file arrived.").waitFor({ timeout: 120_000 })))}`,
  );
  await page.close();
  await close();
}
await browser.close();
