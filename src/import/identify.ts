import { groupBy } from "../base/groups.ts";
import { nameKey, quote, squash } from "../base/text.ts";
import { FIELD, fieldKey } from "../changes/slots.ts";
import type { Snapshot } from "../inventory/snapshot.ts";
import type { Thing } from "../inventory/thing.ts";
import { areDistinct, factsOfRow, factsOfThing, ID_KEYS, marksOf, marksOfRow, signature } from "./facts.ts";
import { type Problems, type Remarks, rowName } from "./problems.ts";
import type { Row } from "./rows.ts";

/** What the steps from rows to a plan share. */
export interface Job {
  snapshot: Snapshot;
  /** Everything in Homebox, by `nameKey`. */
  names: Map<string, Thing[]>;
  matches: Matches;
  problems: Problems;
  remarks: Remarks;
}

/** Which row is which thing. No thing has two rows. */
export class Matches {
  readonly things = new Map<Row, Thing>();
  readonly taken = new Map<Thing, Row>();

  set(row: Row, thing: Thing): void {
    this.things.set(row, thing);
    this.taken.set(thing, row);
  }
}

export function nameOf(row: Row): string {
  return String(row.values.name ?? "");
}

/** A row that was copied in a spreadsheet keeps the id of the original. An unchanged copy is dropped. */
export function withoutRepeats(rows: Row[], { problems, remarks }: Job): Row[] {
  const firsts = new Map<string, Row>();
  const wholeOf = (row: Row): string => [nameOf(row), ...row.location, signature(factsOfRow(row))].join("\n");
  return rows.filter((row) => {
    const id = row.uuid ?? row.ref;
    const first = id ? firsts.get(id) : undefined;
    if (!first) return !id || firsts.set(id, row);
    if (wholeOf(first) === wholeOf(row)) remarks.add("Skipped, the same as an earlier row with its id", row);
    else {
      const advice = "If it is another thing, clear its import ref, URL and asset ID.";
      problems.add(`it has the id of ${rowName(first)}, ${quote(id ?? "")}. ${advice}`, row);
    }
    return false;
  });
}

/** Matches the rows that carry a UUID, another program's id, an asset ID or a serial number. */
export function identify(rows: Row[], job: Job, trustIds: boolean): void {
  const { snapshot, matches, problems, remarks } = job;
  for (const row of rows) {
    const thing = snapshot.things.get(row.uuid ?? "");
    if (thing) matches.set(row, thing);
  }
  for (const key of [...ID_KEYS, "assetId", "serialNumber"]) {
    const holding = rows.filter((row) => codeOfRow(row, key));
    if (holding.every((row) => matches.things.has(row))) continue;
    const holders = groupBy(snapshot.all, (thing) => codeOfThing(thing, key));
    const known = holding.filter((row) => holders.has(codeOfRow(row, key)));
    for (const [code, group] of groupBy(known, (row) => codeOfRow(row, key))) {
      const things = holders.get(code) ?? [];
      const named = groupBy(things, ({ name }) => nameKey(name));
      for (const [name, [row, twin]] of groupBy(group, (one) => nameKey(nameOf(one)))) {
        const isOnlyOne = group.length === 1 && things.length === 1;
        const [thing, other] = named.get(name) ?? (isOnlyOne ? things : []);
        if (!row || twin || !thing || other || matches.things.has(row) || matches.taken.has(thing)) continue;
        const verdict = judge(row, thing, key, code, snapshot);
        if (verdict === "same" || (verdict === "unsure" && trustIds)) matches.set(row, thing);
        else if (verdict === "unsure") problems.add(doubtAbout(row, thing, key), row);
        else if (key === "serialNumber") remarks.add("Another thing has the same serial number", row);
      }
    }
  }
}

/** A code can be shared by chance, so the name or a second value must bear it out. */
function judge(row: Row, thing: Thing, key: string, code: string, snapshot: Snapshot): "same" | "other" | "unsure" {
  const name = nameKey(nameOf(row));
  const isNamesake = name === "" || name === nameKey(thing.name);
  const clashes = (): boolean => areDistinct(marksOfRow(row), marksOf(factsOfThing(thing, snapshot)));
  const shares = (other: "serialNumber" | "modelNumber"): boolean =>
    thing[other] !== "" && codeOfRow(row, other) === squash(thing[other]);
  if (row.isPlace !== undefined && row.isPlace !== thing.isPlace) return "other";
  if (key === "serialNumber") {
    if (isNamesake) return "same";
    if (code.length < 6 || !/\d/.test(code) || clashes() || row.uuid) return "other";
    if (shares("modelNumber")) return "same";
    // A charger or a dock is often listed under the serial of what it came with.
    const given = wordsOf(name);
    const held = wordsOf(nameKey(thing.name));
    const { purchasePrice = thing.purchasePrice } = row.values;
    const pricesAgree = thing.purchasePrice === 0 || purchasePrice === thing.purchasePrice;
    if (!given.some((word) => held.includes(word))) return "other";
    return given.at(-1) === held.at(-1) && pricesAgree ? "same" : "unsure";
  }
  // The row is from another collection, which counts its asset IDs from one too.
  if (row.uuid) return isNamesake && !clashes() ? "same" : "other";
  if (isNamesake || shares("serialNumber")) return "same";
  return key === "assetId" || /^\d{1,5}$/.test(code) || clashes() ? "unsure" : "same";
}

function wordsOf(name: string): string[] {
  return name.match(/\p{L}{3,}/gu) ?? [];
}

function doubtAbout(row: Row, thing: Thing, key: string): string {
  const field = row.fields.find((other) => other.key === key);
  const own = key === "assetId" ? `Asset ID ${thing.assetId}` : `Serial number ${quote(thing.serialNumber)}`;
  const id = field ? `${field.name} ${quote(field.text)}` : own;
  return (
    `${id} belongs to ${quote(thing.name)}, not ${quote(nameOf(row))}. ` +
    "To rename it, pass trustIds=true. If it is another thing, clear the cell or ignore the column."
  );
}

function codeOfRow({ values, fields }: Row, key: string): string {
  if (key.startsWith(FIELD)) return nameKey(fields.find((field) => field.key === key)?.text ?? "");
  return squash(String(values[key as keyof Row["values"]] ?? ""));
}

export function codeOfThing(thing: Thing, key: string): string {
  if (key.startsWith(FIELD)) return nameKey(thing.fields.find(({ name }) => fieldKey(name) === key)?.textValue ?? "");
  return squash(String(thing[key as keyof Thing]));
}
