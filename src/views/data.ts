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

export interface UploadProgress {
  /** Bytes that the server holds. The next part starts here. */
  received: number;
  /** Once the file is whole. */
  arrival?: Arrival;
}
