import { mkdir, readdir, readFile, rm, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { PRODUCTS } from "../../src/demo/routes/products.ts";
import { heic, look, pdf, phonePhoto, shelf, solid } from "./samples.ts";
import { picturesIn, type Setup, setUp, temporaryFolder } from "./setup.ts";

let server: Setup;
beforeAll(async () => {
  // A real Homebox would ask outside services about products.
  server = await setUp({ standIn: true });
});
afterAll(() => server.close());

test("the inbox is listed newest first, without hidden files, and with what is attached already", async () => {
  expect(await server.text("inbox_list")).toMatch(/^0 entries.*\nitems_attach with no arguments/);
  await mkdir(join(server.inbox, "attic"));
  for (const name of ["old.png", "new.png", ".DS_Store", "attic/box.png"]) await server.put(name, await solid("red"));
  await utimes(join(server.inbox, "attic"), 1e9, 1e9);
  await utimes(join(server.inbox, "old.png"), 1.5e9, 1.5e9);
  await server.text("items_attach", { ids: [await server.item("Lamp")], source: "old.png" });
  expect((await server.text("inbox_list")).split("\n").slice(1, -1)).toEqual([
    expect.stringMatching(/^new.png \| \d+ bytes \| [\d-]+$/),
    expect.stringMatching(/^old.png \| \d+ bytes \| 2017-07-1\d \| one of this name is on 000-\d+$/),
    "attic | folder",
  ]);
  expect(await server.text("inbox_list", { folder: "attic" })).toContain(`${join("attic", "box.png")} | `);
  expect((await server.call("inbox_list", { folder: ".." })).text).toContain("outside the allowed folders");
});

test("a root that holds the data folder opens neither the sign-ins' keys nor anyone else's files", async () => {
  const home = await temporaryFolder();
  const wide = await setUp({
    standIn: true,
    env: { HOMEBOX_MCP_FILE_ROOTS: home, HOMEBOX_MCP_DATA_DIR: join(home, "data") },
  });
  onTestFinished(() => wide.close().then(() => rm(home, { recursive: true })));
  for (const folder of ["data/oauth", "data/logins", "data/people/other/inbox", "scans"]) {
    await mkdir(join(home, folder), { recursive: true });
    await writeFile(join(home, folder, "note"), "some words");
    const calls = [wide.call("inbox_show", { sources: [`${folder}/note`] }), wide.call("inbox_list", { folder })];
    for (const { text } of await Promise.all(calls)) {
      expect(text.includes("outside the allowed folders"), `${folder}: ${text}`).toBe(folder !== "scans");
    }
  }
  await wide.item("Lamp");
  const exported = /^Saved to (.+)$/m.exec(await wide.text("reporting_export", { format: "csv" }))?.[1];
  expect(await wide.text("inbox_show", { sources: [exported] })).toContain("[page 1]");
});

test("photos are shown upright, and a receipt as text", async () => {
  await server.put("a.jpg", await phonePhoto());
  await server.put("b.heic", heic);
  await server.put("c.pdf", await pdf(["Total 12.50"]));
  const reply = await server.call("inbox_show", { sources: ["a.jpg", "b.heic", "c.pdf"] });
  const seen = await Promise.all(picturesIn(reply).map(look));
  expect(seen.map(({ quarters }) => quarters)).toEqual(["blue red blue blue", "red blue blue blue"]);
  expect(reply.text).toContain('"c.pdf": 1 page.\n[page 1]\n> Total 12.50');
});

test("codes are read with their places, and told apart as labels, owned things and products", async () => {
  const box = await server.item("Box 4");
  const drill = await server.item("Drill");
  const { assetId } = await server.homebox.api("GET", `/entities/${box}`);
  await server.item("Spare batteries", [], { description: `EAN ${PRODUCTS[1].barcode}` });
  const photo = await shelf([
    { format: "QRCode", text: `https://homebox.example/a/${assetId}`, x: 20, y: 15 },
    { format: "QRCode", text: `${server.homebox.url}/item/${drill}`, x: 50, y: 25 },
    { format: "QRCode", text: "https://homebox.example/a/999-999", x: 80, y: 35 },
    { format: "EAN13", text: PRODUCTS[0].barcode, x: 25, y: 60 },
    { format: "EAN13", text: PRODUCTS[1].barcode, x: 75, y: 80 },
  ]);
  await server.put("shelf.jpg", photo);
  const text = await server.text("inbox_read_codes", { source: "shelf.jpg" });
  expect(text).toMatch(/^5 codes/);
  expect(text).toContain(`QRCode at 20,15: https://homebox.example/a/${assetId}\n- label of ${assetId} Box 4`);
  expect(text).toMatch(/at 50,25: \S+\n- label of \S+ Drill/);
  expect(text).toContain("999-999\n- a Homebox label, but of nothing in this collection");
  expect(text).toMatch(/2000000000022\n- this code is in the record of \S+ Spare batteries/);
  expect(text).not.toContain(PRODUCTS[0].name);

  const part = await server.text("inbox_read_codes", { source: "shelf.jpg", crop: [0, 45, 50, 100], lookUp: true });
  expect(part).toMatch(/^1 code.*\nEAN13 at 2[4-6],(5[7-9]|6[0-2]): 2000000000015\n- product: Cordless drill 18 V/);
  await server.put("wall.png", await solid("white"));
  expect(await server.text("inbox_read_codes", { source: "wall.png" })).toContain("No barcode or QR code");
});

test("one photo gives each item its own picture, cut from the upright photo, and stays in the inbox", async () => {
  const ids = [await server.item("Red jar"), await server.item("Blue jar")];
  await server.put("jars.jpg", await phonePhoto());
  const crops = [
    { id: "Red jar", crop: [50, 0, 100, 50] },
    { id: "Blue jar", crop: [0, 50, 100, 100] },
  ];
  await server.text("inbox_attach_crops", { source: "jars.jpg", crops });
  expect(await server.text("inbox_attach_crops", { source: "jars.jpg", crops })).toContain("Nothing was changed");
  const files = (await Promise.all(ids.map(server.filesOf))).flat();
  expect(files).toMatchObject(ids.map(() => ({ title: "jars-crop.jpg", type: "photo", primary: true })));
  expect(await Promise.all(files.map(({ bytes }) => look(bytes)))).toMatchObject([
    { width: 100, height: 200, hasMetadata: false, quarters: "red red red red" },
    { width: 200, height: 200, hasMetadata: false, quarters: "blue blue blue blue" },
  ]);
  expect(await readdir(server.inbox)).toContain("jars.jpg");
});

test.each([[[0, 0, 0.5, 0.5]], [[100, 200, 600, 700]], [[60, 10, 20, 30]], [[10, 10, 20]]])(
  "the crop %j is refused",
  async (crop) => {
    const reply = await server.call("inbox_attach_crops", { source: "jars.jpg", crops: [{ id: "Red jar", crop }] });
    expect(reply).toMatchObject({ isError: true, text: expect.stringContaining("in percent") });
  },
);

/** Sends a photo through a new upload link, and gives the path that it got. */
async function sendToInbox(name: string, bytes: Uint8Array) {
  const [url] = /http:\S+/.exec(await server.text("items_attach"));
  const body = new FormData();
  body.set("file", new Blob([bytes]), name);
  const reply = await (await fetch(url, { method: "POST", body })).text();
  return join(server.inbox, /In the inbox as (\S+)/.exec(reply)[1]);
}

test("a photo that is sent again replaces a cut-off copy, but not one that was edited since", async () => {
  const photo = await solid("red");
  const edited = await solid("blue");
  const path = await sendToInbox("image.png", photo);
  const whole = await readFile(path);
  for (const length of [0, 40, whole.length]) {
    await writeFile(path, whole.subarray(0, length));
    expect(await sendToInbox("image.png", photo)).toBe(path);
    expect(await readFile(path)).toEqual(whole);
  }
  await writeFile(path, edited);
  expect(await readFile(await sendToInbox("image.png", photo))).toEqual(whole);
  expect(await readFile(path)).toEqual(edited);
});
