import Papa from "papaparse";
import { groupBy } from "../base/groups.ts";
import { nameKey } from "../base/text.ts";
import type { Homebox } from "../homebox/homebox.ts";
import type { Snapshot } from "../inventory/snapshot.ts";
import type { Thing } from "../inventory/thing.ts";
import { guard, joinList, joinPath, joinPaths, LINK_COLUMNS, RECORD_COLUMNS, writeFields } from "./csv-format.ts";

const ROWS_AT_A_TIME = 1000;

export function csvOf(rows: unknown[][], newline = "\r\n"): string {
  return Papa.unparse(rows, { newline }) + newline;
}

/** The things in the format of csv-format.ts. */
export async function* inventoryCsv(
  things: readonly Thing[],
  snapshot: Snapshot,
  homebox: Homebox,
): AsyncGenerator<string> {
  const fieldHeaders = [...new Set(things.flatMap((thing) => [...writeFields(thing.fields).cells.keys()]))].sort();
  const linkKeys = Object.keys(LINK_COLUMNS) as (keyof typeof LINK_COLUMNS)[];
  const [locate, describeTags] = [locator(snapshot), tagDescriber(snapshot)];
  const rowOf = (thing: Thing): unknown[] => {
    const { cells, types } = writeFields(thing.fields);
    const links: Record<keyof typeof LINK_COLUMNS, string> = {
      ...locate(thing),
      ...describeTags(thing),
      type: snapshot.types.get(thing.typeId)?.name ?? "",
      isPlace: String(thing.isPlace),
      ref: thing.id,
      fieldTypes: types,
      url: homebox.pageOf(thing),
    };
    const isNumber = (cell: string): boolean =>
      thing.fields.some((field) => field.type === "number" && String(field.numberValue) === cell);
    return [
      ...RECORD_COLUMNS.map(({ key, kind }) =>
        kind === "text" ? guard(thing[key]) : kind === "money" ? thing[key] || "" : thing[key],
      ),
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

function locator(snapshot: Snapshot): (thing: Thing) => Record<"location" | "inside" | "parentRef", string> {
  const places = groupBy(
    snapshot.all.filter((thing) => thing.isPlace),
    (place) => nameKey(snapshot.fullPath(place)),
  );
  return (thing) => {
    const above = snapshot.ancestors(thing);
    const [parent] = above;
    const isNamedByPath =
      above.every((node) => node.isPlace) && places.get(nameKey(snapshot.path(thing)))?.length === 1;
    return {
      location: joinPath(
        above
          .filter((node) => node.isPlace)
          .map(({ name }) => name)
          .reverse(),
      ),
      inside: parent && !parent.isPlace ? parent.name : "",
      parentRef: parent && !isNamedByPath ? parent.id : "",
    };
  };
}

function tagDescriber(snapshot: Snapshot): (thing: Thing) => Record<"tags" | "tagPaths", string> {
  const namesakes = groupBy(snapshot.tags.values(), (tag) => nameKey(tag.name));
  return (thing) => {
    const tags = snapshot.tagsOf(thing);
    const paths = tags
      .filter((tag) => tag.parentId || namesakes.get(nameKey(tag.name))?.length !== 1)
      .map((tag) => [tag, ...snapshot.tagAncestors(tag)].map(({ name }) => name).reverse());
    return { tags: joinList(tags.map(({ name }) => name)), tagPaths: joinPaths(paths) };
  };
}
