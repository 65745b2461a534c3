import { KEYS } from "../fields.ts";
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

const SECTIONS: Record<string, Section> = {
  name: "name",
  maker: "maker",
  description: "description",
  model: "codes",
  serial: "codes",
};

/** Every text of Homebox's record. Custom fields are searched apart, with their names. */
const SEARCHED = KEYS.flatMap(({ name, type, property }) =>
  property && (type === "text" || type === "code") ? { property, section: SECTIONS[name] ?? "other", label: name } : [],
).sort((a, b) => (a.property < b.property ? -1 : 1));

/** The text in a thing's own record. */
export function ownTexts(thing: Thing): Text[] {
  const texts: Text[] = [];
  for (const { property, section, label } of SEARCHED) {
    const text = thing[property as keyof Thing];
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
