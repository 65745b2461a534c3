// What the views' tools reply with, as JSON. The server and the pages both compile against it.

export interface Card {
  id: string;
  name: string;
  /** Its path. Empty at the top level. */
  place: string;
  /** With the currency. Empty if it has no price. */
  worth: string;
}

export interface Cards {
  summary: string;
  /** What is stale or missing. */
  caveats: string[];
  cards: Card[];
  /** The offset of the next page, if there is one. */
  next?: number;
}

export interface Item extends Card {
  facts: [label: string, value: string][];
  pictures: { id: string; title: string }[];
  /** Its page in Homebox's web app. */
  link: string;
}

/** What became of a file that was sent. */
export interface Arrival {
  /** For the owner to read. */
  message: string;
  /** The change that attached it. There is none for a file that was there already, or went to the inbox. */
  change?: string;
  /** Its name in the inbox, which tools take as `source`. */
  source?: string;
}

export interface UploadProgress<Outcome extends Arrival = Arrival> {
  /** Bytes that the server holds. The next part starts here. */
  received: number;
  /** Once the file is whole. */
  arrival?: Outcome;
}

export interface StockRow {
  id: string;
  name: string;
  /** Where it is recorded, and when it was last seen. */
  note: string;
  /** A place has none. */
  quantity?: number;
}

/** What a place should hold. */
export interface Checklist {
  place: { id: string; path: string };
  caveats: string[];
  rows: StockRow[];
  /** The offset of the next page, if there is one. */
  next?: number;
}

/** The things whose labels are in a photo. */
export interface Scan extends Arrival {
  rows: StockRow[];
}

/** What a stocktake found. */
export interface Review {
  /** `rows` are the first of `count`. */
  sections: { heading: string; count: number; needsAttention: boolean; rows: Pick<StockRow, "name" | "note">[] }[];
  notes: string[];
  canWrite: boolean;
  /** For `confirm`, if there is something to save and the caller may. */
  token?: string;
}
