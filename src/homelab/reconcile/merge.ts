import { groupBy } from "../../base/groups.ts";
import { squash } from "../../base/text.ts";
import type { Device } from "../integration.ts";
import { clusters, serialKey } from "./identity.ts";
import { DISTINCTIVE_SERIAL, trustedMacs } from "./match.ts";

/** A device, and the services that report it. */
export interface ObservedDevice extends Device {
  sources: string[];
  /** A serial that other devices report too, and that therefore tells nothing for sure. */
  sharedSerial?: string;
  /** Only that is a reason to move an item. */
  roomIsHomeAssistants?: boolean;
}

function addressesOf(observed: ObservedDevice): string[] {
  const macs = trustedMacs(observed);
  return macs.length === 0 && observed.localId ? [observed.localId] : macs;
}

/** Cheap firmware gives a whole batch one serial. It shows as one service reporting it at different addresses. */
function sharedSerials(observations: ObservedDevice[]): Set<string | undefined> {
  const withBoth = observations.filter((observed) => serialKey(observed.serial) && addressesOf(observed).length > 0);
  const groups = [...groupBy(withBoth, ({ sources, serial }) => `${sources} ${serialKey(serial)}`).values()];
  const shared = groups.filter((same) => same.length > 1 && clusters(same, addressesOf, () => undefined).length > 1);
  return new Set(shared.map(([first]) => serialKey(first?.serial)));
}

function serialLink({ serial, maker = "" }: ObservedDevice): string[] {
  const key = serialKey(serial);
  return key ? [key.length < DISTINCTIVE_SERIAL ? `${squash(maker)} ${key}` : key] : [];
}

/** One device for each piece of hardware. Each fact comes from the first observation that has it. */
export function mergeObservations(observations: ObservedDevice[]): ObservedDevice[] {
  const shared = sharedSerials(observations);
  const vetted = observations.map((observed): ObservedDevice => {
    const key = serialKey(observed.serial);
    if (key && shared.has(key)) return { ...observed, serial: undefined, sharedSerial: key };
    return { ...observed, serial: key && observed.serial };
  });
  const linksOf = (observed: ObservedDevice): string[] => [...trustedMacs(observed), ...serialLink(observed)];
  return clusters(vetted, linksOf, ({ serial }) => serial).map((same) => {
    const first = <Key extends Exclude<keyof Device, "isUnlikelyOwned"> | "sharedSerial">(
      key: Key,
    ): ObservedDevice[Key] | undefined => same.find((observed) => observed[key]?.length)?.[key];
    const rooms = new Set(same.flatMap(({ room, homeAssistantIds }) => (homeAssistantIds && room ? room[0] : [])));
    return {
      name: first("name") ?? "",
      serial: first("serial"),
      sharedSerial: first("sharedSerial"),
      macs: same.flatMap(({ macs }) => macs),
      maker: first("maker"),
      models: first("models"),
      chipMaker: first("chipMaker"),
      room: rooms.size > 1 ? undefined : first("room"),
      roomIsHomeAssistants: rooms.size === 1,
      floor: first("floor"),
      isUnlikelyOwned: same.some((observed) => observed.isUnlikelyOwned),
      homeAssistantIds: same.flatMap(({ homeAssistantIds = [] }) => homeAssistantIds),
      sources: [...new Set(same.flatMap(({ sources }) => sources))],
    };
  });
}
