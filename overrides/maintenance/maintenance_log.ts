import { z } from "zod";
import type { MaintenanceEntry, MaintenanceEntryWithDetails } from "../../generated/types.ts";
import { addPeriod, daysBetween, localDay, type Period, parsePeriod } from "../../src/base/dates.ts";
import { Failure } from "../../src/base/failure.ts";
import { finder } from "../../src/base/groups.ts";
import { nameKey, quote } from "../../src/base/text.ts";
import { dayOf } from "../../src/changes/plan/input.ts";
import { isRewording, nearMisses } from "../../src/changes/plan/near-miss.ts";
import type { Planner } from "../../src/changes/planner.ts";
import { checkTexts } from "../../src/homebox/limits.ts";
import { unbookedRepeats } from "../../src/inventory/agenda.ts";
import { repeatOf, withRepeat } from "../../src/inventory/conventions.ts";
import type { Thing } from "../../src/inventory/thing.ts";
import type { Reply } from "../../src/mcp/tool.ts";
import type { Context } from "../context.ts";
import { defineTool } from "../define.ts";
import { select, subject } from "../shared/selection.ts";
import { confirmed, planEach, submit } from "../shared/submit.ts";

/** Work finishes a task that is not yet due if it was done lately, or not long before the due day. */
const MAX_DAYS_AGO = 31;
const MAX_DAYS_EARLY = 90;

const input = z.object({
  id: z.string().optional().describe("The item"),
  where: z.string().optional(),
  name: z.string().optional().describe("The task"),
  completedDate: z.string().optional(),
  scheduledDate: z.string().optional().describe("With completedDate: the next one"),
  cost: z.number().min(0).optional().describe("Each"),
  repeatEvery: z.string().optional().describe('"6 months"'),
  description: z.string().optional(),
  confirm: z.string().optional(),
});

type Args = z.output<typeof input>;

export default defineTool({
  description: "Schedule a task or mark it done. A repeating one books the next.",
  risk: "write",
  listed: true,
  input,
  run: logMaintenance,
});

async function logMaintenance({ id, where, name, confirm, ...rest }: Args, context: Context): Promise<Reply> {
  if (confirm) return confirmed(confirm, context);
  if (!name) throw new Failure("name is required.");
  if (Boolean(id) === Boolean(where?.trim())) throw new Failure("Give either id or where, to say which things.");
  const { planner, things, isFiltered } = await select({ ids: id ? [id] : [], where }, context);
  const { inventory } = await context.workspace();
  const entries = await inventory.maintenance(isFiltered ? undefined : things[0]?.id);
  const entriesOf = isFiltered ? finder(entries, ({ itemID }) => itemID) : () => entries;
  const notes = new Set<string>();
  planEach(
    things,
    (thing) => thing.name,
    (thing) => planTask({ ...rest, name }, thing, entriesOf(thing.id), planner, notes),
  );
  const plan = planner.plan(`Log ${name} for ${subject(things)}`, { stopOnFailure: true, notes: [...notes] });
  return submit(planner, plan, context, isFiltered);
}

/** Updates the open entry of that name, else adds one. Finishing a task that repeats books the next. */
function planTask(
  args: Args & { name: string },
  thing: Thing,
  entries: MaintenanceEntryWithDetails[],
  planner: Planner,
  notes: Set<string>,
): void {
  const completedDate = args.completedDate && dayOf("completedDate", args.completedDate);
  const scheduledDate = args.scheduledDate && dayOf("scheduledDate", args.scheduledDate);
  const namesakes = entriesNamed(args.name, entries);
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
  const name = (known ?? open)?.name ?? args.name;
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
    notes.add(note);
    return;
  }

  const repeatsOn = completedDate && isLatest && period && addPeriod(completedDate, period);
  const next = isRebooking ? scheduledDate : repeatsOn;
  const booked = namesakes.some(
    (other) => other !== entry && !other.completedDate && (!isRebooking || other.scheduledDate === next),
  );
  if (next && !booked) add({ description: description ?? "", scheduledDate: next });
}

/** The rounds of one task: by its name, or else by another wording that fits only it. */
function entriesNamed(name: string, entries: MaintenanceEntryWithDetails[]): MaintenanceEntryWithDetails[] {
  const exact = entries.filter((entry) => nameKey(entry.name) === nameKey(name));
  if (exact.length > 0) return exact;
  const reworded = entries.filter((entry) => isRewording(name, entry.name));
  return new Set(reworded.map((entry) => nameKey(entry.name))).size === 1 ? reworded : [];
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
