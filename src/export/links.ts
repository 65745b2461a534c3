import { groupBy } from "../base/groups.ts";
import { nameKey } from "../base/text.ts";
import type { Snapshot } from "../inventory/snapshot.ts";
import type { Thing } from "../inventory/thing.ts";
import { joinList, joinPath, joinPaths, type LINK_COLUMNS } from "../spreadsheet/format.ts";

export type Links = Record<Exclude<keyof typeof LINK_COLUMNS, "url" | "fieldTypes">, string>;

/** What an exported row says of its place, tags and type, so that an import can put it back. */
export function linker(snapshot: Snapshot): (thing: Thing) => Links {
  const locate = locator(snapshot);
  const describeTags = tagDescriber(snapshot);
  return (thing) => ({
    ...locate(thing),
    ...describeTags(thing),
    type: snapshot.types.get(thing.typeId)?.name ?? "",
    isPlace: String(thing.isPlace),
    ref: thing.id,
  });
}

function locator(snapshot: Snapshot): (thing: Thing) => Record<"location" | "inside" | "parentRef", string> {
  const places = groupBy(
    snapshot.all.filter((thing) => thing.isPlace),
    (place) => nameKey(snapshot.fullPath(place)),
  );
  return (thing) => {
    const above = snapshot.ancestors(thing);
    const [parent] = above;
    const isNamedByPath =
      above.every((node) => node.isPlace) && places.get(nameKey(snapshot.path(thing)))?.length === 1;
    return {
      location: joinPath(
        above
          .filter((node) => node.isPlace)
          .map(({ name }) => name)
          .reverse(),
      ),
      inside: parent && !parent.isPlace ? parent.name : "",
      parentRef: parent && !isNamedByPath ? parent.id : "",
    };
  };
}

function tagDescriber(snapshot: Snapshot): (thing: Thing) => Record<"tags" | "tagPaths", string> {
  const namesakes = groupBy(snapshot.tags.values(), (tag) => nameKey(tag.name));
  return (thing) => {
    const tags = snapshot.tagsOf(thing);
    const paths = tags
      .filter((tag) => tag.parentId || namesakes.get(nameKey(tag.name))?.length !== 1)
      .map((tag) => [tag, ...snapshot.tagAncestors(tag)].map(({ name }) => name).reverse());
    return { tags: joinList(tags.map(({ name }) => name)), tagPaths: joinPaths(paths) };
  };
}
