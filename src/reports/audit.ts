import { groupBy } from "../base/groups.ts";
import type { Snapshot } from "../inventory/snapshot.ts";
import { hasPhoto, type Thing } from "../inventory/thing.ts";
import { serialOf } from "./duplicates.ts";

/** What an insurer asks for, and how to tell that it is missing. */
const GAPS = {
  insurance: (thing: Thing) => !thing.insured,
  serial: (thing: Thing) => serialOf(thing) === "",
  photo: (thing: Thing) => !hasPhoto(thing),
  receipt: (thing: Thing) => !thing.attachments.some((file) => file.type === "receipt"),
};

export type Gap = keyof typeof GAPS;
export const ALL_GAPS = Object.keys(GAPS) as Gap[];

export function gapsOf(thing: Thing): Gap[] {
  return ALL_GAPS.filter((gap) => GAPS[gap](thing));
}

/** Currencies of which about 10, 100, 1,000 and 10,000 units make a dollar or a euro. */
const SMALL_UNITS = [
  "CNY CZK DKK HKD MXN NOK SEK THB TRY TWD UAH ZAR MAD EGP PHP UYU",
  "BDT HUF INR ISK JPY KES LKR NPR PKR RSD RUB KZT DZD ALL",
  "ARS CLP COP KRW NGN TZS UGX IQD CRC MNT",
  "IDR VND UZS PYG LAK IRR LBP",
];

/** The unit price above which a thing counts as valuable, unless the owner names one. */
export function valuableAbove(currency: string): number {
  const exponent = SMALL_UNITS.findIndex((codes) => codes.split(" ").includes(currency)) + 1;
  return 500 * 10 ** exponent;
}

/** Those of the items that are in no place, without the ones inside them, which move along. */
export function strays(items: readonly Thing[], snapshot: Snapshot): Thing[] {
  const inCycle = new Set(snapshot.cycles.flat());
  const lost = new Set(items.filter((thing) => !snapshot.room(thing)));
  return [...lost].filter(
    (thing) => !inCycle.has(thing) && !snapshot.ancestors(thing).some((above) => lost.has(above) || inCycle.has(above)),
  );
}

/** Each group with its oldest holder first: labels printed earlier are most likely that one's. */
export function sharedAssetIds({ all }: Snapshot): Thing[][] {
  return [...groupBy(all, (thing) => thing.assetId)]
    .flatMap(([assetId, holders]) => (assetId && holders.length > 1 ? [holders] : []))
    .map((holders) => holders.sort((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt)));
}

export interface DateFault {
  /** The date most likely to be wrong. */
  key: "purchaseDate" | "warrantyExpires" | "soldDate";
  problem: string;
}

export function dateFaultOf(
  { purchaseDate, warrantyExpires, soldDate, lifetimeWarranty }: Thing,
  today: string,
): DateFault | undefined {
  const tooEarly = (day: string): boolean => day !== "" && day < (purchaseDate || "1900");
  const comparison = purchaseDate ? `, before it was bought on ${purchaseDate}` : "";
  if (purchaseDate > today) return { key: "purchaseDate", problem: `bought ${purchaseDate}, in the future` };
  if (purchaseDate && purchaseDate < "1900") return { key: "purchaseDate", problem: `bought ${purchaseDate}` };
  if (soldDate > today) return { key: "soldDate", problem: `sold ${soldDate}, in the future` };
  if (tooEarly(soldDate)) return { key: "soldDate", problem: `sold ${soldDate}${comparison}` };
  if (lifetimeWarranty || !tooEarly(warrantyExpires)) return undefined;
  return { key: "warrantyExpires", problem: `warranty ends ${warrantyExpires}${comparison}` };
}
