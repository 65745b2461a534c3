import { readFile } from "node:fs/promises";
import fc from "fast-check";
import papa from "papaparse";
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { operations, operationsById } from "../generated/operations.ts";
import * as schemas from "../generated/schemas.ts";
import { refuseCycles } from "../overrides/raw/read.ts";
import { cappedJson, toReply } from "../overrides/raw/reply.ts";
import { background } from "../src/base/task.ts";
import { openWorkspace } from "../src/changes/workspace.ts";
import { type Connected, connect } from "./support/client.ts";
import { startHomebox, type TestHomebox } from "./support/homebox.ts";
import { startProxy, type TestProxy } from "./support/proxy.ts";
import { tokenIn } from "./support/session.ts";
import { eventually } from "./support/waiting.ts";

let homebox: TestHomebox;
let proxy: TestProxy;
let mcp: Connected;
let made: Record<string, { id: string; assetId: string; token: string }>;

const lastRequest = (path) => proxy.requests.findLast((request) => request.path.endsWith(path));
const savedFile = (text) => readFile(/Saved to (.+)/.exec(text)[1]);

beforeAll(async () => {
  homebox = await startHomebox();
  const { api } = homebox;
  const garage = (await api("GET", "/entities?isLocation=true&q=Garage")).items[0];
  const tag = await api("POST", "/tags", { name: "Outdoor" });
  const mower = await api("POST", "/entities", { name: "Mower", quantity: 1, parentId: garage.id, tagIds: [tag.id] });
  await api("POST", "/entities", { name: "Kettle" });
  await homebox.edit(mower.id, { purchasePrice: 300, fields: [{ name: "Fuel", type: "text", textValue: "Petrol" }] });
  await api("POST", `/entities/${mower.id}/maintenance`, { name: "Oil", completedDate: "2024-05-01", cost: "9" });
  await api("POST", `/entities/${mower.id}/maintenance`, { name: "Blade", scheduledDate: "2099-05-01", cost: "0" });
  made = {
    mower,
    tag,
    notifier: await api("POST", "/notifiers", { name: "Phone", url: "discord://hunter2@12345", isActive: false }),
    invitation: await api("POST", "/groups/invitations", { uses: 1 }),
    template: await api("POST", "/templates", { name: "Cable" }),
    backup: await api("POST", "/group/exports"),
  };
  await eventually(async () => expect((await api("GET", `/group/exports/${made.backup.id}`)).status).toBe("completed"));
  proxy = await startProxy(homebox.url);
  mcp = await connect({ ...homebox.env, HOMEBOX_URL: proxy.url });
});
afterEach(() => proxy.setRule());
afterAll(async () => {
  await mcp.close();
  await proxy.close();
  await homebox.close();
});

test("every read that needs no argument answers, with no secret and by GET alone", async () => {
  const simple = operations.filter(({ risk, tool }) => risk === "read" && tool && !tool.input.required);
  expect(simple.length).toBeGreaterThan(20);
  for (const { tool } of simple) {
    const text = await mcp.text(tool.name);
    for (const secret of ["hunter2", homebox.apiKey, made.invitation.token])
      expect(text, tool.name).not.toContain(secret);
  }
  expect(proxy.requests.filter(({ method }) => method !== "GET")).toEqual([]);
});

test("Homebox sends what the generated types promise", async () => {
  const { mower, tag, template, backup } = made;
  const replies = {
    "/entities": schemas.EntityListResult,
    [`/entities/${mower.id}`]: schemas.EntityOut,
    "/entities/tree?withItems=true": schemas.TreeItem.array(),
    "/entity-types": schemas.EntityTypeSummary.array(),
    [`/tags/${tag.id}`]: schemas.TagOut,
    [`/templates/${template.id}`]: schemas.EntityTemplateOut,
    [`/group/exports/${backup.id}`]: schemas.ExportOut,
    "/maintenance?status=both": schemas.MaintenanceEntryWithDetails.array(),
    "/groups": schemas.Group,
    "/groups/invitations": schemas.GroupInvitation.array(),
    "/notifiers": schemas.NotifierOut.array(),
    "/users/self/api-keys": schemas.APIKeyOut.array(),
    "/currencies": schemas.Currency.array(),
    "/status": schemas.APISummary,
  };
  for (const [path, schema] of Object.entries(replies)) {
    expect(schema.safeParse(await homebox.api("GET", path)).error?.issues, path).toBeUndefined();
  }
});

describe("arguments", () => {
  test("maintenance covers both states unless asked", async () => {
    const names = async (tool, args) => (await mcp.json(tool, args)).map(({ name }) => name).sort();
    expect(await names("maintenance_list_all", {})).toEqual(["Blade", "Oil"]);
    expect(await names("items_maintenance_list", { id: "Garage/mower" })).toEqual(["Blade", "Oil"]);
    expect(await names("items_maintenance_list", { id: made.mower.assetId, status: "completed" })).toEqual(["Oil"]);
  });

  test("Homebox's list takes names, and gives no total price of its own", async () => {
    const page = await mcp.json("entities_query", { tags: ["outdoor"], parentIds: "Garage", fields: ["Fuel=Petrol"] });
    expect(page).toEqual({ page: 1, pageSize: 25, total: 1, items: [expect.objectContaining({ name: "Mower" })] });
  });

  test("the baseline's names work", async () => {
    expect((await mcp.json("assets_get_by_id", { assetId: made.mower.assetId })).items[0].name).toBe("Mower");
    expect(await mcp.json("items_field_values", { field: "Fuel" })).toEqual(["Petrol"]);
    expect(
      (await mcp.json("group_statistics_purchase_price", { start: "2020-01-01", end: "2020-02-01" })).entries,
    ).toEqual([]);
  });

  test.each([
    ["entities_query", { tags: ["Outdor"] }, 'Did you mean "Outdoor"'],
    ["entities_query", { fields: ["Petrol"] }, "Name=value"],
    ["group_statistics_purchase_price", { start: "03/04/2024" }, "YYYY-MM-DD"],
    ["assets_get_by_id", { assetId: "mower" }, "000-001"],
    ["templates_get", { id: ".." }, "There is no template"],
    ["labels_get_location", { id: "Mower" }, "not a place"],
    ["labels_get_item", { id: "Mower", print: true }, "Unknown argument"],
  ])("%s refuses %j", async (tool, args, want) =>
    expect(await mcp.call(tool, args)).toMatchObject({ isError: true, text: expect.stringContaining(want) }),
  );

  test("a QR code's text survives Homebox's second unescaping", async () => {
    const data = "https://example.com/?q=a+b%20c&off=100%";
    const { content } = await mcp.call("qrcode_generate", { data });
    expect(content).toEqual([{ type: "image", mimeType: "image/jpeg", data: expect.stringMatching(/^\/9j\//) }]);
    expect(new URLSearchParams(`v=${lastRequest("/qrcode").query.get("data").replace("&", "%26")}`).get("v")).toBe(
      data,
    );
  });
});

describe("replies", () => {
  test("an empty list is a list, however Homebox sends it", async () => {
    proxy.setRule(({ path }) => path.endsWith("/locations") && { status: 200, body: "null" });
    expect(await mcp.text("group_statistics_locations")).toBe("[]");
    proxy.setRule(({ path }) => path.endsWith("barcode") && { status: 204, body: "" });
    expect(await mcp.text("products_search_barcode", { barcode: "4006381333931" })).toBe("[]");
    expect(`${lastRequest("barcode").query}`).toBe("productEAN=4006381333931");
  });

  test("a label is a picture, and is not printed", async () => {
    const { content } = await mcp.call("labels_get_entity", { id: "Mower" });
    expect(content).toEqual([{ type: "image", mimeType: "image/png", data: expect.stringMatching(/^iVBOR/) }]);
    expect(`${lastRequest(`/labelmaker/entity/${made.mower.id}`).query}`).toBe("");
  });

  test("what only claims to be a picture is no image block", async () => {
    proxy.failNext(/qrcode/, { status: 200, body: "not a picture", headers: { "content-type": "image/png" } });
    expect(`${await savedFile(await mcp.text("qrcode_generate", { data: "x" }))}`).toBe("not a picture");
  });

  test("a backup holds secrets, so saving it as a file takes an admin", async () => {
    expect((await mcp.call("backups_download", { id: made.backup.id })).isError).toBe(true);
    const admin = await connect({ ...homebox.env, READONLY: "N", ALLOW_ADMIN: "Y" });
    onTestFinished(admin.close);
    const confirm = tokenIn(await admin.text("backups_download", { id: made.backup.id }));
    const text = await admin.text("backups_download", { confirm });
    expect(text).toMatch(/^application\/zip, \d+ bytes\. Saved to .+\.zip$/);
    expect((await savedFile(text)).toString("latin1", 0, 2)).toBe("PK");
  });

  test("a long CSV is saved whole, with its formulas as text", async () => {
    const rows = [
      ["Name", "Price"],
      ["=SUM(A1)", "-5"],
      ...Array.from({ length: 5000 }, (_, n) => [`Two\nlines, ${n}`, "1"]),
    ];
    proxy.failNext(/bill-of/, { status: 200, body: papa.unparse(rows), headers: { "content-type": "text/csv" } });
    const text = await mcp.text("reporting_bill_of_materials");
    expect(text).toMatch(/^5001 rows, too many[\s\S]+"Two ⏎ lines, 3",1$/);
    expect(papa.parse(`${await savedFile(text)}`).data).toEqual(rows.with(1, ["'=SUM(A1)", "-5"]));
  });

  test("a long list loses whole rows and says how many", async () => {
    const tags = Array.from({ length: 3000 }, (_, n) => ({ name: `工具 ${n}`, description: "長".repeat(20) }));
    proxy.setRule(({ path }) => path.endsWith("/templates") && { status: 200, body: tags });
    const text = await mcp.text("templates_list");
    const { items, leftOut } = JSON.parse(text);
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(40_000);
    expect(items).toEqual(tags.slice(0, 3000 - leftOut.items));
    expect(items.length).toBeGreaterThan(300);
  });

  test("a new token is shown by the call that makes it, and a notifier's URL never", async () => {
    expect(await toReply(operationsById.postGroupsInvitations, made.invitation)).toContain(made.invitation.token);
    expect(await toReply(operationsById.postNotifiers, made.notifier)).not.toContain("hunter2");
  });
});

describe("the JSON cap", () => {
  test("what fits is untouched, and what does not is valid, within the cap and fully counted", () => {
    const row = fc.record({
      name: fc.string({ unit: "grapheme", maxLength: 20 }),
      tags: fc.array(fc.nat(), { maxLength: 1 }),
    });
    const holds = fc.property(
      fc.array(row, { maxLength: 200, size: "max" }),
      fc.integer({ min: 1000, max: 8000 }),
      (items, most) => {
        const text = cappedJson({ total: items.length, items }, most);
        const shown = JSON.parse(text);
        expect(Buffer.byteLength(text)).toBeLessThanOrEqual(most);
        expect(shown.items).toEqual(items.slice(0, shown.total - (shown.leftOut?.items ?? 0)));
      },
    );
    fc.assert(holds, { seed: 2 });
  });

  test("a tree with one huge branch keeps its other branches", () => {
    const crowded = { name: "Garage", children: Array.from({ length: 9000 }, (_, n) => ({ name: `Screw ${n}` })) };
    const { items, leftOut } = JSON.parse(cappedJson([crowded, { name: "Loft", children: [] }]));
    expect(items.map(({ name }) => name)).toEqual(["Garage", "Loft"]);
    expect(items[0].children.length + leftOut.children).toBe(9000);
  });

  test("one huge text is clipped, and the reply says so", () => {
    const { name, note } = JSON.parse(cappedJson({ name: "x".repeat(100_000) }));
    expect([name.length, note]).toEqual([2000, expect.stringContaining("long texts")]);
  });
});

test("a loop of parents is named before Homebox is asked to follow it", async () => {
  const { api, url, apiKey } = await homebox.addUser();
  const add = (name, parentId?) => api("POST", "/entities", { name, parentId });
  const bag = await add("Bag");
  const lamp = await add("Lamp");
  const box = await add("Box", bag.id);
  const pen = await add("Pen", box.id);
  await api("PATCH", `/entities/${bag.id}`, { parentId: box.id });
  const connection = { url, credentials: { apiKey }, timeoutMs: 10_000 };
  const workspace = await openWorkspace({
    connection,
    dataDir: mcp.dataDir,
    allow: { write: false, admin: false },
    maxBulkItems: 1,
  });
  const snapshot = await workspace.inventory.read(background).finally(workspace.close);
  expect(() => refuseCycles(snapshot)).toThrow(/"(Bag|Box)" \(.+\) is in "(Bag|Box)"/);
  expect(() => refuseCycles(snapshot, pen.id)).toThrow("loop");
  expect(() => refuseCycles(snapshot, lamp.id)).not.toThrow();
});
