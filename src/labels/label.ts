import { nameKey } from "../base/text.ts";
import type { Homebox } from "../homebox/homebox.ts";
import { isKept } from "../inventory/agenda.ts";
import { customFieldNames, findKey, keyOrCustomField } from "../inventory/fields.ts";
import type { Snapshot } from "../inventory/snapshot.ts";
import type { Thing } from "../inventory/thing.ts";

export interface LabelText {
  name?: string;
  /** The tags and fields that were asked for, a line each. */
  marks?: string[];
  assetId?: string;
  place?: string;
  contents?: string[];
  branding?: string;
}

export interface Label extends LabelText {
  url: string;
}

/** An ID that another thing shares would send a reader to either. */
function ownAssetId(thing: Thing, snapshot: Snapshot): string | undefined {
  return !thing.isPlace && snapshot.ref(thing) === thing.assetId ? thing.assetId : undefined;
}

/**
 * The link by asset ID outlives a restore, which changes every UUID. But Homebox looks it up in whichever collection
 * the reader has open, so with several it could show another thing.
 */
export function labelOf(thing: Thing, snapshot: Snapshot, homebox: Homebox, webUrl: string): Label {
  const assetId = ownAssetId(thing, snapshot);
  const isSafe = assetId && homebox.identity.otherCollections.length === 0;
  return {
    url: isSafe ? `${webUrl}/a/${assetId}` : homebox.pageOf(thing).replace(homebox.webUrl, () => webUrl),
    name: thing.name,
    assetId,
    place: snapshot.path(thing),
  };
}

/** How a label shows a key, a custom field or a tag. A box bears the tag of anything in it, as "Fragile" must. */
export function marker(word: string, snapshot: Snapshot): (thing: Thing) => string {
  const isNamed = (name: string): boolean => nameKey(name) === nameKey(word);
  const isKey = findKey(word) !== undefined || customFieldNames(snapshot).some(isNamed);
  const isTag = [...snapshot.tags.values()].some((tag) => isNamed(tag.name) || isNamed(snapshot.tagPath(tag)));
  if (/^tag:/i.test(word) || (isTag && !isKey)) {
    const tag = snapshot.resolve(word.replace(/^tag:/i, ""), "tag");
    const family = snapshot.tagFamily(tag.id);
    const bears = ({ tagIds }: Thing): boolean => tagIds.some((id) => family.has(id));
    return (thing) => (bears(thing) || snapshot.descendants(thing.id).filter(isKept).some(bears) ? tag.name : "");
  }
  const key = keyOrCustomField(word, snapshot);
  const title = key.customField ?? key.name.replace(/^./, (letter) => letter.toUpperCase());
  return (thing) => {
    if (!key.has(thing, snapshot)) return "";
    if (key.type === "flag") return title;
    return key.name === "tag" ? key.display(thing, snapshot) : `${title}: ${key.display(thing, snapshot)}`;
  };
}

/** Loopback, or a name that only a container network knows. */
export function isUnreachableFromPhone(url: string): boolean {
  const host = new URL(url).hostname;
  const isThisMachine = /^(127\.[\d.]+|0\.0\.0\.0|\[::1?\]|.*\.localhost)$/.test(host);
  return isThisMachine || /^[\w-]+$|\.(docker|containers)\.internal$|\.svc(\.cluster\.local)?$/.test(host);
}
