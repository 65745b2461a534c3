import { readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { TextCache } from "../../src/attachments/text-cache.ts";
import { readText } from "../../src/media/documents.ts";
import { findPages, passageOf, wantedBy } from "../../src/media/passages.ts";
import { indexOf, pagesWith } from "../../src/media/word-index.ts";
import { connect } from "../support/client.ts";
import { pdf, solid } from "./samples.ts";
import { type Setup, setUp, temporaryFolder } from "./setup.ts";

describe("items_search find", () => {
  let server: Setup;
  let dataDir: string;
  const find = (text: string, more = {}) => server.text("items_search", { find: text, ...more });
  const cached = async () =>
    (await readdir(dataDir, { recursive: true }))
      .filter((name) => name.endsWith(".pages"))
      .map((name) => join(dataDir, name));

  beforeAll(async () => {
    dataDir = await temporaryFolder();
    server = await setUp({ transport: "memory", env: { HOMEBOX_MCP_DATA_DIR: dataDir } });
    const pages = [
      "Faults: see the drain table for the pump",
      "Care",
      "E:24 The drain pump is blocked. Clean it.",
      "E240",
    ];
    await server.item("Dishwasher", [["manual.pdf", await pdf(pages), "manual"]]);
    await server.item("Kettle", [
      ["till.txt", "Order 4 of 11\nPump kettle 49,99\n[page 9]", "receipt"],
      ["till.png", await solid("white"), "receipt"],
      ["scan.pdf", await pdf([await solid("red")]), "receipt"],
      ["locked.pdf", await pdf(["E24"], { userPassword: "secret" })],
    ]);
    const form = await readFile(new URL("../fixtures/documents/warranty-form.pdf", import.meta.url));
    await server.item("Drill", [["card.pdf", form, "warranty"]]);
  });
  afterAll(async () => {
    await server.close();
    await rm(dataDir, { recursive: true });
  });

  test.each(["E24", "e-24", "E 24"])("%s gives the item, file, page and passage", async (code) => {
    const text = await find(code);
    expect(text).toContain("is in 1 of 3 files.");
    expect(text).toMatch(/Dishwasher .*"manual.pdf" \| page 3\n> E:24 The drain pump is blocked. Clean it.$/);
  });

  test("it says what it could not search", async () => {
    const text = await find("zebra");
    expect(text).toContain('No match for "zebra" in 3 files.');
    expect(text).toContain(
      '2 files with no text to search, being scans: "scan.pdf" of "Kettle", "till.png" of "Kettle".',
    );
    expect(text).toContain('1 file unreadable: "locked.pdf" of "Kettle" (The PDF is locked with a password.)');
  });

  test("a form's value and an amount are found, and an amount's parts apart are not", async () => {
    expect(await find("ZX99120")).toMatch(/Drill .*"card.pdf" \| page 1/);
    expect(await find("49.99")).toContain("> Order 4 of 11 Pump kettle 49,99 [page 9]");
    expect(await find("4.11")).toContain("No match");
  });

  test("the page with the phrase comes first", async () => {
    expect(await find("drain pump")).toContain("page 3, also 1");
  });

  test("a word too many gives guesses, and a code that is nowhere gives none", async () => {
    expect(await find("error E24")).toMatch(/No file has "error". Guesses, with "e24":\n.*page 3/);
    expect(await find("pump E99")).not.toContain("Dishwasher");
  });

  test("q and where narrow it, and limit and page go through it", async () => {
    expect(await find("pump", { q: "kettle" })).not.toContain("Dishwasher");
    expect(await find("pump", { where: "name:Dishwasher" })).toContain("is in 1 of 1 file.");
    expect(await find("pump", { q: "zeppelin" })).toContain("No thing matches");
    expect(await find("pump", { limit: 1 })).toMatch(/Showing 1-1; page=2 for more[\s\S]*Dishwasher/);
    expect(await find("pump", { limit: 1, page: 2 })).toContain('"till.txt" | page 1');
  });

  test("q that matches nothing points to find", async () => {
    expect(await server.text("items_search", { q: "E24" })).toContain('find="E24" searches inside manuals');
  });

  test("a new process answers from the cache, and reads a file again if its text is lost", async () => {
    await find("E24");
    const marked = (
      await Promise.all((await cached()).map(async (path) => ({ path, text: await readFile(path, "utf8") })))
    ).find(({ text }) => text.includes("blocked"));
    await writeFile(marked.path, marked.text.replace("blocked", "cached"));
    const next = await connect({ ...server.homebox.env, HOMEBOX_MCP_DATA_DIR: dataDir });
    expect(await next.text("items_search", { find: "E24" })).toContain("pump is cached");
    await writeFile(marked.path, "{");
    expect(await next.text("items_search", { find: "E24" })).toContain("pump is blocked");
    await next.close();
  });

  test("a file added in Homebox is found, and once deleted there it leaves the cache", async () => {
    await find("E24");
    const before = await cached();
    const id = await server.item("Boiler", [["note.txt", "Bleed valve F75"]]);
    await expect.poll(() => find("F75")).toContain("Boiler");
    const [file] = await server.filesOf(id);
    await server.homebox.api("DELETE", `/entities/${id}/attachments/${file.id}`);
    await expect.poll(() => find("F75"), { timeout: 10_000 }).toContain("No match");
    expect(await cached()).toEqual(before);
  });
});

test("a full cache drops what a search does not need, and never passes its limit", async () => {
  const folder = await temporaryFolder();
  const cache = await TextCache.open(folder, 2500);
  const document = readText(Buffer.from("word ".repeat(200)));
  const needed = new Set(["a", "b", "c"]);
  for (const key of ["a", "b"]) expect(await cache.add(key, document, needed)).toBeDefined();
  expect(await cache.add("c", document, needed)).toBeUndefined();
  const reopened = await TextCache.open(folder, 2500);
  expect(await reopened.add("c", document, new Set(["b", "c"]))).toBeDefined();
  expect((await readdir(folder)).sort()).toEqual(["b.pages", "b.summary", "c.pages", "c.summary"]);
  await rm(folder, { recursive: true });
});

const pieces = [
  "E",
  "e",
  "24",
  "4",
  "1",
  " ",
  " ",
  "-",
  "-\n",
  ".",
  ",",
  ":",
  "/",
  "\t",
  "_",
  "pump",
  "Größe",
  "水筒",
  "😀",
];
const textOf = (maxLength: number) =>
  fc.array(fc.constantFrom(...pieces), { maxLength }).map((parts) => parts.join(""));

test("the index finds just the pages that reading them finds", () => {
  fc.assert(
    fc.property(fc.array(textOf(30), { maxLength: 5 }), textOf(4), (pages, query) => {
      const indexed = wantedBy(query).flatMap((word) => [...pagesWith(indexOf(pages), word)]);
      expect(new Set(indexed)).toEqual(new Set(findPages(pages, query).map(({ page }) => page)));
    }),
    { seed: 7, numRuns: 2000 },
  );
});

test("a passage is one short line that holds the match, whatever comes before it", () => {
  fc.assert(
    fc.property(textOf(40), fc.nat(60), (filler, times) => {
      const passage = passageOf(`${filler.repeat(times)} Descale ${filler.repeat(times)}`, wantedBy("descaling"));
      expect(passage).toMatch(/^.{0,70}Descale.{0,330}$/);
      expect(Buffer.from(passage).toString()).toBe(passage);
    }),
    { seed: 7 },
  );
});
