import { oneLine } from "../../src/base/text.ts";
import { conventionText, minStock } from "../../src/inventory/conventions.ts";
import type { Snapshot } from "../../src/inventory/snapshot.ts";
import { fieldValue, type Thing } from "../../src/inventory/thing.ts";
import type { Item } from "../../src/plugins/api.d.ts";

/** A thing as plain data with names in place of ids, since a plug-in has no snapshot to look them up in. */
export function toItem(thing: Thing, snapshot: Snapshot): Item {
  const { tagIds, typeId, readAt, attachments, fields, ...plain } = thing;
  const path = snapshot.path(thing);
  // `snapshot.label` would count the asset ID as shown, and most things that a plug-in reads never are.
  const ref = snapshot.withAssetId(thing.assetId).length === 1 ? thing.assetId : thing.id;
  // Spreading would copy it a second time, which is several times slower.
  return Object.assign(plain, {
    label: oneLine(`${ref} ${thing.name}${path && ` | ${path}`}`),
    path,
    tags: snapshot.tagsOf(thing).map(({ name }) => name),
    fields: Object.fromEntries(fields.map((field) => [field.name, fieldValue(field)])),
    lentTo: conventionText(thing, "lentTo"),
    dueBack: conventionText(thing, "dueBack"),
    minStock: minStock(thing),
  });
}
