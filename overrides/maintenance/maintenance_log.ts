import { z } from "zod";
import type { MaintenanceEntry, MaintenanceEntryWithDetails } from "../../generated/types.ts";
import { addPeriod, daysBetween, localDay, type Period, parsePeriod } from "../../src/base/dates.ts";
import { Failure } from "../../src/base/failure.ts";
import { nameKey, quote } from "../../src/base/text.ts";
import { dayOf } from "../../src/changes/plan/input.ts";
import { nearMisses } from "../../src/changes/plan/near-miss.ts";
import { checkTexts } from "../../src/homebox/limits.ts";
import { unbookedRepeats } from "../../src/inventory/agenda.ts";
import { repeatOf, withRepeat } from "../../src/inventory/conventions.ts";
import type { Context } from "../context.ts";
import { defineTool } from "../define.ts";
import { newPlanner, submit } from "../shared/submit.ts";

/** Work finishes a task that is not yet due if it was done lately, or not long before the due day. */
const MAX_DAYS_AGO = 31;
const MAX_DAYS_EARLY = 90;

const input = z.object({
  id: z.string().describe("The item"),
  name: z.string().describe("The task"),
  completedDate: z.string().optional(),
  scheduledDate: z.string().optional().describe("With completedDate: the next one"),
  cost: z.number().min(0).optional(),
  repeatEvery: z.string().optional().describe('"6 months"'),
  description: z.string().optional(),
});

export default defineTool({
  description: "Schedule a task or mark it done. A repeating one books the next.",
  risk: "write",
  listed: true,
  input,
  run: logMaintenance,
});

/** Updates the open entry of that name, else adds one. Finishing a task that repeats books the next. */
async function logMaintenance(args: z.output<typeof input>, context: Context): Promise<string> {
  const completedDate = args.completedDate && dayOf("completedDate", args.completedDate);
  const scheduledDate = args.scheduledDate && dayOf("scheduledDate", args.scheduledDate);
  const planner = await newPlanner(context);
  const thing = planner.target(args.id);
  const entries = await (await context.workspace()).inventory.maintenance(thing.id);
  const namesakes = entries.filter((entry) => nameKey(entry.name) === nameKey(args.name));
  // Logging the same day twice is a retry or a correction, and must not finish the next one as well.
  const logged = namesakes.find((entry) => completedDate && entry.completedDate === completedDate);
  const [open] = namesakes
    .filter((entry) => !entry.completedDate)
    .sort((a, b) => a.scheduledDate.localeCompare(b.scheduledDate));
  const isLatest = !namesakes.some((entry) => completedDate && entry.completedDate > completedDate);
  const isHistory = open && completedDate && !logged && !(isLatest && finishes(completedDate, open));
  // A repeat that was ticked off in Homebox has no open entry, so its last round says how it goes on.
  const lastRound = isLatest ? unbookedRepeats(namesakes)[0]?.entry : undefined;
  const isDescribed = args.repeatEvery !== undefined || args.description !== undefined;
  const isOnlyDescribed = isDescribed && !completedDate && !scheduledDate;
  const entry = logged ?? (isHistory ? undefined : open) ?? (isOnlyDescribed ? lastRound : undefined);
  if (namesakes.length === 0) refuseNearMiss(args.name, entries);

  const known = entry ?? lastRound;
  const name = known?.name ?? args.name;
  const period = args.repeatEvery ? periodOf(args.repeatEvery) : repeatOf(known?.description ?? "");
  const description = isDescribed
    ? withRepeat(args.description ?? known?.description ?? "", period)
    : known?.description;
  const isRebooking = Boolean(completedDate && scheduledDate && scheduledDate > completedDate);
  const given = {
    completedDate,
    scheduledDate: isRebooking ? undefined : scheduledDate,
    cost: args.cost?.toString(),
    description,
  };
  const values = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
  checkTexts("maintenance", { name, ...values });
  const common = { record: "maintenance", owner: thing.id, label: planner.labelOf(thing.id) } as const;
  const add = (more: object): void => {
    // The same call, made twice at once, must not book twice.
    const reuse = ["name", "scheduledDate", "completedDate"];
    planner.addRecord("maintenance", { name, ...more }, { owner: thing.id, reuse });
  };
  if (entry) {
    const expect = { completedDate: entry.completedDate };
    planner.steps.push({ ...common, kind: "change", id: entry.id, values, expect });
  } else if (completedDate || scheduledDate) add(values);
  else
    throw new Failure(
      `${quote(thing.name)} has no open task ${quote(name)}, and a new one needs a scheduledDate or completedDate.`,
    );

  const title = `Log ${name} for ${thing.name}`;
  if (isHistory) {
    const forNextTime = {
      ...(isRebooking && { scheduledDate }),
      ...(args.repeatEvery && { description: withRepeat(open.description, period) }),
    };
    if (Object.keys(forNextTime).length > 0)
      planner.steps.push({
        ...common,
        kind: "change",
        id: open.id,
        values: forNextTime,
        expect: { completedDate: "" },
      });
    const note = `This is logged as an earlier time, so the task due ${forNextTime.scheduledDate ?? open.scheduledDate} stays open.`;
    return submit(planner, planner.plan(title, { stopOnFailure: true, notes: [note] }), context);
  }

  const repeatsOn = completedDate && isLatest && period && addPeriod(completedDate, period);
  const next = isRebooking ? scheduledDate : repeatsOn;
  const booked = namesakes.some(
    (other) => other !== entry && !other.completedDate && (!isRebooking || other.scheduledDate === next),
  );
  if (next && !booked) add({ description: description ?? "", scheduledDate: next });
  return submit(planner, planner.plan(title, { stopOnFailure: true }), context);
}

/** Whether work done on this day was for the open task, rather than an earlier round that is being written down. */
function finishes(day: string, { scheduledDate, description }: MaintenanceEntry): boolean {
  const due = scheduledDate || localDay();
  const daysAgo = daysBetween(day, localDay());
  if (daysAgo <= 0) return true;
  const period = repeatOf(description);
  if (period && addPeriod(day, period) <= due) return false;
  return daysAgo <= MAX_DAYS_AGO || daysBetween(day, due) <= MAX_DAYS_EARLY;
}

function periodOf(text: string): Period | undefined {
  const period = parsePeriod(text);
  if (period || /^(never|none|no)$/i.test(text.trim())) return period;
  throw new Failure(`repeatEvery must be a period such as "6 months" or "2 weeks", or "never", not ${quote(text)}.`);
}

/** Adding "filter" beside an open "Replace filter" would leave that one overdue. */
function refuseNearMiss(name: string, entries: MaintenanceEntryWithDetails[]): void {
  const open = entries.filter((entry) => !entry.completedDate).map((entry) => entry.name);
  const repeating = unbookedRepeats(entries).map(({ entry }) => entry.name);
  const near = nearMisses(name, [...open, ...repeating], true);
  if (near.length === 0) return;
  throw new Failure(
    `There is no open task ${quote(name)}. Did you mean ${near.map(quote).join(" or ")}? If it is another task, give it a fuller name.`,
  );
}
