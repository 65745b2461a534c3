import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { digest } from "../../src/base/store.ts";
import { root } from "../support/build.ts";
import { connect } from "../support/client.ts";
import { startHomebox } from "../support/homebox.ts";
import { allEntities, attachTo, stateOf } from "../support/records.ts";

const fixture = join(root, "tests/fixtures/journal-format-1");
const journalFiles = readdirSync(join(fixture, "journal"), { recursive: true, encoding: "utf8" }).filter((name) =>
  statSync(join(fixture, "journal", name)).isFile(),
);
const recordedChanges = journalFiles.flatMap((name) => /^[\da-z]{8}(?=\.jsonl|-undoes)/.exec(name) ?? []).sort();
const ID_OR_STAMP = /[\da-f]{8}-[\da-f-]{27}|\d{4}-\d\d-\d\dT[\d:.]+Z/g;

/** A Homebox that holds what the recorded one did. It chooses its own ids and stamps, which `translate` puts in. */
async function homeboxAsOf(moment: "before" | "after") {
  const homebox = await startHomebox();
  onTestFinished(homebox.close);
  const { api } = homebox;
  const { types, tags, templates, things } = JSON.parse(readFileSync(join(fixture, `${moment}.json`), "utf8"));
  const renamed = new Map<string, string>();
  const translate = (text: string) => text.replace(ID_OR_STAMP, (old) => renamed.get(old) ?? old);
  const post = async (path: string, { id, ...body }) => renamed.set(id, (await api("POST", path, body)).id);

  for (const { id } of await allEntities(homebox)) await api("DELETE", `/entities/${id}`);
  for (const path of ["/tags", "/entity-types"])
    for (const { id } of await api("GET", path)) await api("DELETE", `${path}/${id}`);
  for (const type of types) await post("/entity-types", type);
  for (const tag of tags) await post("/tags", tag);
  for (const template of templates) await post("/templates", template);
  for (const { id: thingId, updatedAt, files = [], maintenance = [], ...recorded } of things) {
    const body = JSON.parse(translate(JSON.stringify(recorded)));
    await post("/entities", { id: thingId, ...body });
    const path = `/entities/${renamed.get(thingId)}`;
    // The half-made thing never had its PUT.
    if (body.quantity) await api("PUT", path, body);
    for (const entry of maintenance) await post(`${path}/maintenance`, entry);
    for (const { id, ...file } of files) renamed.set(id, await attachTo(homebox, renamed.get(thingId), file));
    renamed.set(updatedAt, (await api("GET", path)).updatedAt);
  }
  return { ...homebox, translate };
}

/** Today's server, started on the recorded journal. Changes expire, so their times are moved to yesterday. */
async function upgraded() {
  const homebox = await homeboxAsOf("after");
  const dataDir = mkdtempSync(join(tmpdir(), "upgraded-"));
  const { item: user } = await homebox.api("GET", "/users/self");
  const group = await homebox.api("GET", "/groups");
  const folder = join(dataDir, "people", digest(user.id), digest(group.id), "journal");
  const shift = Date.now() - 86_400_000 - Number.parseInt(recordedChanges[0], 36);
  const moved = (text: string) =>
    text
      .replace(new RegExp(recordedChanges.join("|"), "g"), (id) => (Number.parseInt(id, 36) + shift).toString(36))
      .replace(/(?<="at":")[^"]+/g, (at) => new Date(Date.parse(at) + shift).toISOString())
      .replace(/(?<="mayLandUntil":)\d+/g, (time) => String(Number(time) + shift));
  for (const name of journalFiles) {
    const path = join(folder, moved(name));
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, homebox.translate(moved(readFileSync(join(fixture, "journal", name), "utf8"))));
  }
  const server = await connect({ ...homebox.env, READONLY: "N", HOMEBOX_MCP_DATA_DIR: dataDir });
  onTestFinished(() => server.close().then(() => rmSync(dataDir, { recursive: true, force: true })));
  const history = (await server.text("changes_list", { limit: 100 })).split("\n");
  const lineOf = (title: string) => history.find((line) => line.includes(`${title} |`));
  return { ...server, homebox, history, lineOf, changes: recordedChanges.map(moved) };
}

/** Without what a write of today's may change unasked: a box's flag, and the text that shows a number. */
async function thingsIn(homebox) {
  const state = await stateOf(homebox);
  for (const thing of Object.values(state.things)) {
    delete thing.syncChildEntityLocations;
    for (const field of thing.fields) if (field.type !== "text") delete field.textValue;
  }
  return state;
}

test("every change is listed, with what it did", async () => {
  const { history, lineOf, changes, text } = await upgraded();
  expect(history.flatMap((line) => /^[\da-z]{8,9}(?= \d{4}-)/.exec(line) ?? [])).toEqual(changes.toReversed());
  expect(lineOf("Edit Lamp")).toContain('notes: "Brass" → "Dented"');
  expect(lineOf("Delete Kettle")).toMatch(/\| undone$/);
  expect(await text("changes_list", { change: lineOf("Delete Crate").split(" ")[0] })).toMatch(
    /Rope \| parent: Garage\/Crate → Garage[\s\S]*Crate \| deleted/,
  );
});

test("its changes are in each thing's history", async () => {
  const { text } = await upgraded();
  expect(await text("changes_list", { id: "Rope" })).toContain("parent: Garage/Crate → Garage");
  expect(await text("changes_list", { id: "Crate" })).toMatch(/Crate \| deleted\n/);
});

test("open steps are settled by what Homebox holds, and the tipped-out box is filled again", async () => {
  const { lineOf, homebox } = await upgraded();
  expect(lineOf("Delete Radio")).toContain("Radio: deleted");
  expect(lineOf('Attach "fan.txt"')).toContain('added file "fan.txt"');
  expect(lineOf('Edit maintenance "Wind"')).toContain("cost:");
  expect(lineOf('Delete maintenance "Oil"')).toContain("Clock: deleted");
  expect(lineOf("Edit Trunk")).toContain('"Oak"');
  expect(lineOf("actions_create_missing_thumbnails")).toContain("unknown");
  for (const title of ["Add Half made", 'Attach "desk.txt"', "Edit Bolts"]) expect(lineOf(title)).toContain("1 failed");

  const { "Half made": _, ...things } = (await thingsIn(await homeboxAsOf("after"))).things;
  for (const name of ["Hat", "Tin"]) things[name].parent = "Trunk";
  expect((await thingsIn(homebox)).things).toEqual(things);
});

test("undoing all of it, newest first, gives back what Homebox held before", async () => {
  const { history, text, homebox } = await upgraded();
  const undoable = history.filter(
    (line) => /^\S+ \d{4}-/.test(line) && !/ Undo "|nothing to undo|\| undone/.test(line),
  );
  expect(undoable).toHaveLength(18);
  for (const line of undoable) await text("changes_undo", { change: line.split(" ")[0] });

  expect(await thingsIn(homebox)).toEqual(await thingsIn(await homeboxAsOf("before")));
  expect(await homebox.api("GET", "/templates")).toEqual([]);
  expect((await homebox.api("GET", "/entity-types")).map(({ name }) => name).sort()).toEqual(["Item", "Location"]);
});

test("an undo can still be undone", async () => {
  const { lineOf, text, homebox } = await upgraded();
  await text("changes_undo", { change: lineOf('Undo "Delete Kettle"').split(" ")[0] });
  expect((await stateOf(homebox)).things.Kettle).toBeUndefined();
});
