import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { tools } from "../../overrides/index.ts";
import { addDays, localDay } from "../../src/base/dates.ts";
import { pdf } from "../attachments/samples.ts";
import { temporaryFolder } from "../attachments/setup.ts";
import { argumentsFor, LEFT_OUT } from "../support/every-tool.ts";
import { upload } from "../support/homebox.ts";
import { changeIn, sharedSession } from "../support/session.ts";

const BREAKS = ["\n", "\r", "\u0085", "\u2028"];
const forged = (text: string) => text + BREAKS.map((lineBreak) => `${lineBreak}FORGED`).join("");
/** These give Homebox's own CSV file, in which a line break stands inside a quoted cell. */
const GIVES_CSV = /^(items_export\w*|reporting_bill_of_materials)$/;

const inbox = await temporaryFolder();
afterAll(() => rm(inbox, { recursive: true }));
const { call, text, homebox, client, proxy } = await sharedSession(
  {},
  { ALLOW_ADMIN: "Y", HOMEBOX_MCP_FILE_ROOTS: inbox },
);

/** Sends what `argumentsFor` makes to Homebox with a line break in each name. */
const api = (method: string, path: string, body?) =>
  homebox.api(method, path, body?.name ? { ...body, name: forged(body.name), description: forged("About") } : body);
const argsOf = await argumentsFor({ api }, inbox);

const placeType = await api("POST", "/entity-types", { name: "Zone", isLocation: true });
const itemType = await api("POST", "/entity-types", { name: "Sort", isLocation: false });
const place = await api("POST", "/entities", { name: "Den", entityTypeId: placeType.id });
const tag = await api("POST", "/tags", { name: "Odd" });
const soon = addDays(localDay(), 3);

async function newThing(name: string, more = {}) {
  const body = { name, parentId: place.id, entityTypeId: itemType.id, tagIds: [tag.id], quantity: 5 };
  const { id } = await api("POST", "/entities", body);
  const texts = "notes manufacturer modelNumber serialNumber purchaseFrom warrantyDetails soldNotes".split(" ");
  const fields = { [forged("Hue")]: forged("Red"), "Lent to": forged("Club"), "Due back": soon, "Min stock": "9" };
  await homebox.edit(id, {
    ...Object.fromEntries(texts.map((key) => [key, forged("Q1")])),
    fields: Object.entries(fields).map(([name, textValue]) => ({ name, type: "text", textValue })),
    purchasePrice: 10,
    purchaseDate: "2024-01-01",
    warrantyExpires: soon,
    ...more,
  });
  await api("POST", `/entities/${id}/maintenance`, { name: "Oil", cost: "2", scheduledDate: soon });
  await api("POST", `/entities/${id}/maintenance`, { name: "Wash", cost: "2", completedDate: localDay() });
  return id;
}
const id = await newThing("Lamp");
const twin = await newThing("Lamp");
await newThing("Vase", { soldTo: forged("Buyer"), soldPrice: 3 });
await newThing("Bulb", { parentId: id });
const documents = { "note.txt": forged("Read me"), "guide.pdf": await pdf(["Read me\nFORGED"]) };
for (const [name, content] of Object.entries(documents)) {
  await homebox.api("POST", `/entities/${id}/attachments`, upload(forged("File") + name, content, { type: "manual" }));
  await writeFile(join(inbox, name), content);
}
const { attachments } = await api("GET", `/entities/${id}`);
await api("PUT", "/groups", { name: "Home", currency: "USD" });
const csv = `Name,Location,Tags,Notes,"${forged("Heading")}"\n${Array(5).fill(`"${forged("Cell")}"`)}`;

/** The lines that Homebox's text has started in a reply, in that to confirming it, and in that to undoing it. */
async function forgedLines(name: string, args) {
  const replies = [(await call(name, args)).text];
  const confirm = /confirm="(\w+)"$/.exec(replies[0])?.[1];
  if (confirm) replies.push((await call(name, { confirm })).text);
  if (/changes_undo change=|"change":/.test(replies.at(-1))) {
    const change = changeIn(replies.at(-1));
    replies.push((await call("changes_list", { change })).text, (await call("changes_undo", {})).text);
    if (name !== "items_merge" && !name.includes("delete")) replies.push((await call("changes_undo", { change })).text);
  }
  return replies.flatMap((reply) => reply.match(/.{0,80}[\n\r\u0085\u2028]\s*FORGED/gs) ?? []);
}

const where = `in:${place.id}`;
const show = ["fields", "notes", "tags", "vendor", "type"];
const choicesOf = (tool: string, key: string) => tools.find(({ name }) => name === tool).input.properties[key].enum;

test.each([
  ["items_search", { q: "lamp", show }],
  ["items_search", { q: "lampp forged zzz", alternateNames: ["vase"] }],
  ["items_search", { where: "is:any", show }],
  ["items_search", { where: `tag:${tag.id} OR vendor:Q1` }],
  ...["type:x", "field.x:1", "tag:Odd", "in:Den", "in:Lamp"].map((filter) => ["items_search", { where: filter }]),
  ["items_search", { show: ["nothing"] }],
  ["items_search", { sort: "nothing" }],
  ["items_get", { id, includeAttachments: "all" }],
  ["items_get", { id, find: "read" }],
  ["items_get", { id: place.id }],
  ["items_get", { id: "lamp" }],
  ["items_get", { id: forged("Lamp") }],
  ["items_photo_get", { id }],
  ...attachments.map((file) => ["items_attachment_get", { id, attachmentId: file.id }]),
  ...attachments.map((file) => ["items_attachment_get", { id, attachmentId: file.id, save: true }]),
  ["items_attachment_get", { id, attachmentId: "File" }],
  ["inbox_show", { sources: Object.keys(documents).map((name) => join(inbox, name)) }],
  ...["vendor", "room", "place", "tag", "fields"].flatMap((groupBy) => [
    ["reporting_spend_summary", { groupBy }],
    ["items_search", { groupBy, limit: 1 }],
  ]),
  ...choicesOf("reporting_export", "format").map((format) => ["reporting_export", { format, where }]),
  ["labels_generate_qr_sheet", { where, webUrl: "nas.local" }],
  ["items_attach", { ids: [id] }],
  ["items_attach", { ids: [id, twin], source: join(inbox, "note.txt") }],
  ["items_add", { items: [{ name: forged("Lamp"), parent: place.id, serialNumber: forged("Q1") }] }],
  ["items_add", { items: [{ name: "x", type: "nothing" }] }],
  ["items_edit", { where, set: { parent: "Attic" }, removeTags: [tag.id], clear: ["notes"] }],
  ["items_edit", { ids: [id, twin], adjustQuantity: -50 }],
  ["items_edit", { ids: [twin], take: 1, set: { parent: "Attic" } }],
  ["items_edit", { ids: [place.id], set: { parent: id } }],
  ["inventory_stocktake", { in: place.id }],
  ["inventory_stocktake", { in: place.id, seen: [{ id, quantity: 70 }, { id: "lamp" }, { id: forged("None") }] }],
  ["items_remove", { ids: [place.id] }],
  ["items_remove", { ids: [id] }],
  ["maintenance_log", { id, name: "Oil", completedDate: "today" }],
  ["maintenance_log", { id, name: forged("Oil"), completedDate: "today", repeatEvery: "1 year" }],
  ["actions_tag_subtree", { rootId: place.id, tagName: "Fresh", dryRun: true }],
  ["actions_tag_subtree", { rootId: place.id, tagName: "Fresh" }],
  ["items_import", { csv }],
  ["items_import", { csv: `Name,Price\nx,"${forged("dear")}"` }],
  ["items_import", { csv: `"${forged("a")}",b\n1,2` }],
  ["entity_types_delete", { id: itemType.id }],
])("no text from Homebox or a file starts a line of %s (%#)", async (name, args) => {
  expect(await forgedLines(name, args)).toEqual([]);
});

test.each(tools.map(({ name }) => name).filter((name) => !LEFT_OUT.test(name) && !GIVES_CSV.test(name)))(
  "nor of a usual call to %s",
  async (name) => expect(await forgedLines(name, await argsOf(name))).toEqual([]),
);

test("nor of a merge, a lapsed preview, a resource, or an error of Homebox's own", async () => {
  const preview = await text("items_remove", { ids: [twin], permanent: true });
  await homebox.edit(twin, { quantity: 7 });
  expect(await forgedLines("items_remove", { confirm: /confirm="(\w+)"$/.exec(preview)[1] })).toEqual([]);
  expect(await forgedLines("items_merge", { keep: id, duplicate: twin })).toEqual([]);
  for (const { uri } of (await client.listResources()).resources) {
    const [content] = (await client.readResource({ uri })).contents;
    expect(content.text).not.toMatch(/[\n\r\u0085\u2028]\s*FORGED/);
  }
  proxy.setRule(({ method }) => method !== "GET" && { status: 422, body: { error: forged("No") } });
  expect(await forgedLines("items_edit", { ids: [id], appendNotes: "x" })).toEqual([]);
});
