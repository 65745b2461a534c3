import { groupBy } from "../base/groups.ts";
import { isOwned, type Thing } from "./thing.ts";

/** The places that a thing is in, from the top down. */
type PlacesAbove = (thing: Thing) => readonly Thing[];

/**
 * Rooms are the top-level places. But many owners put everything under "Home", so a place that holds over half of all
 * owned items is opened, and its sub-places are rooms. What is directly in an opened place has that as its room.
 */
export function roomFinder(all: readonly Thing[], placesAbove: PlacesAbove): (thing: Thing) => Thing | undefined {
  const owned = all.filter(isOwned);
  const counts = new Map<Thing, number>();
  for (const siblings of groupBy(owned, ({ parentId }) => parentId).values()) {
    for (const place of placesAbove(siblings[0] as Thing))
      counts.set(place, (counts.get(place) ?? 0) + siblings.length);
  }
  return (thing) => {
    const places = placesAbove(thing);
    return places.find((place) => !isOpened(counts.get(place) ?? 0, owned.length)) ?? places.at(-1);
  };
}

export function isOpened(itemsInside: number, itemsOwned: number): boolean {
  return itemsInside > itemsOwned / 2;
}
