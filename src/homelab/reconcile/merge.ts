import { groupBy } from "../../base/groups.ts";
import { squash } from "../../base/text.ts";
import type { Device } from "../companion.ts";
import { clusters, serialKey } from "./identity.ts";
import { DISTINCTIVE_SERIAL, trustedMacs } from "./match.ts";

/** A device, and the services that report it. */
export interface Sighting extends Device {
  sources: string[];
  /** A serial that other devices report too, and that therefore tells nothing for sure. */
  sharedSerial?: string;
  /** Only that is a reason to move an item. */
  roomIsHomeAssistants?: boolean;
}

/** Cheap firmware gives a whole batch one serial. It shows as one service reporting it under different MACs. */
function sharedSerials(sightings: Sighting[]): Set<string | undefined> {
  const withBoth = sightings.filter((sighting) => serialKey(sighting.serial) && trustedMacs(sighting).length > 0);
  const groups = [...groupBy(withBoth, ({ sources, serial }) => `${sources} ${serialKey(serial)}`).values()];
  const shared = groups.filter((same) => same.length > 1 && clusters(same, trustedMacs, () => undefined).length > 1);
  return new Set(shared.map(([first]) => serialKey(first?.serial)));
}

function serialLink({ serial, maker = "" }: Sighting): string[] {
  const key = serialKey(serial);
  return key ? [key.length < DISTINCTIVE_SERIAL ? `${squash(maker)} ${key}` : key] : [];
}

/** One device for each piece of hardware. Each fact comes from the first sighting that has it. */
export function mergeSightings(sightings: Sighting[]): Sighting[] {
  const shared = sharedSerials(sightings);
  const vetted = sightings.map((sighting): Sighting => {
    const key = serialKey(sighting.serial);
    if (key && shared.has(key)) return { ...sighting, serial: undefined, sharedSerial: key };
    return { ...sighting, serial: key && sighting.serial };
  });
  const linksOf = (sighting: Sighting): string[] => [...trustedMacs(sighting), ...serialLink(sighting)];
  return clusters(vetted, linksOf, ({ serial }) => serial).map((same) => {
    const first = <Key extends keyof Device | "sharedSerial">(key: Key): Sighting[Key] | undefined =>
      same.find((sighting) => sighting[key]?.length)?.[key];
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
      homeAssistantIds: same.flatMap(({ homeAssistantIds = [] }) => homeAssistantIds),
      sources: [...new Set(same.flatMap(({ sources }) => sources))],
    };
  });
}
