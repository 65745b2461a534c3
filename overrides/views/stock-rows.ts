import { clip } from "../../src/base/text.ts";
import type { Thing } from "../../src/inventory/thing.ts";
import type { StockRow } from "../../src/views/data.ts";
import { lastSeen, type Stock } from "../stocktake/stock.ts";

const MAX_TEXT_CHARACTERS = 150;

export function stockRowOf(thing: Thing, stock: Stock): StockRow {
  const note = phraseOf([stock.whereIs(thing), stock.whyAway(thing), lastSeen(thing)]);
  return { id: thing.id, name: phraseOf([thing.name]), note, quantity: thing.isPlace ? undefined : thing.quantity };
}

/** Short enough that a page of them fits a reply. */
export function phraseOf(parts: string[]): string {
  return clip(parts.filter(Boolean).join(", "), MAX_TEXT_CHARACTERS);
}
