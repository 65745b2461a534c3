import { describe, expect, test } from "vitest";
import { connect } from "../support/client.ts";
import { allEntities, attachTo, named, session, stateOf, tokenIn } from "../support/session.ts";

const RECEIPT = { title: "receipt.txt", content: "paid", type: "receipt" };

/** Two drills in the garage, and a crate in the attic. */
async function withDrills(...options: Parameters<typeof session>) {
  const opened = await session(...options);
  const { text, call, homebox, writes } = opened;
  await text("items_add", {
    items: [
      { name: "Drill", parent: "Garage", tags: ["General"] },
      { name: "Drill", parent: "Garage", tags: ["General"] },
      { name: "Crate", parent: "Attic" },
    ],
  });
  const [a, b] = (await allEntities(homebox)).filter(({ name }) => name === "Drill").map(({ id }) => id);
  const preview = async (name: string, args: Record<string, unknown> = {}) => tokenIn(await text(name, args));
  const expectLapsed = async (confirm: string, cause = "lapsed") => {
    const sent = writes().length;
    expect(await call("items_edit", { confirm })).toMatchObject({
      isError: true,
      text: expect.stringContaining(cause),
    });
    expect(writes()).toHaveLength(sent);
  };
  const drills = async () => (await allEntities(homebox)).filter(({ name }) => name === "Drill");
  const idOf = async (name: string) => (await named(homebox, name)).id;
  return { ...opened, a, b, preview, expectLapsed, drills, idOf };
}

describe("a merge's preview", () => {
  test("lapses once the opposite merge is applied", async () => {
    const { text, preview, expectLapsed, a, b } = await withDrills();
    const first = await preview("items_merge", { keep: a, duplicate: b });
    const second = await preview("items_merge", { keep: b, duplicate: a });
    await text("items_merge", { confirm: first });
    await expectLapsed(second);
  });

  test("leaves one copy when two servers confirm opposite merges at once", async () => {
    const { call, preview, settings, drills, a, b } = await withDrills();
    const other = await connect(settings, { transport: "stdio" });
    const first = await preview("items_merge", { keep: a, duplicate: b });
    const second = tokenIn(await other.text("items_merge", { keep: b, duplicate: a }));
    const replies = await Promise.all([
      call("items_merge", { confirm: first }),
      other.call("items_merge", { confirm: second }),
    ]).finally(other.close);
    expect(replies.filter(({ text }) => text.includes("lapsed"))).toHaveLength(1);
    expect(await drills()).toHaveLength(1);
  });

  test("lapses when the kept item is deleted", async () => {
    const { api, preview, expectLapsed, a, b } = await withDrills();
    const token = await preview("items_merge", { keep: a, duplicate: b });
    await api("DELETE", `/entities/${a}`);
    await expectLapsed(token);
  });

  test("lapses when the kept item loses a file or a note that both had", async () => {
    const { api, homebox, preview, expectLapsed, a, b } = await withDrills();
    const file = await attachTo(homebox, a, RECEIPT);
    await attachTo(homebox, b, RECEIPT);
    for (const id of [a, b]) await homebox.edit(id, { notes: "Chuck key in the lid" });
    const withFile = await preview("items_merge", { keep: a, duplicate: b });
    await api("DELETE", `/entities/${a}/attachments/${file}`);
    await expectLapsed(withFile, 'files or maintenance of "Drill"');
    const withNote = await preview("items_merge", { keep: a, duplicate: b });
    await homebox.edit(a, { notes: "" });
    await expectLapsed(withNote);
  });

  test("lapses when the kept item loses a maintenance entry that both had", async () => {
    const { api, preview, expectLapsed, a, b } = await withDrills();
    const entry = { name: "Oil", completedDate: "2024-01-01", cost: "0" };
    const { id } = await api("POST", `/entities/${a}/maintenance`, entry);
    await api("POST", `/entities/${b}/maintenance`, entry);
    const token = await preview("items_merge", { keep: a, duplicate: b });
    await api("DELETE", `/maintenance/${id}`);
    await expectLapsed(token);
  });

  test("spares the duplicate when the kept item is deleted midway", async () => {
    const { call, text, api, proxy, preview, drills, a, b } = await withDrills();
    await text("items_add", { items: [{ name: "Bit", parent: b }] });
    const token = await preview("items_merge", { keep: a, duplicate: b });
    let isMoved = false;
    proxy.setRule(async ({ method, path }) => {
      if (method === "PATCH" || method === "PUT") isMoved = true;
      if (isMoved && method === "GET" && path.endsWith(b)) await api("DELETE", `/entities/${a}`).catch(() => {});
      return undefined;
    });
    expect((await call("items_merge", { confirm: token })).text).toContain(
      "the item that was to stay has been deleted",
    );
    expect(await drills()).toMatchObject([{ id: b }]);
  });
});

describe("a merge keeps", () => {
  test("notes and codes that differ only in case, but one spelling of a name", async () => {
    const { confirmed, homebox, a, b } = await withDrills();
    await homebox.edit(a, { notes: "key: abcDEF", serialNumber: "aB1", manufacturer: "Bosch" });
    await homebox.edit(b, { notes: "key: ABCdef", serialNumber: "Ab1", manufacturer: "BOSCH" });
    await confirmed("items_merge", { keep: a, duplicate: b });
    expect(await named(homebox, "Drill")).toMatchObject({
      notes: "key: abcDEF\nkey: ABCdef",
      manufacturer: "Bosch",
      fields: [{ name: "serialNumber (merged)", textValue: "Ab1" }],
    });
  });

  test("the same bytes under another type, and a true twin once", async () => {
    const { confirmed, homebox, a, b } = await withDrills();
    await attachTo(homebox, a, { ...RECEIPT, type: "attachment" });
    await attachTo(homebox, b, RECEIPT);
    for (const id of [a, b]) await attachTo(homebox, id, { title: "manual.txt", content: "read", type: "manual" });
    await confirmed("items_merge", { keep: a, duplicate: b });
    expect((await stateOf(homebox)).things.Drill.attachments).toMatchObject([
      { type: "manual", content: "read" },
      { type: "attachment", content: "paid" },
      { type: "receipt", content: "paid" },
    ]);
  });

  test("an item that lay deep inside its duplicate", async () => {
    const { text, confirmed, homebox, a, b } = await withDrills();
    await text("items_edit", { ids: ["Crate"], set: { parent: b } });
    await text("items_edit", { ids: [a], set: { parent: "Crate" } });
    await confirmed("items_merge", { keep: a, duplicate: b });
    expect((await stateOf(homebox)).things).toMatchObject({ Drill: { parent: "Garage" }, Crate: { parent: "Drill" } });
  });
});

describe("a filter's preview", () => {
  test.each([
    ["items_remove", { permanent: true }],
    ["items_remove", {}],
    ["items_edit", { addTags: ["Important"] }],
  ])("of %s %j lapses when a receipt comes", async (tool, args) => {
    const { homebox, preview, expectLapsed, a } = await withDrills();
    const token = await preview(tool, { where: "no:receipt", ...args });
    await attachTo(homebox, a, RECEIPT);
    await expectLapsed(token, '"Drill"');
  });

  test("lapses when a thing's container leaves the place", async () => {
    const { text, homebox, preview, expectLapsed, idOf } = await withDrills();
    await text("items_add", { items: [{ name: "Fan", parent: "Crate", purchaseDate: "2024-01-01" }] });
    const token = await preview("items_shift_dates", { where: "in:Attic name:Fan", days: 1 });
    await homebox.edit(await idOf("Crate"), { parentId: await idOf("Garage") });
    await expectLapsed(token, '"Fan"');
  });

  test("is refused when the tag that it names has gone", async () => {
    const { api, preview, expectLapsed } = await withDrills();
    const token = await preview("items_remove", { where: "tag:General" });
    const tag = (await api("GET", "/tags")).find(({ name }) => name === "General");
    await api("DELETE", `/tags/${tag.id}`);
    await expectLapsed(token, 'no tag "General"');
  });

  test("outlasts changes that it did not rely on, and leaves new matches alone", async () => {
    const { text, homebox, preview, drills, idOf, a } = await withDrills();
    const token = await preview("items_edit", { where: "name:Drill", set: { parent: "Attic" } });
    await attachTo(homebox, a, RECEIPT);
    await homebox.edit(await idOf("Crate"), { notes: "Damp" });
    await text("items_add", { items: [{ name: "Drill", parent: "Kitchen" }] });
    await text("items_edit", { confirm: token });
    expect((await drills()).map(({ parent }) => parent.name).sort()).toEqual(["Attic", "Attic", "Kitchen"]);
  });
});

describe("a preview lapses", () => {
  test("when a thing to delete gets maintenance", async () => {
    const { api, preview, expectLapsed, a } = await withDrills();
    const token = await preview("items_remove", { ids: [a], permanent: true });
    await api("POST", `/entities/${a}/maintenance`, { name: "Oil", completedDate: "2024-01-01", cost: "0" });
    await expectLapsed(token);
  });

  test("when the destination of a move is itself moved", async () => {
    const { homebox, preview, expectLapsed, idOf } = await withDrills();
    const token = await preview("items_edit", { where: "name:Drill", set: { parent: "Crate" } });
    await homebox.edit(await idOf("Attic"), { parentId: await idOf("Basement") });
    await expectLapsed(token, '"Crate"');
  });

  test("when a tag to delete is put on another thing", async () => {
    const { text, preview, expectLapsed } = await withDrills();
    const token = await preview("tags_delete", { id: "General" });
    await text("items_edit", { ids: ["Crate"], addTags: ["General"] });
    await expectLapsed(token, '"General"');
  });

  test("when a serial to import turns up under another name", async () => {
    const { homebox, preview, expectLapsed, a } = await withDrills();
    const token = await preview("items_import", { csv: "name,serial number\nSaw,SN-12345" });
    await homebox.edit(a, { serialNumber: "SN12345" });
    await expectLapsed(token, "SN-12345");
  });

  test("when what an undo would change is edited, also after it was brought back", async () => {
    const { text, confirmed, undo, homebox, preview, expectLapsed, idOf } = await withDrills();
    await text("items_edit", { ids: ["Crate"], set: { quantity: 2 } });
    await undo(await confirmed("items_remove", { ids: ["Crate"], permanent: true }));
    const token = await preview("changes_undo");
    await homebox.edit(await idOf("Crate"), { quantity: 3 });
    await expectLapsed(token);
  });

  test("when something is added before the inventory is wiped", async () => {
    const { text, preview, expectLapsed } = await withDrills({}, { ALLOW_ADMIN: "Y" });
    const token = await preview("actions_wipe_inventory", { wipeLocations: true });
    await text("items_add", { items: [{ name: "Ring" }] });
    await expectLapsed(token, "the collection");
  });
});

test("of two imports of one file that are confirmed at once, one is applied", async () => {
  const { call, homebox, preview } = await withDrills();
  const args = { csv: "name,location\nSaw,Shed" };
  const tokens = [await preview("items_import", args), await preview("items_import", args)];
  const replies = await Promise.all(tokens.map((confirm) => call("items_import", { confirm })));
  expect(replies.filter(({ text }) => text.includes("lapsed"))).toHaveLength(1);
  expect((await named(homebox, "Saw")).parent.name).toBe("Shed");
});

test("a delete spares a thing that gets a file after the check", async () => {
  const { call, proxy, homebox, preview, drills, a, b, text } = await withDrills();
  await text("items_edit", { ids: [a], set: { parent: b } });
  const token = await preview("items_remove", { ids: [a, b], permanent: true });
  proxy.setRule(async ({ method }) => void (method === "DELETE" && (await attachTo(homebox, b, RECEIPT))));
  expect((await call("items_remove", { confirm: token })).text).toContain("changed since (files)");
  expect(await drills()).toMatchObject([{ id: b }]);
});
