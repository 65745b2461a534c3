// Makes a large inventory in seconds, by copying rows inside a throwaway Homebox's SQLite file. Needs `sqlite3`.
import { execFileSync } from "node:child_process";
import { startHomebox, type TestHomebox } from "../tests/support/homebox.ts";
import { otherHousehold } from "./household.ts";

const SEED_ITEMS = 200;

/** A new account with `size` items on the Homebox at `TEST_HOMEBOX_URL`, whose database is the file given. */
export async function startWithCopiedRows(database: string, size: number): Promise<TestHomebox> {
  const homebox = await startHomebox({ household: otherHousehold(Math.min(size, SEED_ITEMS)) });
  copyItems(database, Object.values(homebox.refs), size);
  return homebox;
}

/** Repeats the items, with their tags and custom fields, until there are `total`. */
export function copyItems(database: string, ids: string[], total: number): void {
  const run = (sql: string): string =>
    execFileSync("sqlite3", ["-bail", "-cmd", ".timeout 10000", database], { input: sql, encoding: "utf8" });
  const copy = (table: string, original: string, changed: Record<string, string>): string => {
    const columns = run(`SELECT name FROM pragma_table_info('${table}')`).trim().split("\n");
    const values = columns.map((column) => changed[column] ?? `original.${column}`);
    return `INSERT INTO ${table} SELECT ${values} FROM ${table} original JOIN copies ON copies.source = original.${original};`;
  };
  const rows = Array.from(
    { length: Math.max(0, total - ids.length) },
    (_, at) => `INSERT INTO copies VALUES ('${crypto.randomUUID()}', '${ids[at % ids.length]}', ${at + 1});`,
  );
  run(`
    BEGIN IMMEDIATE;
    CREATE TEMP TABLE copies (id, source, number);
    ${rows.join("\n")}
    ${copy("entities", "id", {
      id: "copies.id",
      name: "original.name || ' ' || number",
      asset_id: "100000 + number",
      serial_number: "iif(serial_number <> '', serial_number || '-' || number, serial_number)",
    })}
    ${copy("entity_fields", "entity_fields", { id: "substr(original.id, 1, 24) || substr(copies.id, 25)", entity_fields: "copies.id" })}
    ${copy("tag_entities", "entity_id", { entity_id: "copies.id" })}
    COMMIT;`);
}
