import { groupBy } from "../../base/groups.ts";
import { squash } from "../../base/text.ts";

const USUAL_MAC = /^(?!00:00:00|ff)(?:[0-9a-f]{2}:){5}[0-9a-f]{2}$/;
const MAC_FORMS =
  /^(?:[0-9a-f]{12}|(?:[0-9a-f]{2}[:\s-]){5}(?:(?:[0-9a-f]{2}[:-]){2})?[0-9a-f]{2}|(?:[0-9a-f]{4}[.-]){2}[0-9a-f]{4})$/i;
const NO_SERIAL =
  /^(unknown|none|null|undefined|unavailable|notavailable|notspecified|notapplicable|default(string)?|tobefilledbyoem|(system)?serial(number)?|testsn|0?1234(5(6(7(8(9(0|ab\w*)?)?)?)?)?)?|(?<only>.)\k<only>*)$/;

/** `aa:bb:cc:dd:ee:ff`, from any usual spelling of a MAC or of Zigbee's eight bytes. */
export function macOf(text: string): string | undefined {
  if (USUAL_MAC.test(text)) return text;
  if (!MAC_FORMS.test(text.trim())) return undefined;
  const digits = text.toLowerCase().replace(/[^0-9a-f]/g, "");
  return /^(0+|f+)$/.test(digits) ? undefined : digits.replace(/..(?!$)/g, "$&:");
}

/** Every MAC in a text that a person typed, such as `LAN 00-11-22-33-44-55, Wi-Fi 0011.2233.4456`. */
export function macsIn(text: string): string[] {
  const only = macOf(text);
  return only ? [only] : text.split(/[\s,;/|()]+/).flatMap((word) => macOf(word) ?? []);
}

/** Phones, containers and virtual machines make addresses up, and set this bit when they do. */
export function isRandomised(mac: string): boolean {
  return (Number.parseInt(mac.slice(0, 2), 16) & 2) !== 0;
}

/** The blocks from which hypervisors give out addresses. QEMU's and Docker's are randomised ones. */
const VIRTUAL_PREFIXES = [
  "bc:24:11", // Proxmox
  "00:15:5d", // Hyper-V
  "00:05:69", // VMware
  "00:0c:29",
  "00:1c:14",
  "00:50:56",
  "08:00:27", // VirtualBox
  "00:16:3e", // Xen and LXC
  "00:1c:42", // Parallels
  "58:9c:fc", // bhyve
];

export function isVirtual(mac: string): boolean {
  return VIRTUAL_PREFIXES.some((prefix) => mac.startsWith(prefix));
}

/** The form in which serials are compared, or nothing for what firmware gives when it has none. */
export function serialKey(serial: string | undefined): string | undefined {
  const key = squash(serial ?? "");
  return key.length < 4 || NO_SERIAL.test(key) ? undefined : key;
}

/** Joins entries that share a link, unless that would give one piece of hardware two serials. */
export function clusters<T>(
  entries: T[],
  linksOf: (entry: T) => string[],
  serialOf: (entry: T) => string | undefined,
): T[][] {
  const parents = entries.map((_, at) => at);
  const serials = entries.map((entry) => serialKey(serialOf(entry)));
  const rootOf = (at: number): number => {
    while (parents[at] !== at) at = parents[at] = parents[parents[at] as number] as number;
    return at;
  };
  const firstWith = new Map<string, number>();
  for (const [at, entry] of entries.entries()) {
    for (const link of linksOf(entry)) {
      if (!firstWith.has(link)) firstWith.set(link, at);
      const kept = rootOf(firstWith.get(link) as number);
      const joined = rootOf(at);
      if (serials[kept] && serials[joined] && serials[kept] !== serials[joined]) continue;
      serials[kept] ??= serials[joined];
      parents[joined] = kept;
    }
  }
  return [...groupBy(entries.keys(), rootOf).values()].map((same) => same.map((at) => entries[at] as T));
}
