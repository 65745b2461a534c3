import { Failure } from "../../base/failure.ts";
import type { Task } from "../../base/task.ts";
import { didYouMean, oneLine, plural, quote, squash } from "../../base/text.ts";
import type { Workspace } from "../../changes/workspace.ts";
import type { LabContext } from "../integration.ts";
import { askIntegrations, type Integration } from "../integration.ts";
import { KINDS } from "../kinds.ts";
import { type Comparison, compare } from "./compare.ts";
import { mergeObservations, type ObservedDevice } from "./merge.ts";
import { type Action, deviceName, Proposal } from "./proposal.ts";

const PAGE_ROWS = 40;
/** Whose name for a device, and whose other facts, count first. */
const BEST_FIRST = [KINDS.ha, KINDS.ups, KINDS.unifi, KINDS.pihole].map(({ title }) => title);
const HEADINGS = {
  add: "Not in the inventory, to add",
  move: "In another room than Home Assistant says, to move",
  fill: "Blank serials, to fill",
  ambiguity: "Left for the owner to decide; items_edit can record a serial or MAC address",
};

export interface ReconcileRequest {
  only?: Action[];
  skip?: string[];
  page?: number;
  mayWrite: boolean;
}

interface SourceError {
  source: string;
  message: string;
}

async function gather(
  context: LabContext,
  integrations: Integration[],
): Promise<{ devices: ObservedDevice[]; errors: SourceError[] }> {
  const chosen = BEST_FIRST.flatMap((title) => integrations.filter((integration) => integration.title === title));
  if (chosen.length === 0)
    throw new Failure("Devices come from Home Assistant, NUT, UniFi or Pi-hole, and none is configured.");
  const answers = await askIntegrations<ObservedDevice[] | SourceError>(
    chosen,
    async (integration, source) =>
      ((await integration.devices?.(context)) ?? []).map((list) =>
        list instanceof Error
          ? { source, message: list.message }
          : list.map((device) => ({ ...device, sources: [source] })),
      ),
    (source, message) => ({ source, message }),
  );
  const errors = answers.filter((answer) => "message" in answer);
  const lists = answers.filter((answer) => Array.isArray(answer));
  if (lists.length === 0) throw new Failure(["No devices could be read.", ...errors.map(({ message }) => message)]);
  return { devices: mergeObservations(lists.flat()), errors };
}

/** Leaves out what the caller did not ask for. Skipped devices were still matched, so that their items stay taken. */
function narrowed(
  comparison: Comparison,
  devices: ObservedDevice[],
  { only = [], skip = [] }: ReconcileRequest,
): Comparison {
  const keysOf = (device: ObservedDevice): string[] =>
    [deviceName(device), device.serial ?? "", ...device.macs, device.sources.length === 1 ? String(device.sources) : ""]
      .map(squash)
      .filter(Boolean);
  const skipped = new Set(skip.map(squash));
  const known = new Set(skip.length > 0 ? [...devices.flatMap(keysOf), ...BEST_FIRST.map(squash)] : []);
  const unknown = skip.find((text) => !known.has(squash(text)));
  if (unknown !== undefined)
    throw new Failure(`skip: no device is ${quote(unknown)}.${didYouMean(unknown, devices.map(deviceName))}`);
  const kept = <T extends { device: ObservedDevice }>(entries: T[], action?: Action): T[] => {
    if (action && only.length > 0 && !only.includes(action)) return [];
    return skip.length > 0 ? entries.filter(({ device }) => !keysOf(device).some((key) => skipped.has(key))) : entries;
  };
  return {
    ...comparison,
    missing: kept(comparison.missing, "add"),
    misplaced: kept(comparison.misplaced, "move"),
    blankSerials: kept(comparison.blankSerials, "fill"),
    ambiguities: kept(comparison.ambiguities),
  };
}

/** Only Home Assistant ties a MAC to a serial. Without it, an item recorded by serial alone would be added again. */
function withoutBlindAdditions(comparison: Comparison): Comparison {
  const blind = comparison.missing.filter(({ device }) => !device.serial);
  const ambiguity = "not found, but not added while Home Assistant cannot be asked";
  return {
    ...comparison,
    missing: comparison.missing.filter(({ device }) => device.serial),
    ambiguities: [...comparison.ambiguities, ...blind.map(({ device }) => ({ device, candidates: [], ambiguity }))],
  };
}

function sections({ rows }: Proposal, page: number): string[] {
  const pages = Math.max(1, ...Object.values(rows).map(({ length }) => Math.ceil(length / PAGE_ROWS)));
  if (page > pages) throw new Failure(`The last page is ${pages}.`);
  const lines = (Object.keys(HEADINGS) as (keyof typeof HEADINGS)[]).flatMap((kind) => {
    const shown = rows[kind].slice((page - 1) * PAGE_ROWS, page * PAGE_ROWS);
    return rows[kind].length > 0
      ? [`${HEADINGS[kind]} (${rows[kind].length}):`, ...shown.map((row) => `- ${oneLine(row())}`)]
      : [];
  });
  return pages > 1
    ? [...lines, `Page ${page} of ${pages}, ${PAGE_ROWS} rows of each list. The change covers all pages.`]
    : lines;
}

/** Reports how the devices and the inventory differ. It writes nothing: its token is for a write tool. */
export async function reconcile(
  context: LabContext & Task,
  integrations: Integration[],
  opening: Promise<Workspace>,
  request: ReconcileRequest,
): Promise<string> {
  const [{ devices, errors }, workspace] = await Promise.all([gather(context, integrations), opening]);
  const { inventory, changes } = workspace;
  await inventory.mirror.current({ exact: true });
  const { snapshot, caveats } = await inventory.view(context);

  const asked = narrowed(compare(devices, snapshot), devices, request);
  const comparison = errors.some(({ source }) => source === KINDS.ha.title) ? withoutBlindAdditions(asked) : asked;
  const proposal = new Proposal(comparison, snapshot, changes.maxBulkItems);
  const { matched, anonymous } = comparison;
  const lines = [
    `${plural(devices.length, "device")} seen, ${matched} matched to items.` +
      (anonymous > 0 ? ` ${anonymous} ignored, being virtual or having no serial and no lasting MAC.` : ""),
    ...errors.map(({ message }) => oneLine(`Incomplete: ${message}`)),
    ...caveats,
    ...sections(proposal, request.page ?? 1),
    ...(proposal.postponed > 0
      ? [`${proposal.postponed} more items need an edit, past MAX_BULK_ACTION_ITEMS. Run this again afterwards.`]
      : []),
  ];
  const plan = proposal.planner.plan("Reconcile the inventory with the home lab");
  if (proposal.planner.steps.length === 0) return ["Nothing to change.", ...lines].join("\n");
  if (!request.mayWrite)
    return [
      ...lines,
      "Nothing was changed. Applying this needs writing on (READONLY=N): then run it again for a token.",
    ].join("\n");
  if (inventory.mirror.problem)
    return [...lines, "Nothing was changed. This can be applied once Homebox answers."].join("\n");
  // A line and not one of the plan's notes, which the report of the applied change would repeat.
  return changes.preview(plan, snapshot, [
    ...lines,
    "This tool only reads: call items_edit with only the token below.",
  ]);
}
