import fc from "fast-check";
import { NIL } from "../../src/demo/input.ts";
import type { Ask } from "./exchange.ts";

/** Mostly sound values, with now and then one that Homebox refuses or mangles. */
function mostly(usual: fc.Arbitrary<unknown> | unknown[], ...odd: unknown[]): fc.Arbitrary<unknown> {
  const arbitrary = Array.isArray(usual) ? fc.constantFrom(...usual) : usual;
  return fc.oneof({ arbitrary, weight: 40 }, { arbitrary: fc.constantFrom(...odd), weight: 1 });
}

function some(keys: Record<string, fc.Arbitrary<unknown>>, ...requiredKeys: string[]) {
  return fc.record(keys, { requiredKeys, noNullPrototype: true });
}

/** `<entity:3>` is replaced by the id of one of the latest entities seen, which may be deleted by then. */
const ref = (kind: string) => fc.nat(11).map((index) => `<${kind}:${index}>`);
const link = (kind: string) => mostly(ref(kind), null, NIL, "");
const words = ["Drill", "drill", "Éclair", "a/b", " Box ", "100%_", '"Q", two\nlines', "工具", "Zed", "Attic"];
const name = mostly(words, "", null, 7, "é".repeat(128), "a".repeat(256), "a".repeat(255));
const text = mostly(["", ...words], null, "é".repeat(200), "é".repeat(501), "a".repeat(1001));
const amount = mostly([0, 1, 2, 2.5, -1, 19.75, 1200], null, "3");
const flag = mostly([true, false], null, "true");
const day = mostly(["", "2024-03-04", "2090-01-01", "12/31/2020", "2021-06-01T23:00:00-08:00"], null, "2023-02-29", 5);
const tagIds = mostly(fc.array(ref("tag"), { maxLength: 3 }), null, [NIL]);
const yesNo = fc.constantFrom("true", "false", "1", "yes");
const status = mostly(["scheduled", "completed", "both"], "", "other");
const fileType = mostly(["photo", "photo", "manual", "receipt", "warranty", "attachment"], "", "bogus");
const title = fc.constantFrom("a.txt", "b.PNG", "dir/c d.pdf", "é*~(1)..", "plain");

const field = some(
  {
    id: link("field"),
    type: mostly(["text", "text", "number", "boolean", "time"], "", "date"),
    name,
    textValue: text,
    numberValue: mostly([0, 18, -7], 1.5, null),
    booleanValue: flag,
  },
  "type",
  "name",
);
const fields = fc.array(field, { maxLength: 3 });
const links = { parentId: link("entity"), entityTypeId: link("type"), tagIds, quantity: amount };
const newEntity = some({ ...links, name, description: text }, "name");
const wholeEntity = some(
  {
    ...links,
    ...Object.fromEntries(["description", "notes", "serialNumber", "manufacturer", "soldTo"].map((key) => [key, text])),
    name,
    assetId: mostly(["", "000-003", "12", 0, 40, "1234567"], null, "x", -4, 1.5),
    archived: mostly([false, false, true], null),
    syncChildEntityLocations: flag,
    lifetimeWarranty: flag,
    purchasePrice: amount,
    soldDate: day,
    warrantyExpires: day,
    fields,
  },
  "name",
);
const tag = some({ name, description: text, color: text, parentId: link("tag") }, "name");
const type = some({ name, isLocation: flag, icon: text, defaultTemplateId: link("template") }, "name");
const cost = mostly(["0", "80.50", "-3", "1e3"], 5, "", null, "abc");
const entry = some({ name, description: text, cost, completedDate: day, scheduledDate: day }, "name");
const template = some(
  {
    name,
    defaultQuantity: amount,
    defaultManufacturer: text,
    defaultInsured: flag,
    defaultLocationId: link("entity"),
    fields,
  },
  "name",
);
const listing = some({
  q: fc.constantFrom("", "", "dri", "É", "%", "#3", "#000-012", "#x"),
  isLocation: yesNo,
  includeArchived: yesNo,
  // Not by updatedAt: children that spill together are stamped in no fixed order.
  orderBy: fc.constantFrom("name", "createdAt", "assetId", "other"),
});
const narrowing = fc.oneof(
  some({ page: fc.constantFrom("0", "1", "2", "x"), pageSize: fc.constantFrom("0", "1", "3", "-1") }),
  // With this filter, rows that tie on a name or an asset ID come in no fixed order.
  some(
    { tags: fc.array(ref("tag"), { maxLength: 2 }), negateTags: yesNo, orderBy: fc.constant("createdAt") },
    "orderBy",
  ),
  some({ parentIds: fc.array(ref("entity"), { maxLength: 3 }), filterChildren: yesNo }),
  some({ onlyWithPhoto: yesNo, onlyWithoutPhoto: yesNo }),
  some({ fields: fc.constantFrom("Drill=", "Zed=Attic", "Drill") }),
);
const upload = some(
  {
    file: fc.constantFrom("one", "%PDF-1.4", "\0\u0001", "<html>").map((text) => ({ filename: "f", text })),
    name: title,
    type: fileType,
    primary: yesNo,
  },
  "file",
  "name",
);
const externalLink = some(
  {
    source_type: mostly(["link"], "", "drive"),
    external_id: mostly(["https://manuals.example/a?b=1&c=2", " http://manuals.example/ "], "", "manuals.example"),
    title: text,
    attachment_type: fileType,
  },
  "source_type",
  "external_id",
);
const action = fc.constantFrom("ensure-asset-ids", "zero-item-time-fields", "set-primary-photos");

/** In a path, `{entity}` stands for a reference to one. */
function ask(weight: number, route: string | fc.Arbitrary<string>, parts: Record<string, fc.Arbitrary<unknown>> = {}) {
  const routes = typeof route === "string" ? fc.constant(route) : route;
  const arbitrary = fc.tuple(routes, fc.nat(11), fc.record(parts)).map(([chosen, index, rest]): Ask => {
    const [method, path] = chosen.split(" ");
    return { method, path: `/api/v1${path.replace(/\{(\w+)\}/g, `<$1:${index}>`)}`, ...rest };
  });
  return { weight, arbitrary };
}

const asks = fc.oneof(
  ask(10, "POST /entities", { body: newEntity }),
  ask(16, "PUT /entities/{entity}", { body: wholeEntity }),
  ask(8, "PATCH /entities/{entity}", { body: some(links) }),
  ask(2, "DELETE /entities/{entity}"),
  ask(2, "POST /entities/{entity}/duplicate", {
    body: some({ copyMaintenance: flag, copyAttachments: flag, copyCustomFields: flag, copyPrefix: name }),
  }),
  ask(6, "GET /entities/{entity}"),
  ask(2, "GET /entities/{entity}/path"),
  ask(10, "GET /entities", { query: fc.tuple(listing, narrowing).map((parts) => Object.assign({}, ...parts)) }),
  ask(2, "GET /entities/tree", { query: some({ withItems: fc.constantFrom("true", "false") }) }),
  ask(1, "GET /entities/fields"),
  ask(1, "GET /entities/fields/values", { query: some({ field: fc.constantFrom(...words) }) }),
  ask(1, "GET /entities/export"),
  ask(1, "GET /reporting/bill-of-materials"),
  ask(
    1,
    fc.constantFrom("3", "000-012", "0").map((assetId) => `GET /assets/${assetId}`),
  ),
  ask(3, "POST /tags", { body: tag }),
  ask(4, "PUT /tags/{tag}", { body: tag }),
  ask(1, "DELETE /tags/{tag}"),
  ask(2, fc.constantFrom("GET /tags", "GET /tags/{tag}")),
  ask(1, "POST /entity-types", { body: type }),
  ask(1, "PUT /entity-types/{type}", { body: type }),
  ask(1, fc.constantFrom("GET /entity-types", "DELETE /entity-types/{type}")),
  ask(5, "POST /entities/{entity}/maintenance", { body: entry }),
  ask(2, "PUT /maintenance/{entry}", { body: entry }),
  ask(1, "DELETE /maintenance/{entry}"),
  ask(4, fc.constantFrom("GET /maintenance", "GET /entities/{entity}/maintenance"), { query: some({ status }) }),
  ask(6, "POST /entities/{entity}/attachments", { multipart: upload }),
  ask(2, "POST /entities/{entity}/attachments/external", { body: externalLink }),
  ask(3, "PUT /entities/{entity}/attachments/{file}", {
    body: some({ type: fileType, title, primary: fc.boolean() }, "type"),
  }),
  ask(2, "GET /entities/{entity}/attachments/{file}"),
  ask(1, "DELETE /entities/{entity}/attachments/{file}"),
  ask(1, "POST /templates", { body: template }),
  ask(1, "PUT /templates/{template}", { body: template }),
  ask(1, fc.constantFrom("GET /templates", "GET /templates/{template}", "DELETE /templates/{template}")),
  ask(1, "POST /templates/{template}/create-item", { body: newEntity }),
  ask(
    1,
    action.map((name) => `POST /actions/${name}`),
  ),
  ask(
    2,
    fc.constantFrom("", "/tags", "/locations").map((part) => `GET /groups/statistics${part}`),
  ),
);

export function randomAsks(seed: number, count: number): Ask[] {
  return fc.sample(fc.noBias(asks), { seed, numRuns: count });
}
