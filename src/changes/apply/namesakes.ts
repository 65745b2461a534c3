import { nameKey } from "../../base/text.ts";
import type { RecordKind, Stored, Values } from "../../homebox/records.ts";
import type { AddStep } from "../steps.ts";

/** The tags, types or templates that have this name. Tags under different parents are told apart by their paths. */
export function namesakesOf(kind: RecordKind, values: Values, records: Stored[]): Stored[] {
  if (kind === "attachment" || kind === "maintenance") return [];
  const keyOf = ({ name, parentId }: Values): string => `${parentId || ""}/${nameKey(String(name))}`;
  return records.filter((record) => keyOf(record.values) === keyOf(values));
}

/** The values with which a deleted record comes back. If its name has been taken since, it gets another. */
export function withFreeName(step: AddStep, records: Stored[], idOf: (id: string) => string): Values {
  const twins = (step.namesakes ?? []).map(idOf);
  const isTaken = (values: Values): boolean =>
    namesakesOf(step.record, values, records).some(({ id }) => !twins.includes(id));
  let { values } = step;
  for (let count = 1; isTaken(values); count++) {
    values = { ...values, name: `${step.values.name} (restored${count > 1 ? ` ${count}` : ""})` };
  }
  return values;
}
