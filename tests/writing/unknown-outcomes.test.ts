import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { changeIn, named, type Session, session, tokenIn } from "../support/session.ts";
import { skipTime } from "../support/waiting.ts";

/** Answers the next matching request as a proxy that has stopped waiting, and gives what delivers it after all. */
function holdNext({ proxy }: Session, pattern: RegExp) {
  let deliver: () => Promise<unknown>;
  proxy.failNext(pattern, { status: 504, body: "Gateway Timeout", hold: (late) => (deliver = late) });
  return () => deliver();
}

const refused = { isError: true, text: expect.stringContaining("could collide") };

async function withDrill(env = {}) {
  const opened = await session({}, env);
  await opened.text("items_add", { items: [{ name: "Drill", parent: "Garage", quantity: 10 }, { name: "Crate" }] });
  return opened;
}

describe("a write that may still land", () => {
  test("blocks another edit of that thing until it has, and no other thing", async () => {
    const { text, call, proxy, homebox } = await withDrill({ HOMEBOX_TIMEOUT_MS: "1500" });
    let release = () => {};
    const released = new Promise<undefined>((resolve) => (release = () => resolve(undefined)));
    proxy.setRule(({ body }) => body?.notes === "Held" && released);
    expect((await call("items_edit", { ids: ["Drill"], set: { notes: "Held" } })).text).toContain("UNKNOWN");
    const serial = { ids: ["Drill"], set: { serialNumber: "S1" } };
    expect(await call("items_edit", serial)).toMatchObject(refused);
    await text("items_edit", { ids: ["Crate"], set: { notes: "Free" } });
    release();
    await expect.poll(async () => (await named(homebox, "Drill")).notes).toBe("Held");
    await text("items_edit", serial);
    expect(await named(homebox, "Drill")).toMatchObject({ notes: "Held", serialNumber: "S1" });
  });

  test("blocks also when Homebox could not be asked at first, and for two minutes only", async () => {
    const { text, call, proxy } = await withDrill();
    let isDown = false;
    proxy.setRule(({ method }) => {
      isDown ||= method === "PUT";
      return isDown && { status: 504, body: "Gateway Timeout" };
    });
    await call("items_edit", { ids: ["Drill"], set: { notes: "Held" } });
    proxy.setRule();
    const serial = { ids: ["Drill"], set: { serialNumber: "S1" } };
    await expect.poll(() => call("items_edit", serial)).toMatchObject(refused);
    skipTime(121_000);
    expect(await text("items_edit", serial)).toContain("S1");
  });

  test("blocks a move that would make a ring with it, and deleting where it goes", async () => {
    const opened = await withDrill();
    const { call, text } = opened;
    holdNext(opened, /PATCH/);
    await call("items_edit", { ids: ["Drill"], set: { parent: "Crate" } });
    expect(await call("items_edit", { ids: ["Crate"], set: { parent: "Drill" } })).toMatchObject(refused);
    const confirm = tokenIn(await text("items_remove", { ids: ["Crate"], permanent: true }));
    expect(await call("items_remove", { confirm })).toMatchObject(refused);
  });

  test("blocks the same add, which would be there twice", async () => {
    const { call, text, proxy, api } = await withDrill();
    let deliver: () => Promise<unknown>;
    proxy.failNext(/POST .*maintenance/, { cut: "before", hold: (late) => (deliver = late) });
    const task = { id: "Drill", name: "Oil", completedDate: "2026-01-01" };
    await call("maintenance_log", task);
    expect(await call("maintenance_log", task)).toMatchObject(refused);
    await deliver();
    await text("changes_list");
    expect(await api("GET", "/maintenance?status=both")).toHaveLength(1);
  });

  test("cannot be undone yet, and can once it has landed", async () => {
    const opened = await withDrill();
    const deliver = holdNext(opened, /PATCH/);
    const reply = (await opened.call("items_edit", { ids: ["Drill"], adjustQuantity: -2 })).text;
    for (const args of [{ change: changeIn(reply) }, {}])
      expect((await opened.call("changes_undo", args)).text).toContain("cannot be undone yet");
    await deliver();
    await opened.undo(reply);
    expect((await named(opened.homebox, "Drill")).quantity).toBe(10);
  });

  test("is not sent again by a repeat of its call, before or after it lands", async () => {
    const opened = await withDrill();
    const deliver = holdNext(opened, /PATCH/);
    const useTwo = { ids: ["Drill"], adjustQuantity: -2 };
    await opened.call("items_edit", useTwo);
    expect((await opened.call("items_edit", useTwo)).text).toContain("UNKNOWN");
    await deliver();
    expect(await opened.text("items_edit", useTwo)).toContain("1 of 1 already applied");
    expect((await named(opened.homebox, "Drill")).quantity).toBe(8);
  });
});

describe("a write whose connection broke", () => {
  const notes = { ids: ["Drill"], set: { notes: "Held" } };
  const serial = { ids: ["Drill"], set: { serialNumber: "S1" } };

  test("is not applied, blocks what it could wipe, and can be undone if it lands after all", async () => {
    const { text, call, proxy, homebox } = await withDrill();
    let deliver = async () => {};
    proxy.failNext(/PUT/, { cut: "before", hold: (late) => (deliver = late) });
    await call("items_edit", notes);
    const [change] = (await text("changes_list")).split(" ");
    expect(await text("changes_list", { change })).toContain("Not applied");
    expect(await call("items_edit", serial)).toMatchObject(refused);
    await deliver();
    await text("items_edit", serial);
    await text("changes_undo", { change });
    expect(await named(homebox, "Drill")).toMatchObject({ notes: "", serialNumber: "S1" });
  });

  test("can be tried again at once, and only that attempt counts", async () => {
    const { text, call, proxy } = await withDrill();
    proxy.failNext(/PUT/, { status: 502, body: "Bad Gateway" });
    await call("items_edit", notes);
    await text("items_edit", notes);
    await text("items_edit", serial);
    expect(await text("changes_list")).toMatch(/S1.*\n.*Held.*\n.*1 failed/);
  });
});

describe("recovery", () => {
  /** Makes a call whose write gets no answer, with Homebox out of reach until `meanwhile` has run. */
  async function cutOff({ call, proxy }: Session, cut, name: string, args, meanwhile = async () => {}) {
    let isDown = false;
    proxy.setRule(({ method }) => {
      if (isDown) return { cut: "before" };
      isDown = method !== "GET";
      return isDown && { cut };
    });
    const { text } = await call(name, args);
    await meanwhile();
    proxy.setRule();
    return text;
  }

  const receipt = { ids: ["Drill"], type: "receipt", source: "receipt.txt" };

  function withReceiptOnDisk() {
    const folder = mkdtempSync(join(tmpdir(), "receipts-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    writeFileSync(join(folder, receipt.source), "Ours");
    return withDrill({ HOMEBOX_MCP_FILE_ROOTS: folder });
  }

  test("does not take the owner's file of the same name and type for ours", async () => {
    const opened = await withReceiptOnDisk();
    const { id } = await named(opened.homebox, "Drill");
    const reply = await cutOff(opened, "before", "items_attach", receipt, async () => {
      const form = new FormData();
      form.set("file", new Blob(["Mine"]), receipt.source);
      form.set("name", receipt.source);
      form.set("type", "receipt");
      await opened.api("POST", `/entities/${id}/attachments`, form);
    });
    expect((await opened.call("changes_undo", { change: changeIn(reply) })).text).toContain("not applied");
    expect((await named(opened.homebox, "Drill")).attachments).toHaveLength(1);
  });

  test("knows our own file by its bytes", async () => {
    const opened = await withReceiptOnDisk();
    await opened.undo(await cutOff(opened, "after", "items_attach", receipt));
    expect((await named(opened.homebox, "Drill")).attachments).toEqual([]);
  });

  test("tells our maintenance entry from the owner's namesake", async () => {
    const opened = await withDrill();
    const path = `/entities/${(await named(opened.homebox, "Drill")).id}/maintenance`;
    const oil = { id: "Drill", name: "Oil", completedDate: "2024-03-01", cost: 12.5 };
    const lost = await cutOff(opened, "before", "maintenance_log", oil, () =>
      opened.api("POST", path, { name: "Oil", completedDate: "2024-03-01", cost: "30" }),
    );
    expect((await opened.call("changes_undo", { change: changeIn(lost) })).text).toContain("not applied");
    await opened.undo(await cutOff(opened, "after", "maintenance_log", { ...oil, completedDate: "2024-04-01" }));
    expect(await opened.api("GET", `${path}?status=both`)).toMatchObject([{ cost: "30" }]);
  });

  test("does not take the owner's edit of a tag for ours", async () => {
    const opened = await session();
    const { id } = await opened.api("POST", "/tags", { name: "Spare" });
    const reply = await cutOff(opened, "before", "tags_update", { id, description: "Ours" }, () =>
      opened.api("PUT", `/tags/${id}`, { id, name: "Spare", description: "Mine" }),
    );
    expect((await opened.call("changes_undo", { change: changeIn(reply) })).text).toContain("not applied");
    expect((await opened.api("GET", `/tags/${id}`)).description).toBe("Mine");
  });
});
