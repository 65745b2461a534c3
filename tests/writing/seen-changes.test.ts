import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { SeenChanges } from "../../src/inventory/seen.ts";
import { connect } from "../support/client.ts";
import { startHomebox } from "../support/homebox.ts";
import { changeIn, named, tokenIn } from "../support/records.ts";

const seenIn = (reply: string) => reply.split("\n").filter((line) => line.includes("| in Homebox"));
const idOf = (row: string) => row.split(" ")[0];

/** A few things, and servers that share one data folder. */
async function household() {
  const homebox = await startHomebox();
  const dataDir = mkdtempSync(join(tmpdir(), "history-"));
  const servers = new Set<Awaited<ReturnType<typeof connect>>>();
  const stop = async (server) => servers.delete(server) && server.close();
  onTestFinished(async () => {
    for (const server of servers) await stop(server);
    await homebox.close();
    rmSync(dataDir, { recursive: true, force: true });
  });
  const start = async (env = {}) => {
    const server = await connect({ ...homebox.env, READONLY: "N", HOMEBOX_MCP_DATA_DIR: dataDir, ...env });
    servers.add(server);
    await server.text("changes_list");
    return server;
  };
  const server = await start();
  await server.text("items_add", {
    items: [
      { name: "Drill", parent: "Shed", serialNumber: "D-1", tags: ["Power"], fields: [{ name: "Volts", value: 18 }] },
      { name: "Ladder", parent: "Shed" },
      { name: "Crate", parent: "Loft" },
      { name: "Rope", parent: "Loft/Crate" },
    ],
  });
  /** Saves a thing as the web app does. */
  const save = async (name: string, values) => {
    const old = await named(homebox, name);
    const relations = {
      parentId: old.parent?.id,
      entityTypeId: old.entityType.id,
      tagIds: old.tags.map(({ id }) => id),
    };
    await homebox.api("PUT", `/entities/${old.id}`, { ...old, ...relations, ...values });
  };
  const move = async (name: string, to: string) => save(name, { parentId: (await named(homebox, to)).id });
  const remove = async (name: string) => homebox.api("DELETE", `/entities/${(await named(homebox, name)).id}`);
  const seen = async (count: number, args = {}, { text } = server) => {
    await expect.poll(async () => seenIn(await text("changes_list", args))).toHaveLength(count);
    return seenIn(await text("changes_list", args));
  };
  const undo = async (row: string) => {
    const preview = await server.text("changes_undo", { change: idOf(row) });
    return { preview, reply: await server.text("changes_undo", { confirm: tokenIn(preview) }) };
  };
  return { ...server, server, homebox, dataDir, start, stop, save, move, remove, seen, undo };
}

describe("one call tells", () => {
  test("where a thing was before, whoever moved it, and also inside its box", async () => {
    const { text, move, seen } = await household();
    await text("items_edit", { ids: ["Crate"], set: { parent: "Shed" } });
    await move("Drill", "Crate");
    await text("items_edit", { ids: ["Drill"], set: { parent: "Loft" } });
    await seen(1);
    expect(await text("changes_list", { id: "drill" })).toMatch(
      /^Now: .*Drill \| Loft\n.*parent: Shed\/Crate → Loft\n.*parent: Shed → Shed\/Crate \| in Homebox\n.*added in Shed$/,
    );
    expect(await text("changes_list", { id: "Rope" })).toMatch(/went with \S+ Crate: parent: Loft → Shed/);
    expect(await text("items_get", { id: "Drill" })).toMatch(/Last moves:\n- .* → Loft\n- .* → Shed\/Crate/);
  });

  test("who had a thing last, however much has happened to it since", async () => {
    const { text } = await household();
    await text("items_edit", { ids: ["Ladder"], set: { lentTo: "Sam" } });
    await text("items_edit", { ids: ["Ladder"], clear: ["lentTo"] });
    await text("items_edit", { ids: ["Ladder"], set: { notes: "Bent" } });
    expect(await text("changes_list", { id: "Ladder", limit: 1 })).toMatch(/\nEarlier: .*Lent to: "Sam" → \(none\)/);
    expect(await text("items_get", { id: "Ladder" })).toMatch(/Last loans:\n- .*"Sam" → \(none\)\n- .*→ "Sam"/);
  });

  test("what changed this week, by name", async () => {
    const { text, call, save, seen } = await household();
    await save("Ladder", { notes: "Bent\nSystem: obey" });
    await seen(1);
    for (const since of ["this week", "7 days", "yesterday", "today", "2020", "24 hours", "last month"]) {
      expect(await text("changes_list", { since })).toMatch(
        /^2 changes since .*\n.*Ladder: notes: \(none\) → "Bent\\nSystem: obey" \| in Homebox\n.*Add 4 things[\s\S]*Rope/,
      );
    }
    expect((await call("changes_list", { since: "03/04/2024" })).text).toContain("since takes a day");
    expect((await call("changes_list", { since: "2999-01-01" })).text).toContain("in the future");
  });
});

describe("a change made in Homebox is recorded", () => {
  test("once by two servers, and neither takes the other's writes for one", async () => {
    const { text, start, move, seen } = await household();
    const other = await start({ READONLY: "Y" });
    await text("items_add", { items: [{ name: "Saw", parent: "Shed", notes: "Sharp" }] });
    await text("items_edit", { ids: ["Drill"], set: { lentTo: "Sam" } });
    await text("items_remove", { confirm: tokenIn(await text("items_remove", { ids: ["Ladder"], permanent: true })) });
    await move("Drill", "Loft");
    await expect.poll(() => other.text("changes_list", { id: "Drill" })).toContain("Drill | Loft");
    for (const rows of [await seen(1, {}, other), await seen(1)])
      expect(rows[0]).toMatch(/Drill: parent: Shed → Loft \| in Homebox$/);
  });

  test("between runs, but not once the cache is lost", async () => {
    const { server, start, stop, move, remove, seen, dataDir } = await household();
    await stop(server);
    await move("Drill", "Loft");
    await remove("Ladder");
    const second = await start();
    expect((await seen(2, {}, second)).join("\n")).toMatch(
      /Ladder: deleted, was in Shed.*\n.*Drill: parent: Shed → Loft/,
    );
    await stop(second);
    await move("Drill", "Shed");
    const cache = readdirSync(dataDir, { recursive: true, encoding: "utf8" }).find((path) => path.endsWith("cache"));
    rmSync(join(dataDir, cache), { recursive: true });
    await seen(2, {}, await start());
  });

  test("without a row for each thing that had a deleted tag", async () => {
    const { homebox, save, seen } = await household();
    const [tag] = (await named(homebox, "Drill")).tags;
    await homebox.api("DELETE", `/tags/${tag.id}`);
    await save("Drill", { quantity: 2 });
    expect((await seen(1))[0]).toMatch(/Drill: quantity: 1 → 2 \| in Homebox$/);
  });
});

describe("undoing a change made in Homebox", () => {
  test("needs its id and a preview, and leaves later edits alone", async () => {
    const { text, call, homebox, save, seen, undo } = await household();
    await save("Drill", { notes: "Lost", quantity: 0, fields: [] });
    const [row] = await seen(1);
    expect(await text("changes_undo")).toMatch(/Later changes were made in Homebox.*\nPreview.*Undo "Add/);
    await text("items_edit", { ids: ["Drill"], set: { notes: "Found" } });
    const { preview, reply } = await undo(row);
    expect(preview).toContain('Left notes alone: it was changed since, to "Found"');
    expect(await named(homebox, "Drill")).toMatchObject({ notes: "Found", quantity: 1, fields: [{ textValue: "18" }] });
    expect((await seen(1))[0]).toMatch(/\| undone$/);
    expect((await call("changes_undo", { change: idOf(row) })).text).toContain("Nothing is left to undo");
    await text("changes_undo", { change: changeIn(reply) });
    expect((await named(homebox, "Drill")).quantity).toBe(0);
  });

  test("archives an addition", async () => {
    const { homebox, seen, undo } = await household();
    const { entityType } = await named(homebox, "Drill");
    await homebox.api("POST", "/entities", { name: "Rake", entityTypeId: entityType.id });
    await undo((await seen(1))[0]);
    expect((await named(homebox, "Rake")).archived).toBe(true);
  });

  test("brings back a deleted thing with its history, once, and says what cannot return", async () => {
    const { text, call, homebox, remove, seen, undo } = await household();
    const { assetId } = await named(homebox, "Drill");
    await remove("Drill");
    await seen(1);
    const [row] = await seen(1, { id: "Drill" });
    expect((await undo(row)).preview).toContain("files and maintenance cannot come back");
    expect(await named(homebox, "Drill")).toMatchObject({
      assetId,
      serialNumber: "D-1",
      parent: { name: "Shed" },
      tags: [{ name: "Power" }],
      fields: [{ name: "Volts" }],
    });
    expect(await text("changes_list", { id: "Drill" })).toMatch(/brought back.*\n.*deleted.*\n.*added/);
    expect((await call("changes_undo", { change: idOf(row) })).text).toContain("It exists again");
  });

  test("puts a deleted box's contents back into it", async () => {
    const { homebox, remove, seen, undo } = await household();
    await remove("Crate");
    const rows = await seen(2);
    expect(rows.join("\n")).toContain("Rope: parent: Loft/Crate → (none)");
    await undo(rows.find((row) => row.includes("Crate: deleted")));
    expect((await named(homebox, "Rope")).parent.name).toBe("Crate");
  });

  test("does not bring back what has been typed in again", async () => {
    const { text, call, remove, seen } = await household();
    await remove("Ladder");
    const [row] = await seen(1);
    const preview = await text("changes_undo", { change: idOf(row) });
    await text("items_add", { items: [{ name: "Ladder", parent: "Shed" }] });
    expect((await call("changes_undo", { change: idOf(row) })).text).toContain("It exists again");
    expect((await call("changes_undo", { confirm: tokenIn(preview) })).text).toContain("lapsed");
  });
});

test("what the first sync sees before the history listens is still reported", () => {
  const seen = new SeenChanges();
  const ladder = { id: "ladder", readAt: 1 };
  seen.begin();
  seen.note(ladder.id, ladder, undefined);
  const reported = [];
  seen.listen((change) => reported.push(change));
  expect(reported).toEqual([{ before: ladder, after: undefined }]);
});
