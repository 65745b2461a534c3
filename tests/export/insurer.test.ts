import sharp from "sharp";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { connect } from "../support/client.ts";
import { sampleHousehold, startHomebox, upload } from "../support/homebox.ts";
import { startProxy } from "../support/proxy.ts";
import { type Home, inkIn, type Page, renderPdf, savedBy, startHome } from "../support/reports.ts";

const amountOf = (printed: string) => Number(printed.replaceAll(",", ""));

describe("the report of the sample household", () => {
  let home: Home;
  let pages: Page[];
  let text: string;
  beforeAll(async () => {
    home = await startHome({ household: true });
    pages = await renderPdf((await home.file("reporting_export", { format: "pdf" })).bytes, 2);
    text = pages.map((page) => page.text).join("\n");
  });
  afterAll(() => home.close());

  test("opens with the totals, and its subtotals add up to them", () => {
    expect(pages[0].text).toMatch(/42,350\.13\s+Total worth, USD\s+13,551\.96\s+Marked insured, USD\s+232\s/);
    expect(text).toContain("Subtotal, Garage (56 items, 36 with no price) 7,512.11");
    const subtotals = [...text.matchAll(/^Subtotal, .* ([\d,.]+)$/gm)].map(([, amount]) => amountOf(amount));
    expect(subtotals.reduce((sum, amount) => sum + amount)).toBeCloseTo(42350.13, 2);
    expect(pages.at(-1)?.text).toContain("Total worth 42,350.13 USD");
  });

  test("has every owned item with its serial and purchase, and nothing that is gone or private", () => {
    const printed = text.replace(/\s/g, "");
    for (const { name, serialNumber, purchaseDate, purchaseFrom, archived, soldDate, notes } of sampleHousehold.items) {
      const facts = [name, serialNumber, purchaseDate, purchaseFrom].flatMap((fact) => fact?.replace(/\s/g, "") ?? []);
      if (archived || soldDate) expect(printed).not.toContain(facts[0]);
      else for (const fact of facts) expect(printed.includes(fact), fact).toBe(true);
      if (notes && notes.length > 20) expect(printed.includes(notes.replace(/\s/g, "")), notes).toBe(false);
    }
  });

  test("numbers its pages, heads each with its room, and keeps within the margins", () => {
    for (const [at, page] of pages.entries()) {
      expect(page.text).toContain(`Page ${at + 1} of ${pages.length}`);
      if (at > 0) expect(page.text).toMatch(/^.+\nItem Maker, model and serial/);
      expect(Math.min(...Object.values(inkIn(page, [0, 0, ...page.sizeMm])))).toBeGreaterThan(10);
    }
  });

  test("a part says that it is one, and totals all that was asked for", async () => {
    const { bytes } = await home.file("reporting_export", {
      where: "is:archived",
      title: "Burglary",
      details: ["Policy 77"],
    });
    const part = (await renderPdf(bytes, 1)).map((page) => page.text).join("\n");
    const archived = sampleHousehold.items.filter((item) => item.archived);
    const total = archived.reduce((sum, { purchasePrice = 0, quantity = 1 }) => sum + purchasePrice * quantity, 0);
    expect(part).toMatch(/^Burglary\n.*\nPolicy 77/);
    expect(part).toContain("This is a part of the inventory, which has 232 items in all.");
    expect(part).not.toContain("is:archived");
    expect(total).toBeGreaterThan(0);
    expect(amountOf(/Total worth ([\d,.]+) USD/.exec(part)[1])).toBeCloseTo(total, 2);
  });
});

test("photos come from thumbnails or else originals, and one that cannot be read is reported", async () => {
  const items = ["Thumbnail", "Original", "Broken", "None"].map((name) => ({ ref: name, name }));
  const homebox = await startHomebox({ household: { currency: "EUR", items }, standIn: true });
  const photo = await sharp({ create: { width: 900, height: 600, channels: 3, background: "black" } })
    .jpeg()
    .toBuffer();
  for (const name of ["Thumbnail", "Original", "Broken"]) {
    await homebox.api(
      "POST",
      `/entities/${homebox.refs[name]}/attachments`,
      upload("a.jpg", photo, { type: "photo", primary: "true" }),
    );
  }
  const list = async () => (await homebox.api("GET", "/entities?onlyWithPhoto=true")).items;
  await expect.poll(async () => (await list()).every((row) => row.thumbnailId)).toBe(true);
  const rows = Object.fromEntries((await list()).map((row) => [row.name, row]));
  const proxy = await startProxy(homebox.url);
  proxy.setRule(({ path }) => {
    if (path.includes(`${rows.Broken.id}/attachments`)) return { status: 200, body: photo.subarray(0, 300) };
    return path.endsWith(rows.Original.thumbnailId) && { status: 404 };
  });
  const server = await connect({ ...homebox.env, HOMEBOX_URL: proxy.url });
  const { reply, bytes } = await savedBy(server, "reporting_export", {});
  await Promise.all([server, proxy, homebox].map(({ close }) => close()));
  const pages = await renderPdf(bytes, 1);
  expect(reply).toContain("2 photos. 1 photo could not be read");
  expect(pages.map(({ images }) => images)).toEqual([0, 2]);
  expect(pages[0].sizeMm.map(Math.round)).toEqual([210, 297]);
  expect(proxy.requests.filter(({ path }) => path.endsWith(rows.Thumbnail.imageId))).toEqual([]);
});

test("no file is written while records are unread", async () => {
  const homebox = await startHomebox({ household: { items: [{ ref: "a", name: "Camera", serialNumber: "S1" }] } });
  const proxy = await startProxy(homebox.url);
  proxy.setRule(({ path }) => path.endsWith(homebox.refs.a) && { status: 500 });
  const server = await connect({ ...homebox.env, HOMEBOX_URL: proxy.url });
  const { text, isError } = await server.call("reporting_export", { format: "csv" });
  await Promise.all([server, proxy, homebox].map(({ close }) => close()));
  expect(isError).toBe(true);
  expect(text).toMatch(/records are not read yet/);
});
