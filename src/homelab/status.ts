import { localDay } from "../base/dates.ts";
import { Failure, messageOf } from "../base/failure.ts";
import { clip, joinLines, squash } from "../base/text.ts";
import { atMost } from "../base/waiting.ts";
import type { View } from "../inventory/inventory.ts";
import { statusOf } from "../inventory/references.ts";
import type { Snapshot } from "../inventory/snapshot.ts";
import type { Thing } from "../inventory/thing.ts";
import { shortName } from "./hosts.ts";
import type { Check, Device, Health, LabContext } from "./integration.ts";
import { askIntegrations, type Integration } from "./integration.ts";
import { Matcher, serialsDiffer } from "./reconcile/match.ts";

const PAGE_ROWS = 100;
const WORST_FIRST: Health[] = ["DOWN", "DEGRADED", "UNKNOWN", "UP"];

function warrantyOf({ lifetimeWarranty, warrantyExpires }: Thing): string {
  if (lifetimeWarranty) return "lifetime warranty";
  const day = warrantyExpires.slice(0, 10);
  if (!day) return "no warranty recorded";
  return day < localDay() ? `warranty ended ${day}` : `warranty until ${day}`;
}

/** Most hosts give only a name. That is enough to show an item, though never to change one. */
function itemFor(device: Device, snapshot: Snapshot): string[] {
  const matcher = Matcher.of(snapshot);
  const describe = (item: Thing): string[] => [snapshot.label(item), ...statusOf(item), warrantyOf(item)];
  const match = matcher.identify(device);
  if (match && "item" in match) return describe(match.item);
  if (match) return [`item unsure: ${match.ambiguity}`];
  const named = matcher.byName
    .find([device.name, shortName(device.name)].map(squash))
    .filter((item) => !serialsDiffer(device, item));
  return named.length === 1 ? [...describe(named[0] as Thing), "matched by name"] : [];
}

/** The status matters most when Homebox is down too, so Homebox gets no longer than any other host. */
async function inTime(view: Promise<View>, timeoutMs: number): Promise<Partial<View>> {
  try {
    if (await atMost(timeoutMs, view)) return await view;
    throw new Failure(`Homebox was not read within ${timeoutMs / 1000} s.`);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { caveats: [`No places or warranties: ${messageOf(error)}`] };
  }
}

export async function homelabStatus(
  context: LabContext,
  integrations: Integration[],
  view: Promise<View>,
  page: number,
): Promise<string> {
  const [checks, { snapshot, caveats = [] }] = await Promise.all([
    askIntegrations<Check>(
      integrations,
      (integration) => integration.checks(context),
      (service, detail) => ({ service, name: "settings", health: "DEGRADED", detail, device: { name: "", macs: [] } }),
    ),
    inTime(view, context.lab.timeoutMs),
  ]);
  const byHealth = WORST_FIRST.map((health) => checks.filter((check) => check.health === health));
  const counts = byHealth
    .map((some, at) => `${some.length} ${WORST_FIRST[at]?.toLowerCase()}`)
    .filter((count) => count !== "0 unknown")
    .join(", ");
  const pages = Math.max(1, Math.ceil(checks.length / PAGE_ROWS));
  if (page > pages) throw new Failure(`The last page is ${pages}.`);
  const rows = byHealth
    .flat()
    .slice((page - 1) * PAGE_ROWS, page * PAGE_ROWS)
    .map(({ health, service, name, detail, device }) => {
      const state = `${health} ${service}${name === service ? "" : ` ${clip(name, 80)}`}: ${clip(detail, 300)}`;
      return [state, ...(snapshot ? itemFor(device, snapshot) : [])].join(" | ");
    });
  return joinLines([`${counts}.${pages > 1 ? ` Page ${page} of ${pages}.` : ""}`, ...rows, ...caveats]);
}
