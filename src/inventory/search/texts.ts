import { entityTextFields } from "../../../generated/fields.ts";
import type { Snapshot } from "../snapshot.ts";
import { fieldValue, type Thing } from "../thing.ts";

/** How much a match counts, by where it is. */
export const BOOSTS = { name: 4, maker: 2.5, tags: 2.5, description: 2, codes: 2, other: 1, path: 0.7 };
export type Section = keyof typeof BOOSTS;

export interface Text {
  section: Section;
  /** Shown before the text when it explains a match. */
  label: string;
  text: string;
}

const PLACED: Record<string, [Section, string]> = {
  name: ["name", "name"],
  manufacturer: ["maker", "maker"],
  description: ["description", "description"],
  modelNumber: ["codes", "model"],
  serialNumber: ["codes", "serial"],
  purchaseFrom: ["other", "vendor"],
};

/** Every text field of the generated description, so one that Homebox adds is searched too. Ids and dates are not text. */
const SEARCHED = entityTextFields
  .filter((key: string) => !/^id$|Id$|At$|Date$|Expires$/.test(key))
  .map((key: string): [string, Section, string] => [key, ...(PLACED[key] ?? ["other", key])]);

/** The text in a thing's own record. */
export function ownTexts(thing: Thing): Text[] {
  const texts: Text[] = [];
  for (const [key, section, label] of SEARCHED) {
    const text = thing[key as keyof Thing];
    if (typeof text === "string" && text !== "") texts.push({ section, label, text });
  }
  for (const field of thing.fields) {
    const value = String(fieldValue(field));
    // "Fragile: no" should not be found by "fragile".
    if (value !== "false" && value !== "") {
      texts.push({ section: "other", label: "", text: value === "true" ? field.name : `${field.name}: ${value}` });
    }
  }
  return texts;
}

/** With its tags, their ancestors, and its path. */
export function textsOf(thing: Thing, snapshot: Snapshot): Text[] {
  const tags = snapshot
    .tagsOf(thing)
    .map((tag): Text => ({ section: "tags", label: "tag", text: snapshot.tagPath(tag) }));
  return [...ownTexts(thing), ...tags, { section: "path", label: "path", text: snapshot.path(thing) }];
}
