import { clip } from "../../src/base/text.ts";
import { keyOrCustomField } from "../../src/inventory/fields.ts";
import type { Snapshot } from "../../src/inventory/snapshot.ts";
import type { Thing } from "../../src/inventory/thing.ts";
import type { Card } from "../../src/views/data.ts";

const MAX_PLACE_CHARACTERS = 200;

export function cardOf(thing: Thing, snapshot: Snapshot, currency: string): Card {
  const worth = keyOrCustomField("worth", snapshot).display(thing, snapshot);
  return {
    id: thing.id,
    name: thing.name,
    place: clip(snapshot.path(thing), MAX_PLACE_CHARACTERS),
    worth: worth && `${worth} ${currency}`,
  };
}
