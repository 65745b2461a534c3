import { expect, onTestFinished, test } from "vitest";
import { PRODUCTS } from "../../src/demo/routes/products.ts";
import { type HomeboxOptions, loadThroughApi, sampleHousehold, startHomebox } from "../support/homebox.ts";
import { listen } from "./events.ts";
import { exchange } from "./exchange.ts";
import { Translation } from "./translation.ts";

async function start(options: HomeboxOptions = {}) {
  const homebox = await startHomebox(options);
  onTestFinished(homebox.close);
  return homebox;
}

test("a household put straight in equals one loaded through the API", async () => {
  const total = sampleHousehold.items.length + 20;
  const direct = await start({ standIn: true, total });
  const loaded = await start();
  const refs = await loadThroughApi(loaded.api, sampleHousehold, total);
  const translation = new Translation();
  const lists = [
    "/tags",
    "/entities?isLocation=true&orderBy=createdAt",
    "/entities?includeArchived=true&orderBy=assetId",
  ];
  const records = Object.values(direct.refs).map((id) => `/entities/${id}`);
  for (const path of [...lists, "/groups", "/maintenance?status=both", ...records]) {
    const ask = { method: "GET", path: `/api/v1${path}` };
    const expected = { ...(await exchange(direct, ask)), responseHeaders: {} };
    translation.expectSame(expected, await exchange(loaded, translation.apply(ask)), path);
  }
  expect(translation.apply(direct.refs)).toEqual(refs);
  expect((await direct.api("GET", "/entities?includeArchived=true")).total).toBe(total);
});

test("an edit behind our back changes nothing else, even in boxes that spill", async () => {
  const box = { syncChildEntityLocations: true, tags: ["Tools"], fields: { Volts: 18 } };
  const items = [
    { ref: "crate", name: "Crate", location: "Shed", ...box },
    { ref: "tin", name: "Tin", inside: "crate", ...box },
    { ref: "nail", name: "Nail", inside: "tin" },
  ];
  const { api, edit, refs } = await start({ household: { items } });
  const before = await api("GET", `/entities/${refs.crate}`);
  expect(await edit(refs.crate, { notes: "Heavy" })).toEqual({
    ...before,
    notes: "Heavy",
    updatedAt: expect.any(String),
  });
  expect((await api("GET", `/entities/${refs.nail}/path`)).map(({ name }) => name)).toEqual([
    "Shed",
    "Crate",
    "Tin",
    "Nail",
  ]);
});

test("a path outside the API gives the web app", async () => {
  const reply = await fetch(`${(await start({ standIn: true })).url}/home/api/v1/status`);
  expect([reply.status, await reply.text()]).toEqual([200, expect.stringContaining("<html>")]);
});

test("a path through a cycle ends in an error", async () => {
  const { api } = await start({ standIn: true });
  const { id } = await api("POST", "/entities", { name: "Box" });
  await api("PATCH", `/entities/${id}`, { parentId: id });
  await expect(api("GET", `/entities/${id}/path`)).rejects.toThrow("cycle");
});

test("it knows its own barcodes and no others", async () => {
  const { api } = await start({ standIn: true });
  const [{ barcode, name }] = PRODUCTS;
  expect(await api("GET", `/products/search-from-barcode?productEAN=${barcode}`)).toMatchObject([{ item: { name } }]);
  expect(await api("GET", "/products/search-from-barcode?productEAN=1")).toBeUndefined();
});

test("it can be an old version, without local login or WebSocket", async () => {
  const homebox = await start({ version: "v0.25.0", localLogin: false, webSocket: false });
  const { api, username, password } = homebox;
  expect(await api("GET", "/status")).toMatchObject({ build: { version: "v0.25.0" }, oidc: { allowLocal: false } });
  await expect(api("GET", "/entities")).rejects.toThrow("404");
  await expect(api("POST", "/users/login", { username, password })).rejects.toThrow("local login is not enabled");
  await expect(listen(homebox)).rejects.toThrow("404");
});
