/** How people write places. */
import { nameKey } from "../base/text.ts";
import { splitPath } from "../spreadsheet/format.ts";

const ROOMS =
  "(?:bed|bath|living|dining|sitting|family|guest|laundry|utility|play|spare|store|storage|mud|sun) ?room|kitchen|" +
  "garage|attic|loft|basement|cellar|shed|office|study|den|lounge|hall|hallway|pantry|closet|workshop|nursery|garden|" +
  "patio|porch|balcony|kuche|keller|dachboden|flur|buro|(?:wohn|schlaf|kinder|bade|ess|arbeits)zimmer|cuisine|salon|" +
  "chambre|grenier|salle de bains?|cocina|dormitorio|garaje|cucina|keuken|woonkamer|slaapkamer|zolder";
const ROOM = new RegExp(
  `^(?:(?:master|main|guest|home|front|back|upstairs|downstairs|kids'?|\\S+'s) )?(?:${ROOMS}|room)(?: #?\\d+)?$`,
);
const STORAGE = /\b(?:room|box|shelf|bin|drawer|cabinet|cupboard|wardrobe|floor|storage|upstairs|downstairs)\b/;
const ARROW = /[-=]{0,2}>+|[›→»]/;
/** A slash within a name: "1/4 inch", "A/V", "w/ shower", "Living/Dining room", "Kitchen/diner". */
const INNER_SLASH =
  /(?<=\b\d\d?)\/(?=\d\d?(?:"| ?(?:in|inch)\b))|(?<=\b[a-z])\/(?=[a-z]\b(?!\/))|(?<=\b(?:w|living|dining|sitting))\/|\/(?=din(?:er|ing)\b(?! \w))/gi;

/** Whether a text is the usual name of a room, and so of no thing. */
export function isRoom(text: string): boolean {
  return ROOM.test(nameKey(text));
}

/** Whether a heading plainly says where things are, and not what kind they are. */
export function isSomewhere(text: string): boolean {
  return isRoom(text) || STORAGE.test(nameKey(text));
}

/** The names in a path that a person typed, with arrows or slashes between them. */
export function splitTypedPath(text: string): string[] {
  return text.split(ARROW).flatMap((part) => splitPath(part.replace(INNER_SLASH, "\\/")));
}
