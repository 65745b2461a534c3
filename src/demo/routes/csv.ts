import Papa from "papaparse";
import type { Routes } from "../call.ts";
import { type Details, EMPTY_DETAILS } from "../forms.ts";
import { file, found, Refusal } from "../http.ts";
import { isTrue, parseAssetId, parseDay, readForm } from "../input.ts";
import {
  addEntity,
  addPlace,
  addTag,
  entitiesOf,
  isPlace,
  nextAssetId,
  patchEntity,
  pathTo,
  replaceEntity,
} from "../inventory.ts";
import { readValue } from "../reading.ts";
import { stamp } from "../stamps.ts";
import type { Collection, Entity, Settings } from "../store.ts";
import { formatAssetId } from "../views.ts";

type Cell = string | number | boolean;
type SheetRow = Record<string, string | undefined>;

const DETAIL_COLUMNS = [
  "name",
  "quantity",
  "description",
  "insured",
  "notes",
  "purchasePrice",
  "purchaseFrom",
  "purchaseDate",
  "manufacturer",
  "modelNumber",
  "serialNumber",
  "lifetimeWarranty",
  "warrantyExpires",
  "warrantyDetails",
  "soldTo",
  "soldPrice",
  "soldDate",
  "soldNotes",
] as const;
const LEADING_COLUMNS = ["importRef", "parentImportRef", "location", "tags", "assetId", "archived", "url"];
const FIELD_PREFIX = "HB.field.";

function heading(key: string): string {
  return `HB.${key.replace(/[A-Z]/g, "_$&").toLowerCase()}`;
}

function csvFile(rows: Cell[][], disposition: string): unknown {
  return file("text/csv", `${Papa.unparse(rows, { newline: "\n" })}\n`, disposition);
}

/** The nearest containing item is left out of the path, and number and yes/no fields come out blank. */
async function exportRow(entity: Entity, fieldNames: string[], settings: Settings): Promise<Cell[]> {
  const { parent, details } = entity;
  const container = parent && !isPlace(parent) ? parent : undefined;
  const path = await pathTo(container ? container.parent : parent);
  return [
    entity.importRef,
    container?.importRef ?? "",
    path.map((step) => step.details.name).join(" / "),
    entity.tags.map(({ name }) => name).join("; "),
    formatAssetId(details.assetId),
    details.archived,
    `/${isPlace(entity) ? "location" : "item"}/${entity.id}`,
    ...DETAIL_COLUMNS.map((key) => readValue(key, details[key], settings)),
    ...fieldNames.map((name) => entity.fields.findLast((field) => field.name === name)?.textValue ?? ""),
  ];
}

function readSheet(text: string): SheetRow[] {
  const [firstLine = ""] = text.split("\n", 1);
  if (!/[,\t]/.test(firstLine)) throw new Refusal(500, "could not determine separator");
  const delimiter = firstLine.indexOf("\t") > firstLine.indexOf(",") ? "\t" : ",";
  // The parser would drop a byte order mark, which in Homebox hides the first column.
  const marked = text.replace(/^\ufeff/, "?");
  const { data, errors } = Papa.parse<SheetRow>(marked, { delimiter, header: true, skipEmptyLines: true });
  if (errors[0]) throw new Refusal(500, errors[0].message);
  if (data.length === 0) throw new Refusal(500, "sheet must have at least 1 row of data (header + 1)");
  return data;
}

/** Whatever cannot be read becomes zero, false or empty. */
function readCell(key: keyof Details, text = ""): Cell {
  if (typeof EMPTY_DETAILS[key] === "number") return Number(text) || 0;
  if (typeof EMPTY_DETAILS[key] === "boolean") return isTrue(text);
  return /Date$|Expires$/.test(key) ? (parseDay(text.replace(/^(\d{4})\/(\d\d)\//, "$1-$2-")) ?? "") : text;
}

function parts(text: string | undefined, separator: string): string[] {
  return (text ?? "").split(separator).flatMap((part) => part.trim() || []);
}

function byRef(collection: Collection, ref: string | undefined): Entity | undefined {
  return ref ? entitiesOf(collection).find(({ importRef }) => importRef === ref) : undefined;
}

function placesByPath(siblings: Entity[], prefix = ""): [string, Entity][] {
  return siblings.filter(isPlace).flatMap((place): [string, Entity][] => {
    const path = prefix + place.details.name;
    return [[path, place], ...placesByPath([...place.children], `${path}/`)];
  });
}

/** Paths match as whole text, so a place with a slash in its name is found, though it would be made as two. */
function placeAt(collection: Collection, path: string[]): Entity | undefined {
  const name = path.at(-1);
  const roots = entitiesOf(collection).filter(({ parent }) => !parent);
  if (!name) return undefined;
  const known = new Map(placesByPath(roots)).get(path.join("/"));
  return known ?? addPlace(collection, name, placeAt(collection, path.slice(0, -1)));
}

async function importRow(collection: Collection, row: SheetRow, newAssetId: () => number): Promise<void> {
  const tagIds = parts(row["HB.tags"] ?? row["HB.labels"], ";").map(
    (name) => ([...collection.tags.values()].findLast((tag) => tag.name === name) ?? addTag(collection, { name })).id,
  );
  const parent = placeAt(collection, parts(row["HB.location"], "/"));
  if (!parent) throw new Refusal(500, "failed to create location");
  const cells = [...DETAIL_COLUMNS, "archived" as const].map((key) => [key, readCell(key, row[heading(key)])]);
  const assetId = parseAssetId(row["HB.asset_id"] ?? "") || newAssetId();
  const details: Details = { ...EMPTY_DETAILS, ...Object.fromEntries(cells), assetId };
  const fields = Object.entries(row).flatMap(([column, textValue]) => {
    if (!column.startsWith(FIELD_PREFIX) || !textValue) return [];
    return { type: "text", name: column.slice(FIELD_PREFIX.length), textValue, numberValue: 0, booleanValue: false };
  });
  const entity = byRef(collection, row["HB.import_ref"]) ?? addEntity(collection, details, { parent });
  entity.importRef = row["HB.import_ref"] ?? "";
  await replaceEntity(collection, entity, { ...details, parentId: parent.id, tagIds, fields });
}

export const csvRoutes: Routes = {
  async "GET /entities/export"({ collection, store }) {
    const entities = entitiesOf(collection);
    const fieldNames = [...new Set(entities.flatMap(({ fields }) => fields.map(({ name }) => name)))].sort();
    const headings = [...LEADING_COLUMNS, ...DETAIL_COLUMNS].map(heading);
    const rows = await Promise.all(entities.map((entity) => exportRow(entity, fieldNames, store.settings)));
    const time = stamp().slice(0, 19).replace("T", "_").replaceAll(":", "-");
    return csvFile(
      [[...headings, ...fieldNames.map((name) => FIELD_PREFIX + name)], ...rows],
      `attachment;filename=homebox-entities_${time}.csv`,
    );
  },

  // A row that fails ends the import, and the rows before it stay.
  async "POST /entities/import"(call) {
    const { collection } = call;
    const noFile = new Refusal(500, "http: no such file");
    const upload = (await readForm(call, noFile)).get("csv");
    if (!(upload instanceof Blob)) throw noFile;
    const rows = readSheet(Buffer.from(await upload.arrayBuffer()).toString());
    let assetId = nextAssetId(collection);
    for (const row of rows) await importRow(collection, row, () => assetId++);
    for (const row of rows) {
      const child = byRef(collection, row["HB.import_ref"]);
      const parentRef = row["HB.parent_import_ref"];
      if (child && parentRef) patchEntity(child, { parent: found(byRef(collection, parentRef)) });
    }
  },

  "GET /reporting/bill-of-materials"({ collection }) {
    const headings = "Name,Description,Manufacturer,Serial Number,Model Number,Quantity,Price,Total Price";
    const rows = entitiesOf(collection).map(({ details: item }) => [
      item.name,
      item.description,
      item.manufacturer,
      item.serialNumber,
      item.modelNumber,
      item.quantity,
      item.purchasePrice,
      item.purchasePrice * item.quantity,
    ]);
    return csvFile([headings.split(","), ...rows], "attachment; filename=bill-of-materials.csv");
  },
};
