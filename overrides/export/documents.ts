import { Failure } from "../../src/base/failure.ts";
import { isKept } from "../../src/inventory/agenda.ts";
import type { Need } from "../../src/inventory/fields.ts";
import { isLost, isOwned, type Thing } from "../../src/inventory/thing.ts";
import { calendarFile } from "./calendar-file.ts";
import { claimPdf, claimXlsx } from "./claim-files.ts";
import { inventoryCsv, inventoryPdf, inventoryXlsx } from "./inventory-files.ts";
import { packingPdf, packingXlsx } from "./packing-files.ts";
import type { Writer } from "./writer.ts";

export const MIME_TYPES = {
  pdf: "application/pdf",
  xlsx: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
  csv: "text/csv; charset=utf-8",
  ics: "text/calendar; charset=utf-8",
};

type Format = keyof typeof MIME_TYPES;

interface Export {
  /** What the file is named for. */
  name: string;
  title: string;
  /** What counts when the filter does not say. */
  scope(thing: Thing): boolean;
  needs?: Need[];
  takesValueField?: boolean;
  write: Writer;
}

const inventory = { name: "inventory", title: "Home inventory", scope: isOwned };
const packing = { name: "packing list", title: "Packing list", scope: isOwned };
const claim = {
  name: "claim",
  title: "Contents claim",
  scope: (thing: Thing) => isOwned(thing) || (isLost(thing) && !thing.isPlace),
  takesValueField: true,
};

const EXPORTS = {
  inventory: {
    pdf: { ...inventory, write: inventoryPdf, needs: ["details", "photos"], takesValueField: true },
    xlsx: { ...inventory, write: inventoryXlsx, needs: ["details", "fieldTypes"], takesValueField: true },
    csv: { ...inventory, write: inventoryCsv, needs: ["details", "fieldTypes"] },
    ics: { name: "calendar", title: "Calendar", scope: isKept, write: calendarFile },
  },
  claim: { pdf: { ...claim, write: claimPdf }, xlsx: { ...claim, write: claimXlsx } },
  packing: { pdf: { ...packing, write: packingPdf }, xlsx: { ...packing, write: packingXlsx } },
} satisfies Record<string, Partial<Record<Format, Export>>>;

export function exportOf(document: keyof typeof EXPORTS, format: Format): Export {
  const formats: Partial<Record<Format, Export>> = EXPORTS[document];
  const found = formats[format];
  if (!found) throw new Failure(`document=${document} comes as ${Object.keys(formats).join(" or ")}, not ${format}.`);
  return found;
}
