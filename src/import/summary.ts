import { tally } from "../base/groups.ts";
import { clip, oneLine, plural } from "../base/text.ts";
import { describeChange, type Namer, namerFor, slotName, slotText } from "../changes/describe.ts";
import { differingKeys, edited, type Slots, slotsOf, TAG } from "../changes/slots.ts";
import type { Plan, Step } from "../changes/steps.ts";
import type { Snapshot } from "../inventory/snapshot.ts";
import { foreignAmong } from "./currencies.ts";
import type { Result } from "./plan.ts";
import { rowName, some } from "./problems.ts";
import { AS_WRITTEN } from "./rows.ts";
import type { Listing } from "./sheets.ts";

const MAX_ADDED_ROWS = 8;
const MAX_UPDATED_ROWS = 25;
const MAX_LINE_CHARACTERS = 700;

/** How the file was understood: what is needed to trust a preview, or to correct it. */
export function readingLines(listing: Listing, currency: string): string[] {
  const { columns, ignored, notes, remarks, rows } = listing;
  const explained = columns.filter(({ rank, style }) => rank !== -1 || style).sort((a, b) => a.index - b.index);
  const meanings = new Set(
    explained.map(({ heading, target, style }) => `${heading} → ${target}${style ? ` (${style})` : ""}`),
  );
  const plain = columns.length - explained.length;
  const read = [some([...meanings], 60), plain > 0 && `${plain} of Homebox's own, read as named`];
  const foreign = foreignAmong(listing.currencies, currency);
  const lines = [
    `Columns: ${read.filter(Boolean).join("; ")}.`,
    ignored.length > 0
      ? `Ignored columns: ${some(ignored, 40)}. To keep one, map it to a field, or to field.NAME for a custom one.`
      : "Ignored columns: none.",
    ...notes,
    ...remarks.lines(),
  ];
  if (rows.some(({ fields }) => fields.some(({ keptFor }) => keptFor)))
    lines.push(
      `Such a cell replaces no stored value. Otherwise its text is kept, in the field "COLUMN ${AS_WRITTEN}".`,
    );
  if (foreign.length > 0)
    lines.push(
      `Prices in ${some(foreign)} are stored unconverted, and the collection counts in ${currency.toUpperCase()}.`,
    );
  return lines.map(oneLine);
}

export function countsLine(results: Result[]): string {
  const count = (kind?: Step["kind"]): number => results.filter(({ step }) => step?.kind === kind).length;
  return `${plural(results.length, "row")}: ${count("create")} to create, ${count("edit")} to update, ${count()} unchanged.`;
}

/** What would be made on the way, a sample of the new things as they will be stored, and the updates. */
export function changeLines(results: Result[], { steps }: Plan, snapshot: Snapshot): string[] {
  const nameOf = plannedNamer(steps, snapshot);
  const ofRows = new Set(results.map(({ step }) => step));
  const extras = steps.filter((step) => !ofRows.has(step));
  const made = (what: string, test: (step: Step) => boolean): string[] => {
    const names = extras.filter(test).map((step) => ("id" in step ? nameOf(step.id) : ""));
    return names.length > 0 ? [`New ${what} (${names.length}): ${some(names, 30)}.`] : [];
  };
  const added = results.flatMap(({ row, step }) => (step?.kind === "create" ? { row, step } : []));
  // Spread over the file, since its first rows are often its tidiest.
  const stride = Math.max(1, (added.length - 1) / (MAX_ADDED_ROWS - 1));
  const sample = added.slice(0, MAX_ADDED_ROWS).flatMap((_, at) => added[Math.round(at * stride)] ?? []);
  const updates = results.flatMap(({ row, step }) => {
    const thing = step?.kind === "edit" && snapshot.things.get(step.id);
    if (!thing) return [];
    const before = slotsOf(thing);
    const after = edited(before, step.edit);
    const keys = differingKeys(before, after);
    const describe = (): string => `${rowName(row)}: ${step.label} | ${describeChange(before, after, keys, nameOf)}`;
    return { describe, names: keys.map((key) => (key.startsWith(TAG) ? "tags" : slotName(key, after, nameOf))) };
  });
  const counts = tally(
    updates.flatMap(({ names }) => [...new Set(names)]),
    String,
  );
  const changed = Object.entries(counts).map(([name, count]) => `${name} ${count}`);
  const ofAdded = added.length > sample.length ? ` (${sample.length} of ${added.length})` : "";
  const isCut = updates.length > MAX_UPDATED_ROWS;
  const ofUpdated = isCut ? ` (${MAX_UPDATED_ROWS} of ${updates.length}; in all: ${some(changed, 30)})` : "";
  return [
    ...made("places", ({ kind }) => kind === "create"),
    ...made("tags", (step) => step.kind === "add" && step.record === "tag"),
    ...section(
      `To create${ofAdded}, as they will be stored:`,
      sample.map(({ row, step }) => `${rowName(row)}: ${step.label} | ${stored(step.slots, nameOf, row.isPlace)}`),
    ),
    ...section(
      `To update${ofUpdated}:`,
      updates.slice(0, MAX_UPDATED_ROWS).map(({ describe }) => describe()),
    ),
  ].map(oneLine);
}

function section(title: string, lines: string[]): string[] {
  return lines.length > 0 ? [title, ...lines.map((line) => clip(line, MAX_LINE_CHARACTERS))] : [];
}

function stored(slots: Slots, nameOf: Namer, isPlace = false): string {
  const { name: _name, parentId, entityTypeId: _type, ...rest } = slots;
  const values = Object.keys(rest)
    .filter((key) => rest[key] || key === "quantity")
    .map((key) =>
      [slotName(key, rest, nameOf), ...(key.startsWith(TAG) ? [] : [slotText(key, rest[key], nameOf)])].join(" "),
    );
  const where = parentId ? `in ${nameOf(String(parentId))}` : isPlace ? "at the top level" : "no place";
  return `${isPlace ? "place " : ""}${where} | ${values.join(", ")}`;
}

/** Knows the things and tags that the plan makes, too. */
function plannedNamer(steps: Step[], snapshot: Snapshot): Namer {
  const existing = namerFor(snapshot, snapshot.currency);
  const planned = new Map<string, { name?: unknown; parentId?: unknown }>();
  for (const step of steps) {
    if (step.kind === "create") planned.set(step.id, step.slots);
    if (step.kind === "add") planned.set(step.id, step.values);
  }
  const nameOf = (id: string): string => {
    const names: unknown[] = [];
    let above = id;
    for (let made = planned.get(above); made; made = planned.get(above)) {
      names.push(made.name);
      above = String(made.parentId ?? "");
    }
    return [...(above ? [existing(above)] : []), ...names.reverse()].join("/");
  };
  return Object.assign(nameOf, { currency: snapshot.currency });
}
