import { Failure } from "../base/failure.ts";
import { quote } from "../base/text.ts";

/** Homebox counts bytes, and answers a text over its limit with a bare 500. */
const TEXT_BYTES = {
  entity: {
    name: 255,
    description: 1000,
    notes: 1000,
    serialNumber: 255,
    modelNumber: 255,
    manufacturer: 255,
    purchaseFrom: 255,
    soldTo: 255,
    soldNotes: 1000,
    warrantyDetails: 1000,
  },
  field: { name: 255, textValue: 500 },
  tag: { name: 255, description: 1000, color: 255, icon: 255 },
  maintenance: { name: 255, description: 2500 },
  type: { name: 255, icon: 255 },
  template: {
    name: 255,
    description: 1000,
    notes: 1000,
    defaultName: 255,
    defaultDescription: 1000,
    defaultManufacturer: 255,
    defaultModelNumber: 255,
    defaultWarrantyDetails: 1000,
  },
  attachment: {},
} satisfies Record<string, Record<string, number>>;

export const NOTES_BYTES = TEXT_BYTES.entity.notes;
export const FIELD_TEXT_BYTES = TEXT_BYTES.field.textValue;
export const MAX_TAG_DEPTH = 5;

export function maxTextBytes(kind: keyof typeof TEXT_BYTES, key: string): number | undefined {
  const limits: Record<string, number | undefined> = TEXT_BYTES[kind];
  return limits[key];
}

/** Checks the values that are given. `of` says whose they are, for the message. */
export function checkTexts(kind: keyof typeof TEXT_BYTES, values: object, of = ""): void {
  for (const [key, value] of Object.entries(values)) {
    if (typeof value !== "string") continue;
    const size = Buffer.byteLength(value);
    const limit = maxTextBytes(kind, key);
    if (key === "name" && value.trim() === "") throw new Failure(`name${of} cannot be empty.`);
    if (limit === undefined || size <= limit) continue;
    const why = size > value.length ? " (letters outside ASCII count as two to four)" : "";
    throw new Failure(
      `${key}${of} is too long: ${size} bytes${why}, and Homebox takes ${limit}. It starts ${quote(value.slice(0, 30))}.`,
    );
  }
}
