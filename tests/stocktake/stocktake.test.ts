import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { localDay } from "../../src/base/dates.ts";
import { stateOf, tokenIn } from "../support/session.ts";
import { labelOf, pantry, photoOf } from "./pantry.ts";

const TOOL = "inventory_stocktake";
const saw = (...seen) => ({ in: "Pantry", seen: seen.map((id) => (typeof id === "string" ? { id } : id)) });
/** Without ids, which differ from one Homebox to another. */
const linesOf = (reply: string) => reply.replace(/(\d{3}-\d{3}|[\da-f-]{36}) /g, "").split("\n");
const stampOf = ({ fields }) => fields?.find(({ name }) => name === "Last seen")?.textValue;

test("with nothing seen, it lists what to look for", async () => {
  const { text } = await pantry();
  expect(linesOf(await text(TOOL, { in: "pantry" })).slice(0, -1)).toEqual([
    "Stocktake of Pantry: 5 items to check.",
    "<b>Scales</b>",
    "Copper kettle",
    "Jars | quantity 12",
    "Tin",
    "Cutter | in Tin",
  ]);
});

test("it previews, then moves, recounts and stamps as one change that can be undone", async () => {
  const { text, record, writes, undo, homebox } = await pantry();
  const before = await stateOf(homebox);
  const preview = await text(TOOL, saw("kettle", { id: "Jars", quantity: 9 }, "Tin", "Funnel"));
  expect(linesOf(preview).slice(1, 10)).toEqual([
    "Misplaced (1), to be moved here:",
    "Funnel | recorded in Shed/Crate",
    "Miscounted (1), to be corrected:",
    "Jars | recorded 12, counted 9",
    "Missing (1), left as they are:",
    "<b>Scales</b>",
    "Not checked, inside something seen (1):",
    "Cutter | in Tin",
    "Confirmed (2): Copper kettle, Tin",
  ]);
  expect(preview).toContain('"kettle" is taken to be "Copper kettle".');
  expect(writes()).toEqual([]);

  const reply = await text(TOOL, { confirm: tokenIn(preview) });
  expect((await record("funnel")).parent.name).toBe("Pantry");
  expect((await record("jars")).quantity).toBe(9);
  for (const key of ["kettle", "jars", "tin", "funnel"]) expect(stampOf(await record(key))).toBe(localDay());
  const { things } = await stateOf(homebox);
  for (const name of ["<b>Scales</b>", "Cutter"]) expect(things[name]).toEqual(before.things[name]);
  await undo(reply);
  expect(await stateOf(homebox)).toEqual(before);
});

test("a place can be done in several goes, and an older sighting does not count", async () => {
  const { text, confirmed } = await pantry();
  await confirmed(TOOL, saw("Copper kettle", "Jars"));
  await text("items_edit", { ids: ["Tin"], set: { seen: "2020-05-01" } });
  expect(await text(TOOL, { in: "Pantry" })).toContain("3 items to check, and 2 seen today.");
  const lines = linesOf(await text(TOOL, saw("Cutter", "<b>Scales</b>")));
  expect(lines.slice(1, 3)).toEqual(["Missing (1), left as they are:", "Tin | last seen 2020-05-01"]);
  expect(lines).toContain("Seen earlier today (2): Copper kettle, Jars");
  expect(await text(TOOL, saw("Jars"))).toMatch(/There is nothing to record\.$/);
});

test("things stay in their boxes, and part of a stack is not taken for all of it", async () => {
  const { confirmed, text, record } = await pantry();
  const args = saw("Cutter", "Funnel", "Crate", "Pantry", { id: "Corks", quantity: 4 });
  expect(linesOf(await text(TOOL, args))).toContain("Corks | 4 of 20 | recorded in Shed");
  expect(await text(TOOL, args)).toContain("Crate | recorded in Shed | with 1 thing in it");
  await confirmed(TOOL, args);
  expect((await record("cutter")).parent.name).toBe("Tin");
  expect((await record("funnel")).parent.name).toBe("Crate");
  expect((await record("crate")).parent.name).toBe("Pantry");
  expect(await record("corks")).toMatchObject({ quantity: 20, parent: { name: "Shed" } });
});

test("a count of none empties the stock, and is no sighting", async () => {
  const { confirmed, record } = await pantry();
  await confirmed(TOOL, saw({ id: "Jars", quantity: 0 }));
  expect(await record("jars")).toMatchObject({ quantity: 0, archived: false });
  expect(stampOf(await record("jars"))).toBeUndefined();
});

test("what is lent or sold is not missing, and keeps its mark if it is seen", async () => {
  const { text } = await pantry();
  await text("items_edit", { ids: ["Tin"], set: { lentTo: "Sam" } });
  await text("items_edit", { ids: ["Jars", "Copper kettle"], set: { soldTo: "Kim" } });
  const lines = linesOf(await text(TOOL, saw("<b>Scales</b>", "Jars")));
  expect(lines.slice(1, 4)).toEqual(["Not expected (2):", "Tin | lent to Sam", "Cutter | lent to Sam"]);
  expect(lines).toContain("Nothing is missing.");
  expect(lines).toContain('"Jars" was seen, but is still marked as sold.');
});

test("a name means the thing that belongs here, and one in doubt is left out", async () => {
  const { text, add, ids } = await pantry();
  await add("Jars", ids.shed);
  await add("Tin", ids.pantry);
  await add("Garden hose", ids.shed);
  const lines = linesOf(await text(TOOL, saw("Jars", "Tin", "hose", "Zither")));
  expect(lines).toContain("Confirmed (1): Jars");
  expect(lines).toContain('"Tin" fits 2: Tin | Pantry; Tin | Pantry');
  expect(lines).toContain('"hose" may be: Garden hose | Shed');
  expect(lines).toContain('"Zither" matches nothing');
  expect(lines.join()).not.toContain("Misplaced");
});

test("labels in a photo count as seen", async () => {
  const { text, ids } = await pantry();
  const [, inbox] = / in (.+), newest first/.exec(await text("inbox_list"));
  const photo = await photoOf(labelOf(ids.kettle), labelOf(ids.corks), labelOf(crypto.randomUUID()), "Tin");
  await writeFile(join(inbox, "shelf.jpg"), photo);
  const reply = await text(TOOL, { ...saw({ id: "Corks", quantity: 25 }), sources: ["shelf.jpg"] });
  expect(linesOf(reply)).toEqual(
    expect.arrayContaining([
      "Confirmed (1): Copper kettle",
      "Corks | recorded in Shed | quantity 20",
      "Corks | recorded 20, counted 25",
      '"shelf.jpg": 3 Homebox labels read, and 1 other code ignored.',
    ]),
  );
  expect(reply).toContain("Not recognised (1)");
});

test("the preview lapses if something seen is edited meanwhile", async () => {
  const { text, call } = await pantry();
  const confirm = tokenIn(await text(TOOL, saw({ id: "Jars", quantity: 9 })));
  await text("items_edit", { ids: ["Jars"], adjustQuantity: 5 });
  expect((await call(TOOL, { confirm })).text).toContain("That preview has lapsed");
});

test("bad input is refused by its cause", async () => {
  const { call } = await pantry();
  const twice = saw({ id: "Jars", quantity: 2 }, { id: "jars", quantity: 3 });
  const cases = [
    [{}, "Give in"],
    [{ in: "Pantree" }, 'Did you mean "Pantry"'],
    [twice, '"Jars" is counted twice'],
    [saw({ id: "Jars", quantity: -1 }), "quantity"],
    [{ in: "Pantry", sources: Array(21).fill("a.jpg") }, "the limit is 20"],
  ];
  for (const [args, cause] of cases)
    expect(await call(TOOL, args)).toMatchObject({ isError: true, text: expect.stringContaining(cause) });
});

test("on a read-only connection it is a read, which compares and takes no token", async () => {
  const { client, text, call, writes } = await pantry({ READONLY: "Y" });
  const tool = (await client.listTools()).tools.find(({ name }) => name === TOOL);
  expect(tool.annotations.readOnlyHint).toBe(true);
  expect(tool.inputSchema.properties).not.toHaveProperty("confirm");
  const reply = await text(TOOL, saw("Funnel"));
  expect(reply).toMatch(/Misplaced \(1\).*Missing \(5\).*read-only/s);
  expect(reply).not.toContain("confirm=");
  const args = { confirm: "0".repeat(20) };
  expect((await call(TOOL, args)).text).toContain("this connection is read-only");
  expect((await call("tools_read", { name: TOOL, arguments: args })).text).toContain("this connection is read-only");
  expect(writes()).toEqual([]);
});
