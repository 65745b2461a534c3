import { squash } from "../../base/text.ts";
import { CONVENTION_FIELDS } from "../../inventory/conventions.ts";
import type { Snapshot } from "../../inventory/snapshot.ts";
import { fieldValues, isOwned, type Thing } from "../../inventory/thing.ts";
import type { Device } from "../integration.ts";
import { isRandomised, macOf, macsIn, serialKey } from "./identity.ts";

/** Ties an item to a device that has neither serial nor MAC. */
export const HOME_ASSISTANT_FIELD = "Home Assistant ID";
const HOSTNAME_FIELD = "Hostname";
/** Two makers may well use the same serial, if it is shorter than this. */
export const DISTINCTIVE_SERIAL = 8;

export type Match = { item: Thing } | { candidates: Thing[]; ambiguity: string };

/** Finds items by any of several keys each. */
export class Lookup {
  readonly #byKey = new Map<string, Thing[]>();

  constructor(things: readonly Thing[], keysOf: (thing: Thing) => (string | undefined)[]) {
    for (const thing of things) {
      for (const key of keysOf(thing)) if (key) this.#byKey.get(key)?.push(thing) ?? this.#byKey.set(key, [thing]);
    }
  }

  find(keys: (string | undefined)[], most = 20): Thing[] {
    return [...new Set(keys.flatMap((key) => this.#byKey.get(key ?? "")?.slice(0, most) ?? []))];
  }
}

function texts(thing: Thing, field: string): string[] {
  return fieldValues(thing, field).map((value) => String(value).trim());
}

export function trustedMacs({ macs }: Device): string[] {
  return [...new Set(macs.flatMap((text) => macOf(text) ?? []))].filter((mac) => !isRandomised(mac));
}

/** "Ubiquiti" and "Ubiquiti Inc." agree, and so does a blank with anything. */
export function makersAgree(one = "", other = ""): boolean {
  const a = squash(one);
  const b = squash(other);
  return a.includes(b) || b.includes(a);
}

/** Some makers, Ubiquiti among them, print the MAC as the serial. */
export function serialsDiffer(device: Device, item: Thing): boolean {
  const ours = serialKey(device.serial);
  const theirs = serialKey(item.serialNumber);
  return Boolean(ours && theirs && ours !== theirs && !trustedMacs(device).includes(macOf(theirs) ?? ""));
}

/** Tells which item a device is. */
export class Matcher {
  static readonly #made = new WeakMap<Snapshot, Matcher>();
  readonly items: Thing[];
  readonly byMac: Lookup;
  readonly bySerial: Lookup;
  readonly byName: Lookup;
  readonly #byHomeAssistantId: Lookup;

  static of(snapshot: Snapshot): Matcher {
    const matcher = Matcher.#made.get(snapshot) ?? new Matcher(snapshot);
    Matcher.#made.set(snapshot, matcher);
    return matcher;
  }

  private constructor({ all }: Snapshot) {
    const items = all.filter((thing) => !thing.isPlace);
    this.items = items.filter(isOwned);
    this.bySerial = new Lookup(items, (item) => [serialKey(item.serialNumber)]);
    this.byMac = new Lookup(items, (item) => [
      macOf(item.serialNumber),
      ...texts(item, CONVENTION_FIELDS.macAddress).flatMap(macsIn),
    ]);
    this.byName = new Lookup(this.items, (item) => [item.name, ...texts(item, HOSTNAME_FIELD)].map(squash));
    this.#byHomeAssistantId = new Lookup(items, (item) => texts(item, HOME_ASSISTANT_FIELD));
  }

  /** By serial, then MAC, then Home Assistant's id. A sold or archived item counts only where no owned one fits. */
  identify(device: Device): Match | undefined {
    const serial = serialKey(device.serial);
    const plausible = (item: Thing): boolean =>
      (serial ?? "").length >= DISTINCTIVE_SERIAL || makersAgree(device.maker, item.manufacturer);
    const byMac = this.byMac.find(trustedMacs(device));
    const evidence: [string, Thing[]][] = [
      ["serial", this.bySerial.find([serial]).filter(plausible)],
      ["MAC", byMac],
      [HOME_ASSISTANT_FIELD, this.#byHomeAssistantId.find(device.homeAssistantIds ?? [])],
    ];
    for (const [by, found] of evidence) {
      const owned = found.some(isOwned) ? found.filter(isOwned) : found;
      const agreeing = owned.filter((item) => byMac.includes(item));
      const candidates = agreeing.length === 1 ? agreeing : owned;
      const [item] = candidates;
      if (!item) continue;
      if (candidates.length > 1) return { candidates, ambiguity: `several items have its ${by}` };
      return serialsDiffer(device, item) ? { candidates, ambiguity: `same ${by}, but another serial` } : { item };
    }
    return undefined;
  }
}
