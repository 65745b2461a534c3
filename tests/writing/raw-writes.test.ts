import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { tools } from "../../overrides/index.ts";
import { apiFor, upload } from "../support/homebox.ts";
import { named, session, stateOf, tokenIn } from "../support/session.ts";

const admin = { ALLOW_ADMIN: "Y" };

async function withLamp(env = {}) {
  const opened = await session({}, env);
  await opened.text("items_add", {
    items: [
      {
        name: "Lamp",
        parent: "Office",
        tags: ["General"],
        notes: "Brass",
        fields: [
          { name: "Watts", value: 40 },
          { name: "Shade", value: "green" },
        ],
      },
    ],
  });
  const { id } = await named(opened.homebox, "Lamp");
  await opened.api("POST", `/entities/${id}/attachments`, upload("a.jpg", "a", { type: "photo" }));
  const { attachments } = await opened.api(
    "POST",
    `/entities/${id}/attachments`,
    upload("b.jpg", "b", { type: "photo" }),
  );
  const entry = await opened.json("items_maintenance_create", {
    id,
    name: "Polish",
    description: "Gently",
    cost: "2.50",
    scheduledDate: "2030-01-01",
  });
  const file = (title: string) => attachments.find((attachment) => attachment.title === title).id;
  return { ...opened, id, entryId: entry.id, primaryId: file("a.jpg"), otherId: file("b.jpg") };
}

describe("each keeps what is not named, and is undone", () => {
  const cases = {
    items_create: [
      () => ({ name: "Fan", manufacturer: "Acme" }),
      ({ Fan }) => expect(Fan).toMatchObject({ quantity: 1, manufacturer: "Acme" }),
    ],
    items_update: [
      ({ id }) => ({ id, notes: "", fields: [{ name: "watts", numberValue: 60 }] }),
      ({ Lamp }, was) =>
        expect(Lamp).toEqual({ ...was, fields: [was.fields[0], { ...was.fields[1], textValue: "60" }] }),
    ],
    items_patch: [
      ({ id }) => ({ id, parentId: null, tagIds: [] }),
      ({ Lamp }, was) => expect(Lamp).toEqual({ ...was, parent: undefined, tags: [] }),
    ],
    items_delete: [({ id }) => ({ id }), ({ Lamp }) => expect(Lamp).toBeUndefined()],
    items_duplicate: [
      ({ id }) => ({ id, copyAttachments: true, copyCustomFields: true, copyMaintenance: true }),
      (things, was) =>
        expect(things["Copy of Lamp"]).toEqual({
          ...was,
          name: "Copy of Lamp",
          assetId: expect.not.stringMatching(was.assetId),
        }),
    ],
    items_attachment_update: [
      ({ id, otherId }) => ({ id, attachmentId: otherId, primary: true }),
      ({ Lamp }) =>
        expect(Lamp.attachments).toMatchObject([
          { title: "a.jpg", primary: false },
          { title: "b.jpg", type: "photo", primary: true },
        ]),
    ],
    items_attachment_delete: [
      ({ id, primaryId }) => ({ id, attachmentId: primaryId }),
      ({ Lamp }) => expect(Lamp.attachments).toHaveLength(1),
    ],
    items_attachment_add_external: [
      ({ id }) => ({ id, externalId: "https://example.com/a", sourceType: "link", attachmentType: "manual" }),
      ({ Lamp }) => expect(Lamp.attachments).toHaveLength(3),
    ],
    items_maintenance_update: [
      ({ entryId }) => ({ entryId, completedDate: "2026-01-01" }),
      ({ Lamp }, was) => expect(Lamp.maintenance).toEqual([{ ...was.maintenance[0], completedDate: "2026-01-01" }]),
    ],
    items_maintenance_delete: [({ entryId }) => ({ entryId }), ({ Lamp }) => expect(Lamp.maintenance).toEqual([])],
    locations_create: [
      () => ({ name: "Nook", parentId: "Office" }),
      ({ Nook }) => expect(Nook).toMatchObject({ parent: "Office", entityType: "Location" }),
    ],
    locations_update: [() => ({ id: "Office", name: "Study" }), ({ Lamp }) => expect(Lamp.parent).toBe("Study")],
    locations_delete: [
      () => ({ id: "Office", moveContentsTo: "Attic" }),
      ({ Lamp }) => expect(Lamp.parent).toBe("Attic"),
    ],
    tags_update: [
      () => ({ id: "General", name: "Misc", parentId: "Important" }),
      ({ Lamp }) => expect(Lamp.tags).toEqual(["Misc"]),
    ],
    tags_delete: [() => ({ id: "General" }), ({ Lamp }) => expect(Lamp.tags).toEqual([])],
    entity_types_update: [() => ({ id: "Item", name: "Thing" }), ({ Lamp }) => expect(Lamp.entityType).toBe("Thing")],
    actions_tag_subtree: [
      () => ({ rootId: "Office", tagName: "Lit" }),
      ({ Lamp, Office }) => expect([Lamp.tags, Office.tags]).toEqual([["General", "Lit"], []]),
    ],
  };

  test.each(Object.keys(cases))("%s", async (name) => {
    const opened = await withLamp();
    const [argsOf, check] = cases[name];
    const before = await stateOf(opened.homebox);
    const reply = await (name.endsWith("_delete") ? opened.confirmed : opened.text)(name, argsOf(opened));
    check((await stateOf(opened.homebox)).things, before.things.Lamp);
    await opened.undo(reply);
    expect(await stateOf(opened.homebox)).toEqual(before);
  });

  test("templates", async () => {
    const { json, text, confirmed, undo, api, homebox } = await withLamp();
    const { id } = await json("templates_create", {
      name: "Bulb",
      defaultDescription: "LED",
      defaultTagIds: ["General"],
      defaultLocationId: "Attic",
      fields: [{ name: "Cap", textValue: "E27" }],
    });
    await text("templates_update", { id, defaultManufacturer: "Acme", fields: [{ name: "Hue", textValue: "warm" }] });
    await text("templates_create_item", { id, name: "Spare", parentId: "Office" });
    expect(await named(homebox, "Spare")).toMatchObject({
      description: "LED",
      manufacturer: "Acme",
      tags: [{ name: "General" }],
      fields: { length: 2 },
    });
    await undo(await confirmed("templates_delete", { id }));
    const [{ id: newId }] = await api("GET", "/templates");
    expect(await api("GET", `/templates/${newId}`)).toMatchObject({
      defaultManufacturer: "Acme",
      defaultLocation: { name: "Attic" },
      fields: { length: 2 },
    });
  });
});

test.each([
  ["items_update", { id: "Office", name: "x" }, "a place, not an item"],
  ["locations_delete", { id: "Lamp" }, "an item, not a place"],
  [
    "items_update",
    { id: "Lamp", name: "x", fields: [{ name: "A", type: "colour" }] },
    "must be text, number or boolean",
  ],
  ["items_create", { name: "x", parentId: "Nowhere" }, "There is no item or place"],
  ["items_maintenance_create", { id: "Lamp", name: "x" }, "needs a scheduledDate"],
  ["items_maintenance_create", { id: "Lamp", name: "x", scheduledDate: "03/04/2030" }, "YYYY-MM-DD"],
  ["tags_update", { id: "General", parentId: "General" }, "under itself"],
  ["entity_types_delete", { id: "Item" }, "must get another first"],
  ["items_delete", {}, "id must be given"],
])("%s %j is refused by name", async (name, args, cause) => {
  const { call, writes } = await withLamp();
  const count = writes().length;
  expect(await call(name, args)).toMatchObject({ isError: true, text: expect.stringContaining(cause) });
  expect(writes()).toHaveLength(count);
});

test("a field's value is the one that was meant, however the others are filled", async () => {
  const { text, call, json, homebox, id } = await withLamp();
  const blank = { textValue: "", numberValue: 0, booleanValue: false };
  const fields = [
    { ...blank, name: "Shade" },
    { ...blank, name: "Watts" },
    { name: "Size", type: "number", textValue: "5" },
    { name: "Code", type: "text", numberValue: 7 },
  ];
  expect((await json("items_update", { id, fields })).fields).toMatchObject([
    { numberValue: 0 },
    { textValue: "green" },
    { numberValue: 5 },
    { textValue: "7" },
  ]);
  const twins = await homebox.edit(id, {
    fields: ["a", "b"].map((textValue) => ({ name: "Key", type: "text", textValue })),
  });
  expect((await call("items_update", { id, fields: [{ id: twins.fields[0].id, name: "Spare" }] })).text).toContain(
    "would lose a value",
  );
  const template = await json("templates_create", { name: "Book", fields: [{ name: "ISBN" }] });
  await text("templates_create_item", { id: template.id, name: "Novel", parentId: "Office" });
  expect((await named(homebox, "Novel")).fields).toMatchObject([{ name: "ISBN", textValue: "" }]);
});

test("a dry run reaches sub-places and archived items, and makes no tag", async () => {
  const { text, json, writes } = await withLamp();
  await text("items_add", { items: [{ name: "Old", parent: "Office/Drawer", archived: true }] });
  const count = writes().length;
  expect(await json("actions_tag_subtree", { rootId: "Office", tagName: "Lit", dryRun: true })).toMatchObject({
    affectedCount: 2,
    results: [{ status: "would-tag" }, { status: "would-tag" }],
  });
  expect(writes()).toHaveLength(count);
});

describe("admin", () => {
  test("one field of a collection, user or notifier changes, after a preview that says it is final", async () => {
    const { text, confirmed, api } = await session({}, admin);
    expect(await text("group_update", { name: "Villa" })).toContain("cannot be undone");
    await confirmed("group_update", { name: "Villa" });
    await confirmed("users_self_update", { name: "Keeper" });
    const { id } = JSON.parse(await confirmed("notifiers_create", { name: "Chat", url: "discord://token@channel" }));
    await confirmed("notifiers_update", { id, name: "Alerts" });
    expect(await api("GET", "/groups")).toMatchObject({ name: "Villa", currency: expect.stringMatching(/usd/i) });
    expect((await api("GET", "/users/self")).item).toMatchObject({
      name: "Keeper",
      email: expect.stringContaining("@"),
    });
    expect(await api("GET", "/notifiers")).toMatchObject([
      { name: "Alerts", isActive: true, url: "discord://token@channel" },
    ]);
  });

  test("a new currency shows at once", async () => {
    const { text, confirmed } = await withLamp(admin);
    await confirmed("group_update", { currency: "EUR" });
    expect(await text("items_search")).toContain("0.00 EUR");
  });

  test("a stale confirmation overwrites nothing", async () => {
    const { text, call, api } = await session({}, admin);
    const confirm = tokenIn(await text("group_update", { name: "Villa" }));
    await api("PUT", "/groups", { name: "Theirs", currency: "EUR" });
    expect((await call("group_update", { confirm })).text).toContain("changed in Homebox since the preview");
    expect((await api("GET", "/groups")).name).toBe("Theirs");
  });

  test("a password changes, and reaches no reply, log or file", async () => {
    const { text, homebox, dataDir, stderr } = await session({}, admin);
    const password = "a-new-long-password";
    const preview = await text("users_change_password", { current: homebox.password, new: password });
    const stored = () =>
      readdirSync(dataDir, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"));
    const seen = [
      preview,
      ...stored(),
      await text("users_change_password", { confirm: tokenIn(preview) }),
      await text("changes_list"),
      ...stored(),
      stderr(),
    ].join();
    for (const secret of [password, homebox.password, homebox.apiKey]) expect(seen).not.toContain(secret);
    expect(
      (await apiFor(homebox.url)("POST", "/users/login", { username: homebox.username, password })).token,
    ).toBeTruthy();
  });
});

describe.each([
  ["READONLY=Y", { READONLY: "Y", ALLOW_ADMIN: "Y" }, (risk: string) => risk !== "read"],
  ["no ALLOW_ADMIN", {}, (risk: string) => risk === "admin"],
])("with %s", (_, env, isForbidden) => {
  test("no route sends such a write", async () => {
    const { call, writes, proxy } = await session({}, env);
    for (const { name, writesOnConfirm } of tools.filter(({ risk }) => isForbidden(risk))) {
      const given = writesOnConfirm ? { confirm: "token" } : {};
      for (const [route, args] of [
        [name, given],
        ["tools_read", { name, arguments: given }],
        ["tools_write", { name, arguments: given }],
      ]) {
        expect(await call(route, args), `${route} ${name}`).toMatchObject({
          isError: true,
          text: expect.stringMatching(/READONLY|ALLOW_ADMIN|tools_write/),
        });
      }
    }
    expect([...writes(), ...proxy.requests.filter(({ query }) => query.has("print"))]).toEqual([]);
  });
});
