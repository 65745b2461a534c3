// Homebox's CSV export gives in one request most of what its list lacks. Reading each record instead is quadratic.
import Papa from "papaparse";
import { entityFields, entityListFields } from "../../generated/fields.ts";
import type { EntityOut } from "../../generated/types.ts";
import { addDays, isDay } from "../base/dates.ts";
import { DAY_KEYS } from "./early-dates.ts";
import type { Homebox } from "./homebox.ts";
import { listAll } from "./listing.ts";

const FIELD_PREFIX = "HB.field.";
/** No answer uses these, and a write reads its record first. */
const NOT_EXPORTED = ["syncChildEntityLocations", "totalPrice"];
const DETAILS = Object.entries(entityFields)
  .filter(([key]) => !entityListFields.includes(key) && !NOT_EXPORTED.includes(key))
  .map(([key, type]) => ({ key, type, heading: `HB.${key.replace(/[A-Z]/g, "_$&").toLowerCase()}` }));

export interface Exported {
  details: Partial<Omit<EntityOut, "fields" | "attachments">>;
  /** The custom fields that have text. The export gives no ids or types. */
  fields: { name: string; textValue: string }[];
  /** The names of the custom fields that only the record can give. */
  missingFields: string[];
}

/** Every thing's details, by id. Homebox never answers this while there is a parent cycle, so look for one first. */
export async function readExport(homebox: Homebox): Promise<Map<string, Exported>> {
  const text = await homebox.api.getEntitiesExport();
  const { exported, fieldTexts } = parseExport(text, await homebox.earlyDates.areEarly());
  for (const [name, texts] of fieldTexts) {
    for (const id of await holdersOfMissing(homebox, name, texts)) exported.get(id)?.missingFields.push(name);
  }
  return exported;
}

function parseExport(
  text: string,
  areDatesEarly: boolean,
): { exported: Map<string, Exported>; fieldTexts: Map<string, Set<string>> } {
  const { data, errors } = Papa.parse<string[]>(text, { delimiter: ",", newline: "\n", skipEmptyLines: true });
  const [headings = [], ...rows] = data;
  if (errors.length > 0 || !text.endsWith("\n") || rows.some((row) => row.length !== headings.length)) {
    throw new Error("it is cut off or damaged");
  }
  const columnOf = (heading: string): number => {
    if (!headings.includes(heading)) throw new Error(`it has no column ${heading}`);
    return headings.indexOf(heading);
  };
  const urlColumn = columnOf("HB.url");
  const detailColumns = DETAILS.map((detail) => ({ ...detail, at: columnOf(detail.heading) }));
  const fieldColumns = headings.flatMap((heading, at) =>
    heading.startsWith(FIELD_PREFIX) ? { name: heading.slice(FIELD_PREFIX.length), at, texts: new Set<string>() } : [],
  );
  const exported = new Map<string, Exported>();
  for (const row of rows) {
    const details: Record<string, unknown> = {};
    for (const { key, type, at } of detailColumns) {
      const cell = row[at] ?? "";
      if (type === "number") details[key] = Number(cell);
      else if (type === "boolean") details[key] = cell === "true";
      else details[key] = areDatesEarly && DAY_KEYS.includes(key) && isDay(cell) ? addDays(cell, 1) : cell;
    }
    const fields: Exported["fields"] = [];
    for (const { name, at, texts } of fieldColumns) {
      const textValue = row[at];
      if (!textValue) continue;
      fields.push({ name, textValue });
      texts.add(textValue);
    }
    exported.set(row[urlColumn]?.split("/").at(-1) ?? "", { details, fields, missingFields: [] });
  }
  return { exported, fieldTexts: new Map(fieldColumns.map(({ name, texts }) => [name, texts])) };
}

/**
 * The things with a field of this name whose text the export does not show. That is a field with no text, as number
 * and yes/no fields often are, or one that is hidden behind a second field of the same name.
 */
async function holdersOfMissing(homebox: Homebox, name: string, shown: Set<string>): Promise<string[]> {
  const texts = (await homebox.api.getEntitiesFieldsValues({ field: name })) ?? [];
  const missing = texts.filter((text) => !shown.has(text));
  if (missing.length > 0 && name.includes("=")) throw new Error("Homebox cannot list by a field with = in its name");
  const ids: string[] = [];
  for (const text of missing) {
    for (const isLocation of [false, true]) {
      // One field a request: with several, Homebox works for minutes.
      ids.push(...(await listAll(homebox, { isLocation, fields: [`${name}=${text}`] }, () => {})));
    }
  }
  return ids;
}
