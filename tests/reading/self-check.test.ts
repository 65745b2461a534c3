import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import type { Rule } from "../support/proxy.ts";
import { isRecordRead, restarted } from "../support/restart.ts";
import { type Session, session } from "../support/session.ts";
import { skipTime } from "../support/waiting.ts";

const items = Array.from({ length: 40 }, (_, at) => ({ ref: `${at}`, name: `Crate ${at}`, location: "Loft" }));
const household = { locations: ["Loft"], items };
const isProbe = ({ query }) => query.get("orderBy") === "updatedAt";

/** Passes Homebox's records and lists through `change`, and sorts the lists as SQLite does: by their stamps' text. */
function rewriting({ api }: Session, change: (row) => object): Rule {
  return async (request) => {
    const { path, query } = request;
    if (isRecordRead(request)) return { body: change(await api("GET", path.replace("/api/v1", ""))), status: 200 };
    if (!path.endsWith("/entities") || query.get("isLocation") !== "false") return;
    const { items, total } = await api("GET", "/entities?includeArchived=true");
    const rows = items.map(change).sort((a, b) => (a.updatedAt < b.updatedAt ? 1 : -1));
    return { body: { total, items: rows.slice(0, Number(query.get("pageSize"))) }, status: 200 };
  };
}

test.each([
  ["a backup restored", { quantity: 7, updatedAt: "2020-01-01T00:00:00Z" }],
  ["a change made with no new stamp", { quantity: 7 }],
])("%s while the server was off shows in the first answer", async (_, older) => {
  const first = await session({ household });
  const after = await restarted(first, {}, async () => {
    await first.homebox.edit(first.homebox.refs[39], { notes: "one edit" });
    first.proxy.setRule(rewriting(first, (row) => (row.name === "Crate 0" ? { ...row, ...older } : row)));
  });
  expect(await after.text("items_search", { where: "quantity:7" })).toMatch(/^1 item[^\n]*\n\S+ Crate 0 /);
});

test("an edit that sorts below older ones, as after the clocks go back, is seen", async () => {
  const opened = await session({ household });
  const { text, homebox, proxy } = opened;
  const westward = (stamp: string) => new Date(Date.parse(stamp) - 13 * 3_600_000).toISOString().replace("Z", "-13:00");
  proxy.setRule(rewriting(opened, (row) => (row.quantity > 1 ? { ...row, updatedAt: westward(row.updatedAt) } : row)));
  await text("items_search", { q: "crate" });
  await sleep(300);
  await homebox.edit(homebox.refs[0], { quantity: 7 });
  await sleep(1000);
  expect(await text("items_search", { where: "quantity:7" })).toMatch(/^1 item/);
  // From then on the newest rows are known to prove nothing, so no event is needed.
  proxy.refuseWebSocket();
  await homebox.edit(homebox.refs[1], { quantity: 7 });
  await sleep(1000);
  expect(await text("items_search", { where: "quantity:7" })).toMatch(/^2 items/);
});

test("a change shows within three seconds though the WebSocket is half open", async () => {
  const { text, homebox, proxy } = await session({ household });
  await text("items_search", { q: "crate" });
  await expect.poll(() => proxy.requests.some(isProbe)).toBe(true);
  proxy.muteWebSocket();
  await homebox.edit(homebox.refs[0], { quantity: 7 });
  skipTime(3000);
  expect(await text("items_search", { where: "quantity:7" })).toMatch(/^1 item/);
});

test("when Homebox freezes, the cache answers without waiting for a timeout, until it thaws", async () => {
  const first = await session({ household });
  await first.text("items_search", { q: "crate" });
  let thaw = () => {};
  const thawed = new Promise<undefined>((resolve) => {
    thaw = () => resolve(undefined);
  });
  const second = await restarted(first, {}, async () => first.proxy.setRule(() => thawed));
  skipTime(3000);
  const asked = [first, second].map(async ({ text }) => {
    expect(await text("items_search", { q: "crate" })).toMatch(/^40 items.*\nFrom the cache.*stopped answering/);
    expect(await text("items_get", { id: "Crate 3" })).toContain("From the cache");
    expect(await text("inventory_overview")).toContain("From the cache");
  });
  await Promise.all(asked).finally(thaw);
  await expect.poll(() => second.text("items_search", { q: "crate" })).not.toContain("From the cache");
});

test("a slow list from a Homebox that still answers is waited for", async () => {
  const { text, homebox, proxy } = await session({ household });
  await text("items_search", { q: "crate" });
  proxy.setRule((request) => isProbe(request) && { delayMs: 2600 });
  await homebox.edit(homebox.refs[0], { quantity: 7 });
  await expect.poll(() => proxy.requests.some(isProbe)).toBe(true);
  skipTime(3000);
  const asked = text("items_search", { where: "quantity:7" });
  await sleep(100);
  proxy.setRule();
  expect(await asked).toMatch(/^1 item[^\n]*\n\S+ Crate 0 /);
});

test("an event alone sends no request, which could cost the owner an upload, and the next answer is current", async () => {
  const { text, api, proxy } = await session();
  await text("items_search", { where: "is:any no:receipt" });
  const requestsAfterAdding = async () => {
    const sent = proxy.requests.length;
    await api("POST", "/entities", { name: "Vase" });
    await sleep(100);
    return proxy.requests.length - sent;
  };
  // The start's own requests may still be going out at first.
  await expect.poll(requestsAfterAdding).toBe(0);
  expect(await text("items_search", { q: "vase" })).toContain("Vase");
});
