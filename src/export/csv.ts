import type { Homebox } from "../homebox/homebox.ts";
import { storedValue } from "../inventory/fields.ts";
import type { Snapshot } from "../inventory/snapshot.ts";
import { type FieldValue, fieldValue, type Thing } from "../inventory/thing.ts";
import { csvOf } from "../spreadsheet/csv.ts";
import { type CellKind, guard, LINK_COLUMNS, RECORD_COLUMNS, writeFields } from "../spreadsheet/format.ts";
import { linker } from "./links.ts";

const ROWS_AT_A_TIME = 1000;

function cellOf(value: FieldValue, kind: CellKind): FieldValue {
  if (kind === "text") return guard(String(value));
  return kind === "money" && value === 0 ? "" : value;
}

/** The things in the format of spreadsheet/format.ts. */
export async function* inventoryCsv(
  things: readonly Thing[],
  snapshot: Snapshot,
  homebox: Homebox,
): AsyncGenerator<string> {
  const fieldHeaders = [...new Set(things.flatMap((thing) => [...writeFields(thing.fields).cells.keys()]))].sort();
  const linkKeys = Object.keys(LINK_COLUMNS) as (keyof typeof LINK_COLUMNS)[];
  const linksOf = linker(snapshot);
  const rowOf = (thing: Thing): unknown[] => {
    const { cells, types } = writeFields(thing.fields);
    const links = { ...linksOf(thing), fieldTypes: types, url: homebox.pageOf(thing) };
    const isNumber = (cell: string): boolean =>
      thing.fields.some(
        (field) => field.type === "number" && String(fieldValue(field)) === cell && /^-?[\d.]+$/.test(cell),
      );
    return [
      ...RECORD_COLUMNS.map(({ key, kind }) => cellOf(storedValue(thing, key), kind)),
      ...linkKeys.map((key) => guard(links[key])),
      ...fieldHeaders
        .map((header) => cells.get(header) ?? "")
        .map((cell) => (cell && isNumber(cell) ? cell : guard(cell))),
    ];
  };
  // Excel reads UTF-8 only after a byte-order mark.
  yield `\ufeff${csvOf([[...RECORD_COLUMNS.map(({ header }) => header), ...Object.values(LINK_COLUMNS), ...fieldHeaders]])}`;
  for (let at = 0; at < things.length; at += ROWS_AT_A_TIME)
    yield csvOf(things.slice(at, at + ROWS_AT_A_TIME).map(rowOf));
}
