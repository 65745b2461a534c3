import { expect, test } from "vitest";
import { upload } from "../support/homebox.ts";
import { isRecordRead, restarted } from "../support/restart.ts";
import { session } from "../support/session.ts";
import { eventually, skipTime } from "../support/waiting.ts";

function household(size: number) {
  const items = Array.from({ length: size }, (_, at) => ({
    ref: `${at}`,
    name: `Crate ${at}`,
    location: at < 3 ? "Porch" : "Loft",
    purchasePrice: at === 0 ? 900 : 1,
  }));
  return { currency: "USD", locations: ["Loft", "Porch"], items };
}

async function loaded(size: number) {
  const opened = await session({ household: household(size) });
  await opened.text("items_search", { q: "crate" });
  // A real Homebox drops an upload, with a 201, if one of the server's reads comes at that moment.
  const attach = (at: number, type: string, name = `${type}.txt`) =>
    eventually(async () => {
      const path = `/entities/${opened.homebox.refs[at]}/attachments`;
      const record = await opened.api("POST", path, upload(name, name, { type }));
      expect(record.attachments.map(({ title }) => title)).toContain(name);
      return record;
    });
  return { ...opened, attach };
}

test("a receipt added in Homebox shows at once in filters, deepSearch and the audit, with no caveat", async () => {
  const { text, attach } = await loaded(6);
  expect(await text("reporting_audit", { only: "gaps" })).toContain("no receipt");
  await attach(0, "receipt", "invoice-77.txt");
  expect(await text("reporting_audit", { only: "gaps" })).not.toMatch(/no receipt|as read/);
  await attach(1, "receipt");
  expect(await text("items_search", { where: "has:receipt" })).toMatch(
    /^2 items[^\n]*\n\S+ Crate 0 .*\n\S+ Crate 1 .*$/,
  );
  await attach(2, "manual", "guide-88.txt");
  expect(JSON.parse(await text("items_list", { deepSearch: { q: "guide-88" } })).total).toBe(1);
});

test("a thing has a photo until its last one is deleted", async () => {
  const { text, api, attach, homebox } = await loaded(6);
  await attach(0, "photo", "front.jpg");
  const { attachments } = await attach(0, "photo", "back.jpg");
  for (const { id } of attachments.sort((a, b) => b.primary - a.primary)) {
    expect(await text("items_search", { where: "has:photo" })).toMatch(/^1 item/);
    await api("DELETE", `/entities/${homebox.refs[0]}/attachments/${id}`);
  }
  expect(await text("items_search", { where: "has:photo" })).toMatch(/^No match/);
});

test.each([
  ["in:Porch has:receipt", 1],
  ["in:Porch -has:receipt", 2],
  ["-(in:Loft OR has:receipt)", 2],
  ["in:Porch no:receipt,serial", 3],
])("%s reads the files of only what the rest of it leaves", async (where, count) => {
  const { text, attach, proxy } = await loaded(120);
  await attach(1, "receipt");
  proxy.requests.length = 0;
  expect(await text("items_search", { where })).toMatch(new RegExp(`^${count} item`));
  expect(proxy.requests.filter(isRecordRead).length).toBeLessThan(40);
});

test("words narrow a question about files too", async () => {
  const { text, attach, proxy } = await loaded(120);
  await attach(77, "receipt");
  proxy.requests.length = 0;
  expect(await text("items_search", { q: "000-080", where: "has:receipt" })).toMatch(/^1 item.*\n.*Crate 77/);
  expect(proxy.requests.filter(isRecordRead).length).toBeLessThan(80);
});

test("past 500 things, files are read once and then given with their age, but a write reads them live", async () => {
  const first = await loaded(510);
  await first.attach(9, "receipt");
  const where = "has:receipt";
  expect(await first.text("items_search", { where })).toMatch(/^1 item/);
  await first.attach(10, "receipt");
  skipTime(600_000);
  first.proxy.requests.length = 0;
  expect(await first.text("items_search", { where })).toMatch(/^1 item.*\nFiles are as read up to 10 minutes ago/);
  expect(first.proxy.requests.filter(isRecordRead).length).toBeLessThan(40);
  expect(await first.text("items_edit", { where, set: { notes: "filed" } })).toContain("Crate 10");
});

test("a wide question about files that were never read gets no answer while they cannot be read", async () => {
  const first = await loaded(510);
  const { call } = await restarted(first, {}, async () => {
    first.proxy.setRule((request) => isRecordRead(request) && { status: 500 });
  });
  expect((await call("items_search", { where: "no:receipt" })).isError).toBe(true);
  expect((await call("items_search", { where: "no:serial" })).isError).toBeFalsy();
});
