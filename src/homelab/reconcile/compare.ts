import { groupBy } from "../../base/groups.ts";
import { squash } from "../../base/text.ts";
import { statusOf } from "../../inventory/references.ts";
import type { Snapshot } from "../../inventory/snapshot.ts";
import { isOwned, type Thing } from "../../inventory/thing.ts";
import { isVirtual, macOf, serialKey } from "./identity.ts";
import { Lookup, Matcher, makersAgree, serialsDiffer, trustedMacs } from "./match.ts";
import type { ObservedDevice } from "./merge.ts";
import { type Room, Rooms } from "./rooms.ts";

const CANDIDATES = 3;

/** A device, the items that it may be, and why that is left to the owner. */
export interface Ambiguity {
  device: ObservedDevice;
  candidates: Thing[];
  ambiguity: string;
}

export interface Comparison {
  matched: number;
  /** Virtual machines, and devices with nothing to know them by, such as a phone with a made-up MAC. */
  anonymous: number;
  missing: { device: ObservedDevice; room?: Room }[];
  misplaced: { device: ObservedDevice; item: Thing; room: Room }[];
  blankSerials: { device: ObservedDevice; item: Thing; serial: string }[];
  ambiguities: Ambiguity[];
}

interface Pair {
  device: ObservedDevice;
  item: Thing;
}

/** Finds the items that an unmatched device looks like. Adding it beside one of those might make a duplicate. */
function suggester(
  matcher: Matcher,
  claimed: ReadonlyMap<Thing, unknown>,
): (device: ObservedDevice) => Ambiguity | undefined {
  // A record of five bulbs can stand for more than one device.
  const free = matcher.items.filter((item) => !claimed.has(item) || item.quantity > 1);
  const byModel = (items: Thing[]): Lookup => new Lookup(items, (item) => [squash(item.modelNumber)]);
  const anyFree = byModel(free);
  const freeWithoutSerial = byModel(free.filter((item) => !serialKey(item.serialNumber)));
  return (device) => {
    const { name, maker = "", models = [], serial, sharedSerial, macs } = device;
    // Makers go by several names (Signify is Philips), so a model that reads as a part number is enough.
    const isSameProduct = (item: Thing): boolean =>
      makersAgree(maker, item.manufacturer) || /^(?=.*\d).{5}/.test(squash(item.modelNumber));
    const likenesses: [string, Thing[]][] = [
      [
        "same serial, but other devices report it too",
        matcher.bySerial.find([sharedSerial]).filter((item) => !claimed.has(item)),
      ],
      ["same MAC, but a made-up one", matcher.byMac.find(macs.map(macOf))],
      ["same maker and model", (serial ? freeWithoutSerial : anyFree).find(models.map(squash)).filter(isSameProduct)],
      ["same name", matcher.byName.find([name, ...models.map((model) => `${maker} ${model}`)].map(squash))],
    ];
    for (const [ambiguity, alike] of likenesses) {
      const candidates = alike.filter((item) => !serialsDiffer(device, item)).slice(0, CANDIDATES);
      if (candidates.length > 0) return { device, candidates, ambiguity };
    }
    return undefined;
  };
}

/** Notes what differs between items and the devices that they are. Containers go first, since their contents go along. */
function compareMatched(byItem: Map<Thing, Pair[]>, snapshot: Snapshot, rooms: Rooms, into: Comparison): void {
  const moving = new Map<Thing, Room>();
  const outsideIn = [...byItem].map(([item, pairs]) => ({ item, pairs, above: snapshot.ancestors(item) }));
  for (const { item, pairs, above } of outsideIn.sort((a, b) => a.above.length - b.above.length)) {
    const devices = pairs.map((pair) => pair.device);
    const device = devices[0] as ObservedDevice;
    const leave = (ambiguity: string): void => void into.ambiguities.push({ device, candidates: [item], ambiguity });
    if (!isOwned(item)) {
      leave(`seen, but marked ${statusOf(item).join(" and ")}`);
      continue;
    }
    const serials = item.serialNumber.trim() ? [] : devices.flatMap(({ serial }) => serial ?? []);
    const said = new Set(devices.flatMap((each) => (each.roomIsHomeAssistants && rooms.of(each)) || []));
    const carrier = above.find((container) => moving.has(container));
    const isIn = (room: Room): boolean =>
      carrier ? moving.get(carrier) === room : room.places.some((place) => above.includes(place));
    const [room] = [...said].some(isIn) ? [] : said;
    const [serial] = serials;
    if (!serial && !room) continue;
    if (item.quantity > 1 || serials.length > 1 || (room && said.size > 1)) {
      leave("the item stands for several things, so it gets no one serial or room");
      continue;
    }
    if (serial) into.blankSerials.push({ device, item, serial });
    if (room?.ambiguity) leave(`Home Assistant has it in another room; ${room.ambiguity}`);
    else if (room) {
      into.misplaced.push({ device, item, room });
      moving.set(item, room);
    }
  }
}

/** Hardware that is plausibly the owner's, and that a later run can know again. */
function isWorthAdding(device: ObservedDevice): boolean {
  const macs = trustedMacs(device);
  if (device.isUnlikelyOwned || (macs.length > 0 && macs.every(isVirtual))) return false;
  return Boolean(device.serial || device.sharedSerial || macs.length > 0 || device.homeAssistantIds?.length);
}

export function compare(devices: ObservedDevice[], snapshot: Snapshot): Comparison {
  const matcher = Matcher.of(snapshot);
  const rooms = new Rooms(snapshot);
  const comparison: Comparison = {
    matched: 0,
    anonymous: 0,
    missing: [],
    misplaced: [],
    blankSerials: [],
    ambiguities: [],
  };
  const pairs: Pair[] = [];
  const unmatched: ObservedDevice[] = [];
  for (const device of devices) {
    const match = matcher.identify(device);
    if (!match) unmatched.push(device);
    else if ("item" in match) pairs.push({ device, item: match.item });
    else comparison.ambiguities.push({ device, ...match });
  }
  comparison.matched = pairs.length;
  const byItem = groupBy(pairs, ({ item }) => item);
  compareMatched(byItem, snapshot, rooms, comparison);

  const suggest = suggester(matcher, byItem);
  for (const device of unmatched) {
    const ambiguity = suggest(device);
    if (ambiguity) comparison.ambiguities.push(ambiguity);
    else if (isWorthAdding(device)) comparison.missing.push({ device, room: rooms.of(device) });
    else comparison.anonymous++;
  }
  return comparison;
}
