import { inflateSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import {
  type Area,
  codeIn,
  cropOf,
  type Home,
  inkIn,
  NAMES_IN_MANY_SCRIPTS,
  type Page,
  renderPdf,
  startHome,
} from "../support/reports.ts";

const WEB = "https://home.example.com/homebox";
const LONG_NAME = "A name that goes on and on ".repeat(9).trim();
const names = [
  ...NAMES_IN_MANY_SCRIPTS,
  LONG_NAME,
  "W".repeat(60),
  ...Array.from({ length: 48 }, (_, at) => `Part ${at + 1}`),
];
const items = names.map((name, at) => ({
  ref: name,
  name,
  location: at < 16 ? "Hall/Cupboard under the stairs/Top shelf" : "Bin",
}));
const locations = ["Bin", "Hall", "Hall/Cupboard under the stairs", "Hall/Cupboard under the stairs/Top shelf"];

let home: Home;
let ids: string[];
let urls: string[];
beforeAll(async () => {
  home = await startHome({ household: { locations, items } }, { HOMEBOX_WEB_URL: `${WEB}/` });
  const rows = (await home.homebox.api("GET", "/entities")).items;
  ids = names.map((name) => home.homebox.refs[name]);
  urls = ids.map((id) => `${WEB}/a/${rows.find((row) => row.id === id).assetId}`);
});
afterAll(() => home.close());

const print = async (args: object, perMm?: number, from = home) => {
  const { reply, bytes } = await from.file("labels_generate_qr_sheet", args);
  return { reply, bytes, pages: await renderPdf(bytes, perMm) };
};

/** Millimetres, as published: page, label, first corner, pitch, and labels across and down. */
const STOCKS = {
  a4: [210, 297, 38, 42, 6, 12, 40, 44, 5, 6],
  "Avery 5160": [215.9, 279.4, 66.68, 25.4, 4.76, 12.7, 69.85, 25.4, 3, 10],
  "5163": [215.9, 279.4, 101.6, 50.8, 3.97, 12.7, 106.36, 50.8, 2, 5],
  "avery-18294": [215.9, 279.4, 44.45, 16.93, 7.62, 12.7, 52.07, 16.93, 4, 15],
  "Avery J8160": [210, 297, 63.5, 38.1, 7.21, 15.15, 66.04, 38.1, 3, 7],
  L7163: [210, 297, 99.06, 38.1, 4.67, 15.15, 101.6, 38.1, 2, 7],
  L7165: [210, 297, 99.06, 67.73, 4.67, 13.04, 101.6, 67.73, 2, 4],
  "L4737REV-25": [210, 297, 63.5, 29.6, 7.21, 15.3, 66.04, 29.6, 3, 9],
  "Brother 62x29": [62, 29, 62, 29, 0, 0, 0, 0, 1, 1],
  dymo: [89, 28, 89, 28, 0, 0, 0, 0, 1, 1],
  "45x25 3x4 a5 gap 2x5 margin 3x10": [148, 210, 45, 25, 3, 10, 47, 30, 3, 4],
};

function areasOf([, , width, height, left, top, pitchAcross, pitchDown, across, down]: number[]): Area[] {
  return Array.from({ length: across * down }, (_, at) => [
    left + (at % across) * pitchAcross,
    top + Math.floor(at / across) * pitchDown,
    width,
    height,
  ]);
}

const firstLabel = (page: Page) => codeIn(page, areasOf(STOCKS["Avery 5160"])[0]);

test.each(Object.entries(STOCKS))(
  "%s: every code gives its exact URL, and lies within 0.5 mm of its place",
  async (sheet, stock) => {
    const areas = areasOf(stock);
    const count = areas.length + 1;
    const { pages } = await print({ sheet, itemIds: ids.slice(0, count) });
    expect(pages).toHaveLength(2);
    expect(pages[0].sizeMm.map((side, axis) => Math.abs(side - stock[axis]) < 0.1)).toEqual([true, true]);
    for (let at = 0; at < count; at++) {
      const page = pages[Math.floor(at / areas.length)];
      const area = areas[at % areas.length];
      const code = await codeIn(page, area);
      const ink = inkIn(page, area);
      expect(code?.url, names[at]).toBe(urls[at]);
      // A code is centred one way, and keeps a set distance from the label's edge the other way.
      const edge =
        { "Brother 62x29": 3, dymo: 6 }[sheet] ?? Math.min(4, Math.max(1.6, Math.min(area[2], area[3]) * 0.09));
      const offsets = {
        a4: [(code.left + code.right - area[2]) / 2, code.top - edge],
        L7165: [code.left - edge, area[3] - code.bottom - edge],
      }[sheet] ?? [code.left - edge, (code.top + code.bottom - area[3]) / 2];
      expect(Math.max(...offsets.map(Math.abs)), names[at]).toBeLessThan(0.5);
      expect(Math.min(...Object.values(ink)), names[at]).toBeGreaterThan(1.2);
    }
  },
);

test("names print in any script, with the asset ID and the place", async () => {
  const { pages } = await print({ sheet: "4x2in", itemIds: ids.slice(0, 8) }, 3);
  for (const [at, page] of pages.entries()) {
    expect(page.text.replace(/\s/g, "")).toContain(`${names[at].replaceAll(" ", "")}${urls[at].slice(-7)}Hall/`);
  }
});

test("Chinese is drawn as characters, not as blanks or as the same box for each", async () => {
  const words = ["鳳", "梨", "酥"];
  const { pages } = await print({ sheet: "4x2in", urls: words.map((word) => `https://${word}`) }, 4);
  const area: Area = [48, 0, 50, 50];
  expect(pages.map((page) => inkIn(page, area))).not.toContain(undefined);
  expect(new Set(pages.map((page) => cropOf(page, area).grey.join())).size).toBe(words.length);
});

test("skip leaves the used labels blank", async () => {
  const { pages, reply } = await print({ sheet: "5260", where: "in:Bin", skip: 28 });
  const areas = areasOf(STOCKS["Avery 5160"]);
  expect(areas.map((area) => inkIn(pages[0], area) !== undefined)).toEqual(areas.map((_, at) => at >= 28));
  expect((await firstLabel(pages[1]))?.url).toMatch(`${WEB}/a/`);
  expect(reply).toMatch(/48 labels on 3 pages of Avery 5160, after 28 left blank/);
});

test("a box's label lists its contents, and counts what does not fit", async () => {
  const large = await print({ sheet: "L7165", where: "id:Bin", contents: true }, 1);
  expect(large.pages[0].text.replaceAll("\n", " ")).toContain(`Holds: ${names.slice(16).join(", ")}`);
  const [page] = (await print({ sheet: "18294", where: "id:Bin", contents: true })).pages;
  const text = page.text.replaceAll("\n", " ");
  expect(text.match(/Part/g).length + Number(/\+(\d+) more/.exec(text)?.[1])).toBe(48);
  expect((await codeIn(page, areasOf(STOCKS["avery-18294"])[0]))?.url).toMatch(
    new RegExp(`^${WEB}/location/[\\da-f-]{36}$`),
  );
});

test("the baseline's arguments work, and a URL is encoded exactly as given", async () => {
  const url = "https://example.com/a%20b?q=1&r=ü#part";
  const missing = crypto.randomUUID();
  const args = {
    itemIds: [ids[20], missing],
    locationIds: ["Hall"],
    urls: [url],
    cols: 3,
    brandingText: "Please return",
  };
  const { reply, pages } = await print(args);
  expect(reply).toMatch(new RegExp(`^3 labels on 1 page.*\nNot found: "${missing}"`));
  const codes = await Promise.all([0, 1, 2].map((at) => codeIn(pages[0], [6 + at * 66.67, 12, 64.67, 42])));
  expect(codes.map((code) => code?.url)).toEqual([urls[20], expect.stringContaining("/location/"), url]);
  expect(pages[0].text.match(/Please\sreturn/g)).toHaveLength(3);
});

test.each([
  [{}, "Say what to label"],
  [{ where: "name:Nothing" }, "No match"],
  [{ itemIds: [] }, "no labels"],
  [{ sheet: "5161" }, "is not a known stock"],
  [{ sheet: "5160", skip: 30 }, "skip must be under 30"],
  [{ sheet: "5160", cols: 2 }, "cols is for plain A4"],
  [{ sheet: "10x10" }, "too small for a code that scans"],
  [{ urls: ["shelf one"] }, "not an address"],
  [{ urls: [`https://example.com/${"x".repeat(3000)}`] }, "too long for a QR code"],
])("%j is refused", async (args, message) => {
  await expect(home.text("labels_generate_qr_sheet", args)).rejects.toThrow(message);
});

describe("which link a code holds", () => {
  const household = { items: ["Own", "None", "Shared", "Twin"].map((name) => ({ ref: name, name })) };
  const linkOf = async (from: Home, name: string) => {
    const { reply, pages } = await print({ sheet: "5160", where: `name:${name}`, webUrl: from.homebox.url }, 5, from);
    return { reply, text: pages[0].text, url: (await firstLabel(pages[0]))?.url };
  };

  test("a missing or shared asset ID gets the UUID link, and a loopback address a warning", async () => {
    const small = await startHome({ household }, {}, async ({ api, edit, refs }) => {
      await edit(refs.None, { assetId: "" });
      await edit(refs.Twin, { assetId: (await api("GET", `/entities/${refs.Shared}`)).assetId, archived: true });
    });
    const own = await linkOf(small, "Own");
    const none = await linkOf(small, "None");
    const shared = await linkOf(small, "Shared");
    await small.close();
    const { url, refs } = small.homebox;
    expect(own.url).toBe(`${url}/a/${own.text.split("\n")[1]}`);
    expect([none.url, shared.url]).toEqual([`${url}/item/${refs.None}`, `${url}/item/${refs.Shared}`]);
    expect(shared.text).toBe("Shared");
    expect(shared.reply).toContain("no asset ID, or a shared one");
    expect(own.reply).toMatch(/a phone is unlikely to reach/);
    expect((await print({ where: "id:Bin" }, 1)).reply).toContain(`The codes open ${WEB}.`);
  });

  test("someone with several collections gets the UUID link", async () => {
    const several = await startHome({ household }, {}, ({ api }) => api("POST", "/groups", { name: "Cabin" }));
    const { url } = await linkOf(several, "Own");
    await several.close();
    expect(url).toBe(`${several.homebox.url}/item/${several.homebox.refs.Own}`);
  });
});

describe("labels for a move", () => {
  const books = Array.from({ length: 60 }, (_, at) => ({
    name: `Paperback novel number ${at}`,
    location: "Stack/Box 2",
  }));
  const household = {
    locations: ["Stack", "Stack/Box 1", "Stack/Box 2", "Empty stack", "Empty stack/Crate"],
    tags: [{ name: "Fragile" }],
    items: [
      { ref: "vase", name: "Vase", location: "Stack/Box 1", tags: ["Fragile"] },
      ...["Wetsuit 4/3", "Saw", "Cordless hammer drill with case", "مكنسة كهربائية لاسلكية قابلة للشحن"].map(
        (name) => ({ name, location: "Stack" }),
      ),
      ...books,
    ].map((item) => ({ ref: item.name, ...item })),
  };
  const webUrl = "nas.local:7745";
  let moving: Home;
  beforeAll(async () => {
    moving = await startHome({ household }, {}, async ({ api, edit, refs }) => {
      const fields = [{ name: "Destination", type: "text", textValue: "Kitchen" }];
      await edit((await api("GET", `/entities/${refs.vase}`)).parent.id, { fields });
    });
  });
  afterAll(() => moving.close());

  test("with Homebox on this machine, the address for phones is asked for first", async () => {
    await expect(moving.text("labels_generate_qr_sheet", { where: "id:Vase" })).rejects.toThrow(/No labels.*webUrl/);
    const { pages } = await print({ where: "id:Vase", sheet: "5160", webUrl }, 5, moving);
    expect((await firstLabel(pages[0]))?.url).toMatch(/^http:\/\/nas.local:7745\/a\//);
  });

  test("a box's name fills its label, with its fields and the tags of what is in it", async () => {
    const args = { where: "is:place name:Box", sheet: "148x105", show: ["fragile", "Destination"], webUrl };
    const { pages } = await print(args, 2, moving);
    expect(pages.map(({ text }) => text.split("\n"))).toEqual([
      ["Box 1", "Fragile", "Destination: Kitchen", "Stack"],
      ["Box 2", "Stack"],
    ]);
    const ink = inkIn(pages[1], [0, 0, 148, 60]);
    expect(148 - ink.left - ink.right).toBeGreaterThan(110);
    await expect(print({ ...args, show: ["Destinaton"] }, 1, moving)).rejects.toThrow('Did you mean "Destination"');
  });

  test("on plain paper a box gets the room to list all that it holds", async () => {
    const { pages } = await print({ where: 'id:"Box 2"', contents: true, webUrl }, 1, moving);
    expect(pages[0].text.match(/Paperback/g)).toHaveLength(60);
  });

  test("a sheet has one size of type, and whole words", async () => {
    const { bytes, pages } = await print({ where: "parent:Stack", sheet: "L7160", webUrl }, 1, moving);
    const streams = [...bytes.toString("latin1").matchAll(/FlateDecode\n>>\nstream\n(.*?)\nendstream/gs)];
    const drawing = streams.map(([, packed]) => inflateSync(Buffer.from(packed, "latin1"))).join();
    // Of the names, the asset IDs and the places.
    expect(new Set(drawing.match(/[\d.]+ Tf/g)).size).toBe(3);
    expect(pages[0].text).toContain("4/3");
    expect(pages[0].text.match(/\p{sc=Arabic}+/gu)).toHaveLength(5);
  });

  test("a place that holds only places is answered with the way to label them", async () => {
    await expect(print({ where: 'in:"Empty stack"', webUrl }, 1, moving)).rejects.toThrow("is:place");
  });
});
