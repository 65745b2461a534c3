import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { background } from "../../src/base/task.ts";
import { openWorkspace } from "../../src/changes/workspace.ts";
import { fieldValue } from "../../src/inventory/thing.ts";
import { connect } from "../support/client.ts";
import { type HomeboxOptions, startHomebox } from "../support/homebox.ts";
import { type Rule, startProxy } from "../support/proxy.ts";
import { isRecordRead } from "../support/restart.ts";
import { captureLog } from "../support/server.ts";
import { tokenIn } from "../support/session.ts";

const SIZE = 110;
const isExport = ({ path }) => path.endsWith("/entities/export");
const noExport: Rule = (request) => isExport(request) && { status: 500 };

async function filled(more = (_at: number) => ({}), options: HomeboxOptions = {}) {
  const items = Array.from({ length: SIZE }, (_, at) => ({
    ref: `${at}`,
    name: `Crate ${at}`,
    location: "Loft",
    serialNumber: `S-${at}-X`,
    purchaseDate: "2024-03-01",
    ...more(at),
  }));
  const homebox = await startHomebox({ household: { locations: ["Loft"], items }, ...options });
  onTestFinished(homebox.close);
  /** A server with no cache, whose requests go by the rule. */
  const start = async (rule?: Rule) => {
    const proxy = await startProxy(homebox.url);
    proxy.setRule(rule);
    const server = await connect({ ...homebox.env, HOMEBOX_URL: proxy.url, READONLY: "N" });
    onTestFinished(() => server.close().then(proxy.close));
    return { ...server, proxy };
  };
  /** Opens a mirror alone, since a reply would tidy its text. Gives a way to read what it holds. */
  const mirror = async (rule: Rule) => {
    const proxy = await startProxy(homebox.url);
    proxy.setRule(rule);
    const log = captureLog();
    const dataDir = mkdtempSync(join(tmpdir(), "homebox-mcp-test-"));
    const connection = { url: proxy.url, credentials: { apiKey: homebox.apiKey }, timeoutMs: 30_000 };
    const allow = { write: false, admin: false };
    const { inventory, close } = await openWorkspace({ connection, dataDir, allow, maxBulkItems: 1 });
    onTestFinished(async () => {
      await close().then(proxy.close);
      log.stop();
      rmSync(dataDir, { recursive: true });
    });
    return async () =>
      (await inventory.view(background)).snapshot.all
        .map(({ readAt, fields, ...rest }) => ({
          ...rest,
          fields: fields.map((one) => `${one.name}: ${fieldValue(one)}`).sort(),
        }))
        .sort((a, b) => a.id.localeCompare(b.id));
  };
  return { ...homebox, start, mirror };
}

test("a first start reads the export, and not every record", async () => {
  const { text, proxy } = await (await filled()).start();
  expect(await text("items_search", { where: "serial:S-77-X" })).toMatch(/^1 item[^\n]*\n\S+ Crate 77 /);
  expect(proxy.requests.filter(isExport)).toHaveLength(1);
  expect(proxy.requests.filter(isRecordRead).length).toBeLessThan(SIZE / 2);
});

test("a question waits only for the records that it needs", async () => {
  const { edit, refs, start } = await filled();
  await edit(refs[5], { fields: [{ name: "Count", type: "number", numberValue: 4 }] });
  const { text, call, proxy } = await start((request) => isRecordRead(request) && { status: 500 });
  expect(await text("items_search", { where: "serial:S-5-X", groupBy: "vendor" })).toMatch(/^1 item/);
  expect((await call("items_search", { where: "field.Count:4" })).text).toContain("1 of ");
  proxy.setRule();
  expect(await text("items_search", { where: "field.Count:4" })).toMatch(/^1 item/);
});

test("both routes give the same mirror, with odd text and with edits during the load", async () => {
  const piece = fc.constantFrom(
    '"',
    '""',
    ",",
    "\n",
    "\r\n",
    "\r",
    " ",
    "\t",
    "=1",
    "\\.",
    "é",
    "🧰",
    "\ufeff",
    "007",
    "a",
  );
  const odd = fc.array(piece, { maxLength: 5 }).map((pieces) => pieces.join(""));
  const record = fc.record({
    ...Object.fromEntries(
      [
        "serialNumber",
        "manufacturer",
        "modelNumber",
        "purchaseFrom",
        "warrantyDetails",
        "notes",
        "soldTo",
        "soldNotes",
      ].map((key) => [key, odd]),
    ),
    soldPrice: fc.constantFrom(0, 0.1, 1e-7, 1234567.891),
    lifetimeWarranty: fc.boolean(),
    warrantyExpires: fc.constantFrom("", "2031-12-31"),
    archived: fc.boolean(),
    fields: fc.record({ 'Size, "EU"': odd, Count: fc.nat(9), Fragile: fc.boolean() }, { requiredKeys: [] }),
  });
  const records = fc.sample(record, { numRuns: SIZE, seed: 15 });
  const homebox = await filled((at) => records[at]);
  const twice = ["hidden", "shown"].map((textValue) => ({ name: "Key", type: "text", textValue }));
  await homebox.edit(homebox.refs[1], { fields: twice });
  const bulk = await homebox.mirror(async (request) => {
    if (isExport(request)) await homebox.edit(homebox.refs[2], { notes: "before the export" });
    if (request.query.get("field") === "Key") await homebox.edit(homebox.refs[3], { notes: "after the export" });
    return undefined;
  });
  await expect.poll(async () => (await bulk()).filter(({ notes }) => notes.endsWith("the export"))).toHaveLength(2);
  const single = await homebox.mirror(noExport);
  expect(await bulk()).toEqual(await single());
});

test.each<[string, Rule]>([
  ["fails", noExport],
  ["is cut off", (request) => isExport(request) && { truncate: true }],
  [
    "ends within a row",
    (request) =>
      isExport(request) && { body: 'HB.url,HB.notes\n/item/1,"cut\n', headers: { "content-type": "text/csv" } },
  ],
])("if the export %s, records are read one by one", async (_, rule) => {
  const { text } = await (await filled()).start(rule);
  expect(await text("items_search", { where: "has:serial", limit: 0 })).toMatch(/^110 items[^\n]*$/);
});

test("the export is not asked for while there is a parent cycle, on which it would hang", async () => {
  const { api, refs, start } = await filled();
  await api("PATCH", `/entities/${refs[0]}`, { parentId: refs[1] });
  await api("PATCH", `/entities/${refs[1]}`, { parentId: refs[0] });
  const { text, proxy } = await start(noExport);
  expect(await text("items_search", { where: "has:serial", limit: 0 })).toMatch(/^110 items/);
  expect(proxy.requests.filter(isExport)).toEqual([]);
});

test("on PostgreSQL west of UTC, the export's dates are the stored ones", async () => {
  const { text } = await (await filled(undefined, { database: "postgres", utcOffsetHours: -5 })).start();
  expect(await text("items_search", { where: "bought:2024-03-01", limit: 0 })).toMatch(/^110 items/);
});

test("a number field that the export showed as text keeps its type through a previewed edit", async () => {
  const { api, edit, refs, start } = await filled();
  await edit(refs[5], { fields: [{ name: "Count", type: "number", numberValue: 4, textValue: "4" }] });
  for (const at of Array.from({ length: 20 }, (_, at) => 50 + at)) await edit(refs[at], {});
  const { text } = await start();
  const preview = await text("items_edit", { where: "field.Count:4", set: { fields: [{ name: "Count", value: 5 }] } });
  await text("items_edit", { confirm: tokenIn(preview) });
  expect((await api("GET", `/entities/${refs[5]}`)).fields).toMatchObject([{ type: "number", numberValue: 5 }]);
});

/** Crate 5 has a number field, and is too old to be among the newest records, which are read singly. */
async function withCount() {
  const homebox = await filled();
  await homebox.edit(homebox.refs[5], { fields: [{ name: "Count", type: "number", numberValue: 4, textValue: "4" }] });
  for (let at = 50; at < 90; at++) await homebox.edit(homebox.refs[at], {});
  return { ...homebox, ...(await homebox.start()) };
}

test("a number field that the export showed as text keeps its type through an import", async () => {
  const { api, refs, text } = await withCount();
  const preview = await text("items_import", { csv: "Name,Serial number,HB.field.Count\nCrate 5,S-5-X,7\n" });
  await text("items_import", { confirm: tokenIn(preview) });
  expect((await api("GET", `/entities/${refs[5]}`)).fields).toMatchObject([{ type: "number", numberValue: 7 }]);
});

test("a deep search finds a field by the type that the export did not show", async () => {
  const { text } = await withCount();
  const filters = [{ field: "fields.type", operator: "equals", value: "number" }];
  expect(await text("items_list", { deepSearch: { filters } })).toContain("Crate 5");
});
