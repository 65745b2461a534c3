import type { Homebox } from "../homebox/homebox.ts";
import type { Snapshot } from "../inventory/snapshot.ts";
import type { Thing } from "../inventory/thing.ts";

/** What one label says. */
export interface Label {
  url: string;
  name: string;
  assetId?: string;
  place?: string;
  contents?: string[];
  branding?: string;
}

/** An ID that another thing shares would send a reader to either. */
function ownAssetId(thing: Thing, snapshot: Snapshot): string | undefined {
  return !thing.isPlace && snapshot.ref(thing) === thing.assetId ? thing.assetId : undefined;
}

/**
 * The link by asset ID outlives a restore, which changes every UUID. But Homebox looks it up in whichever collection
 * the reader has open, so with several it could show another thing.
 */
export function labelOf(thing: Thing, snapshot: Snapshot, homebox: Homebox, contents: readonly Thing[]): Label {
  const assetId = ownAssetId(thing, snapshot);
  const isSafe = assetId && homebox.identity.otherCollections.length === 0;
  return {
    url: isSafe ? `${homebox.webUrl}/a/${assetId}` : homebox.pageOf(thing),
    name: thing.name,
    assetId,
    place: snapshot.path(thing),
    contents: contents.map(({ name, quantity }) => (quantity > 1 ? `${name} ×${quantity}` : name)),
  };
}

/** Loopback, or a name that only a container network knows. */
export function isUnreachableFromPhone(url: string): boolean {
  const host = new URL(url).hostname;
  const isThisMachine = /^(127\.[\d.]+|0\.0\.0\.0|\[::1?\]|.*\.localhost)$/.test(host);
  return isThisMachine || /^[\w-]+$|\.(docker|containers)\.internal$|\.svc(\.cluster\.local)?$/.test(host);
}
