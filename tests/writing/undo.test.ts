import { appendFileSync, readdirSync, readFileSync, renameSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { Journal } from "../../src/changes/journal/journal.ts";
import { prune } from "../../src/changes/journal/retention.ts";
import { connect } from "../support/client.ts";
import { upload } from "../support/homebox.ts";
import { changeIn, named, session, stateOf, tokenIn } from "../support/session.ts";

const failure = (cause: string) => ({ isError: true, text: expect.stringContaining(cause) });
const fileOf = (dataDir: string, change: string) =>
  join(
    dataDir,
    readdirSync(dataDir, { recursive: true, encoding: "utf8" }).find((name) =>
      name.endsWith(`journal/${change}.jsonl`),
    ),
  );

/** A box in the garage with something in it, files and maintenance. */
async function withBox() {
  const opened = await session();
  const { text, api, homebox } = opened;
  await text("items_add", {
    items: [
      {
        name: "Box",
        parent: "Garage",
        tags: ["General"],
        serialNumber: "B1",
        purchasePrice: 12,
        fields: [{ name: "Litres", value: 40 }],
      },
      { name: "Rope", parent: "Box" },
    ],
  });
  const box = await named(homebox, "Box");
  await api("POST", `/entities/${box.id}/attachments`, upload("side.jpg", "side", { type: "photo" }));
  await api(
    "POST",
    `/entities/${box.id}/attachments`,
    upload("front.jpg", "front", { type: "photo", primary: "true" }),
  );
  await api("POST", `/entities/${box.id}/attachments`, upload("receipt.txt", "paid", { type: "receipt" }));
  await text("items_attachment_add_external", { id: "Box", externalId: "https://example.com/manual", title: "Manual" });
  await text("maintenance_log", { id: "Box", name: "Dust", scheduledDate: "2030-01-01", cost: 1 });
  return { ...opened, box };
}

describe("removing", () => {
  test("archives at once by default", async () => {
    const { text, homebox } = await withBox();
    await text("items_remove", { ids: ["Rope"] });
    expect(await named(homebox, "Rope")).toMatchObject({ archived: true, parent: { name: "Box" } });
  });

  test("a delete can be the very first change", async () => {
    const { confirmed, homebox } = await session();
    await confirmed("items_remove", { ids: ["Attic"], permanent: true });
    expect((await stateOf(homebox)).things.Attic).toBeUndefined();
  });

  test("a top-level container needs to be told where its contents go", async () => {
    const { call, confirmed, homebox } = await withBox();
    expect(await call("items_remove", { ids: ["Garage"], permanent: true })).toMatchObject(failure("moveContentsTo"));
    expect(await call("items_remove", { ids: ["Garage"], moveContentsTo: "Rope" })).toMatchObject(
      failure("inside itself"),
    );
    await confirmed("items_remove", { ids: ["Garage", "Box"], permanent: true, moveContentsTo: "Attic" });
    expect((await named(homebox, "Rope")).parent.name).toBe("Attic");
  });

  test("a preview lapses when something is put into the container", async () => {
    const { text, call, api, box } = await withBox();
    const preview = await text("items_remove", { ids: ["Box"], permanent: true });
    await api("POST", "/entities", { name: "Late", parentId: box.id });
    expect(await call("items_remove", { confirm: tokenIn(preview) })).toMatchObject(failure("lapsed"));
  });

  test("nothing is deleted if a file cannot be saved first", async () => {
    const { text, call, proxy, homebox } = await withBox();
    const preview = await text("items_remove", { ids: ["Box"], permanent: true });
    proxy.failNext(/GET .*attachments/, { status: 500 });
    expect(await call("items_remove", { confirm: tokenIn(preview) })).toMatchObject(failure("could not be saved"));
    expect((await named(homebox, "Box")).attachments).toHaveLength(4);
  });
});

describe("undo", () => {
  test("after a restart, brings back a deleted thing whole, and older changes follow it", async () => {
    const { text, confirmed, homebox, settings, dataDir } = await withBox();
    const first = await stateOf(homebox);
    const edit = await text("items_edit", { ids: ["Box"], set: { notes: "Dented" } });
    const chore = await text("maintenance_log", { id: "Box", name: "Dust", completedDate: "2026-01-01" });
    const second = await stateOf(homebox);
    const removal = await confirmed("items_remove", { ids: ["Box"], permanent: true });
    expect((await named(homebox, "Rope")).parent.name).toBe("Garage");

    const later = await connect({ ...settings, HOMEBOX_MCP_DATA_DIR: dataDir });
    onTestFinished(later.close);
    await Promise.all([1, 2].map(() => later.call("changes_undo", { change: changeIn(removal) })));
    expect(await stateOf(homebox)).toEqual(second);
    for (const reply of [chore, edit]) await later.text("changes_undo", { change: changeIn(reply) });
    expect(await stateOf(homebox)).toEqual(first);
  });

  test("gives a new asset ID if the old one was taken, and says so", async () => {
    const { confirmed, undo, api, homebox } = await withBox();
    const { assetId } = await named(homebox, "Rope");
    const removal = await confirmed("items_remove", { ids: ["Rope"], permanent: true });
    expect((await api("POST", "/entities", { name: "Usurper" })).assetId).toBe(assetId);
    expect(await undo(removal)).toContain('now belongs to "Usurper"');
    expect((await named(homebox, "Rope")).assetId).not.toBe(assetId);
  });

  test("leaves alone what was edited in Homebox since, and reports it", async () => {
    const { text, undo, homebox, box } = await withBox();
    const reply = await text("items_edit", {
      ids: ["Box"],
      set: { notes: "ours", manufacturer: "Ours" },
      addTags: ["Important"],
    });
    await homebox.edit(box.id, { notes: "theirs", modelNumber: "M" });
    expect(await undo(reply)).toContain('Left notes alone: it was changed since, to "theirs"');
    expect(await named(homebox, "Box")).toMatchObject({
      notes: "theirs",
      modelNumber: "M",
      manufacturer: "",
      tags: [{ name: "General" }],
    });
  });

  test("keeps an added thing that has been used since, with its place and tag", async () => {
    const { text, undo, homebox } = await session();
    const reply = await text("items_add", {
      items: [{ name: "Vase", parent: "Hall", tags: ["Glass"] }, { name: "Mat" }],
    });
    await homebox.edit((await named(homebox, "Vase")).id, { notes: "Chipped" });
    expect(await undo(reply)).toContain("Kept, because it was changed since (notes)");
    const { things } = await stateOf(homebox);
    expect(things.Vase).toMatchObject({ parent: "Hall", tags: ["Glass"] });
    expect(things.Mat).toBeUndefined();
  });

  test("without an id it previews the latest; an undo can be undone, and not done twice", async () => {
    const { text, call, undo, homebox } = await withBox();
    const reply = await text("items_edit", { ids: ["Rope"], set: { quantity: 5 } });
    const preview = await text("changes_undo");
    expect(preview).toMatch(/^Recent changes:[\s\S]*quantity: 5 → 1/);
    const undone = await text("changes_undo", { confirm: tokenIn(preview) });
    expect(await call("changes_undo", { change: changeIn(reply) })).toMatchObject(failure("already undone"));
    expect(await text("changes_list")).toMatch(/Edit Rope .*\| undone/);
    await undo(undone);
    expect((await named(homebox, "Rope")).quantity).toBe(5);
  });

  test("a merge keeps the fields, files and contents of both, and is undone whole", async () => {
    const { text, confirmed, undo, homebox } = await withBox();
    await text("items_add", {
      items: [
        {
          name: "Tub",
          serialNumber: "T9",
          manufacturer: "Acme",
          tags: ["Important"],
          fields: [{ name: "Litres", value: 45 }],
        },
      ],
    });
    const before = await stateOf(homebox);
    const reply = await confirmed("items_merge", { keep: "Tub", duplicate: "Box" });
    const { things } = await stateOf(homebox);
    const { attachments, maintenance } = before.things.Box;
    expect(things.Box).toBeUndefined();
    expect(things.Tub).toMatchObject({
      serialNumber: "T9",
      purchasePrice: 12,
      parent: "Garage",
      tags: ["General", "Important"],
      attachments,
      maintenance,
    });
    expect(
      things.Tub.fields.map(({ name, textValue, numberValue }) => `${name}=${textValue || numberValue}`).sort(),
    ).toEqual(["Litres (merged)=40", "Litres=45", "name (merged)=Box", "serialNumber (merged)=B1"]);
    expect(things.Rope.parent).toBe("Tub");
    await undo(reply);
    expect(await stateOf(homebox)).toEqual(before);
  });
});

describe("a merge", () => {
  async function withTwins() {
    const opened = await withBox();
    await opened.text("items_add", { items: [{ name: "Tub" }] });
    return { ...opened, preview: await opened.text("items_merge", { keep: "Tub", duplicate: "Box" }) };
  }

  test("of a thing that was itself merged keeps the values of all three", async () => {
    const { text, confirmed, homebox } = await session();
    await text("items_add", { items: ["Pan", "Pot", "Wok"].map((name) => ({ name, serialNumber: `${name}-1` })) });
    await confirmed("items_merge", { keep: "Pot", duplicate: "Pan" });
    await confirmed("items_merge", { keep: "Wok", duplicate: "Pot" });
    const { fields } = await named(homebox, "Wok");
    expect(fields.map(({ textValue }) => textValue).sort()).toEqual(["Pan", "Pan-1", "Pot", "Pot-1"]);
  });

  test("does not delete a file that came after its preview", async () => {
    const { call, api, box, homebox, preview } = await withTwins();
    await api("POST", `/entities/${box.id}/attachments`, upload("late.txt", "late"));
    expect(await call("items_merge", { confirm: tokenIn(preview) })).toMatchObject(
      failure('files or maintenance of "Box"'),
    );
    expect((await named(homebox, "Box")).attachments).toHaveLength(5);
  });

  test("keeps the copies while the duplicate cannot be brought back", async () => {
    const { text, call, proxy, homebox, preview } = await withTwins();
    const before = await stateOf(homebox);
    const change = changeIn(await text("items_merge", { confirm: tokenIn(preview) }));
    proxy.failNext(/POST .*entities$/, { cut: "before" });
    expect((await call("changes_undo", { change })).isError).toBe(true);
    expect(await named(homebox, "Tub")).toMatchObject({ serialNumber: "B1", attachments: { length: 4 } });
    await text("changes_undo", { confirm: tokenIn(await text("changes_undo")) });
    expect(await stateOf(homebox)).toEqual(before);
  });
});

describe("bringing back", () => {
  test("works when the type has gone, and a place stays a place", async () => {
    const { text, confirmed, undo, api, homebox } = await session();
    const types = [
      await api("POST", "/entity-types", { name: "Gadget" }),
      await api("POST", "/entity-types", { name: "Bay", isLocation: true }),
    ];
    await text("items_search", { where: "type:Bay" });
    await text("items_add", {
      items: [
        { name: "Drone", type: "Gadget" },
        { name: "Dock", type: "Bay" },
      ],
    });
    const removal = await confirmed("items_remove", { ids: ["Drone", "Dock"], permanent: true });
    for (const { id } of types) await api("DELETE", `/entity-types/${id}`);
    await undo(removal);
    expect((await stateOf(homebox)).things).toMatchObject({
      Drone: { entityType: "Item" },
      Dock: { entityType: "Location" },
    });
  });

  test("many things at once gives each its own asset ID again", async () => {
    const { text, confirmed, undo, homebox } = await session();
    await text("items_add", { items: Array.from({ length: 10 }, (_, n) => ({ name: `Cup ${n}` })) });
    const before = await stateOf(homebox);
    for (const step of [3, 7]) {
      const ids = Array.from({ length: 10 }, (_, n) => `Cup ${(n * step) % 10}`);
      await undo(await confirmed("items_remove", { ids, permanent: true }));
      expect(await stateOf(homebox)).toEqual(before);
    }
  });

  test("a tag or place puts it back into templates", async () => {
    const { json, confirmed, undo, api } = await session();
    const { id } = await json("templates_create", {
      name: "Book",
      defaultTagIds: ["General"],
      defaultLocationId: "Attic",
    });
    await undo(await confirmed("tags_delete", { id: "General" }));
    await undo(await confirmed("locations_delete", { id: "Attic" }));
    expect(await api("GET", `/templates/${id}`)).toMatchObject({
      defaultTags: [{ name: "General" }],
      defaultLocation: { name: "Attic" },
    });
  });

  test("after a redo, the change can be undone again, once", async () => {
    const { text, confirmed, undo, homebox } = await withBox();
    const before = await stateOf(homebox);
    const removal = await confirmed("items_remove", { ids: ["Box"], permanent: true });
    const redo = await undo(await undo(removal));
    expect(await text("changes_list", { change: changeIn(removal) })).not.toContain("undone");
    await undo(removal);
    await text("changes_undo", { change: changeIn(redo) });
    expect(await stateOf(homebox)).toEqual(before);
  });
});

describe("the journal", () => {
  test("survives a torn last line", async () => {
    const { text, undo, dataDir, homebox } = await withBox();
    const reply = await text("items_edit", { ids: ["Rope"], set: { quantity: 5 } });
    appendFileSync(fileOf(dataDir, changeIn(reply)), '\n{"step":1,"intent":{"ki');
    await undo(reply);
    expect((await named(homebox, "Rope")).quantity).toBe(1);
  });

  test("has a format version, and refuses a newer one by name", async () => {
    const { text, call, dataDir } = await withBox();
    const change = changeIn(await text("items_edit", { ids: ["Rope"], set: { quantity: 5 } }));
    const file = fileOf(dataDir, change);
    writeFileSync(file, readFileSync(file, "utf8").replace('"format":1,', '"format":2,'));
    expect(await call("changes_undo", { change })).toMatchObject(failure("newer homebox-mcp"));
  });

  test("drops what is past its age or size, with the files that only it needed", async () => {
    const { text, confirmed, dataDir } = await withBox();
    const removal = changeIn(await confirmed("items_remove", { ids: ["Box"], permanent: true }));
    const old = changeIn(await text("items_edit", { ids: ["Rope"], set: { quantity: 2 } }));
    const newest = changeIn(await text("items_edit", { ids: ["Rope"], set: { quantity: 3 } }));
    const journal = new Journal(dirname(fileOf(dataDir, removal)));
    const files = join(journal.folder, "files");
    const longAgo = Date.now() - 91 * 86_400_000;
    renameSync(fileOf(dataDir, old), join(journal.folder, `${longAgo.toString(36)}.jsonl`));
    for (const name of readdirSync(files)) utimesSync(join(files, name), longAgo / 1000, longAgo / 1000);
    const count = journal.list().length;

    await prune(journal, files);
    expect([journal.list().length, readdirSync(files).length]).toEqual([count - 1, 3]);
    await prune(journal, files, 10);
    expect([journal.list().map(({ id }) => id), readdirSync(files)]).toEqual([[newest], []]);
  });
});
