import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { changeIn, named, session, tokenIn } from "../support/session.ts";

describe("a partly undone change", () => {
  async function partlyUndone() {
    const opened = await session();
    const edit = (set) => opened.text("items_edit", { ids: ["Lamp"], set });
    await opened.text("items_add", { items: [{ name: "Lamp", purchasePrice: 100 }] });
    const first = await edit({ purchasePrice: 110, notes: "Brass" });
    const second = await edit({ purchasePrice: 120 });
    const partly = await opened.undo(first);
    return { ...opened, edit, first, second, partly, lamp: () => named(opened.homebox, "Lamp") };
  }

  test("can be undone further once the later change is", async () => {
    const { text, call, undo, first, second, lamp } = await partlyUndone();
    expect(await text("changes_list", { change: changeIn(first) })).toContain("partly undone");
    await undo(second);
    await undo(first);
    expect(await lamp()).toMatchObject({ purchasePrice: 100, notes: "" });
    expect((await call("changes_undo", { change: changeIn(first) })).text).toContain("already undone");
  });

  test("comes up again when undoing the latest", async () => {
    const { text, lamp } = await partlyUndone();
    for (const price of [110, 100]) {
      await text("changes_undo", { confirm: tokenIn(await text("changes_undo")) });
      expect((await lamp()).purchasePrice).toBe(price);
    }
  });

  test("does not take back a second time what the owner has set again", async () => {
    const { undo, edit, first, second, lamp } = await partlyUndone();
    await edit({ notes: "Brass" });
    await undo(second);
    await undo(first);
    expect(await lamp()).toMatchObject({ purchasePrice: 100, notes: "Brass" });
  });

  test("can be undone again where its first part was redone", async () => {
    const { undo, first, second, partly, lamp } = await partlyUndone();
    for (const change of [second, first, partly]) await undo(change);
    expect(await lamp()).toMatchObject({ purchasePrice: 100, notes: "Brass" });
    await undo(first);
    expect(await lamp()).toMatchObject({ purchasePrice: 100, notes: "" });
  });
});

describe("a record is read back", () => {
  test("so a type with a default template is reported truly, and can be undone", async () => {
    const { text, undo, api } = await session();
    const template = JSON.parse(await text("templates_create", { name: "Book" }));
    const reply = await text("entity_types_create", { name: "Novel", defaultTemplateId: template.id });
    expect(JSON.parse(reply).defaultTemplateId).toBe(template.id);
    await undo(reply);
    expect((await api("GET", "/entity-types")).map(({ name }) => name)).not.toContain("Novel");
  });

  test("so a value that changed unasked is reported, and undone with the rest", async () => {
    const { call, undo, api, proxy } = await session();
    const { id } = await api("POST", "/tags", { name: "Spare", description: "Kept" });
    proxy.setRule(
      async ({ method, body }) =>
        method === "PUT" && { body: await api("PUT", `/tags/${id}`, { ...body, description: "" }) },
    );
    const { text } = await call("tags_update", { id, name: "Spares" });
    expect(text).toContain("unasked: description");
    proxy.setRule();
    await undo(text);
    expect(await api("GET", `/tags/${id}`)).toMatchObject({ name: "Spare", description: "Kept" });
  });
});

test("an unreadable journal file is named, and the rest is listed and can be undone", async () => {
  const { text, call, undo, dataDir } = await session();
  const lost = await text("items_add", { items: [{ name: "Jar" }] });
  const kept = await text("items_add", { items: [{ name: "Lid" }] });
  const file = readdirSync(dataDir, { recursive: true, encoding: "utf8" }).find((name) =>
    name.endsWith(`${changeIn(lost)}.jsonl`),
  );
  rmSync(join(dataDir, file));
  mkdirSync(join(dataDir, file));
  expect(await text("changes_list")).toMatch(/Add Lid.*\n.*cannot be read \(EISDIR\)/);
  expect((await call("changes_undo", { change: changeIn(lost) })).text).toContain("cannot be read");
  expect(await undo(kept)).toContain("deleted");
});

test("a temporary folder that cannot be written is named as the cause", async () => {
  const folder = mkdtempSync(join(tmpdir(), "no-tmp-"));
  writeFileSync(join(folder, "file"), "");
  const { call, writes } = await session();
  const variable = process.platform === "win32" ? "TEMP" : "TMPDIR";
  vi.stubEnv(variable, join(folder, "file"));
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true });
  });
  expect((await call("items_add", { items: [{ name: "Jar" }] })).text).toContain(`Set ${variable}`);
  expect(writes()).toEqual([]);
});
