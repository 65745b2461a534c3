import { z } from "zod";
import { localTime } from "../../src/base/dates.ts";
import { messageOf } from "../../src/base/failure.ts";
import { oneLine, plural } from "../../src/base/text.ts";
import { atMost } from "../../src/base/waiting.ts";
import { historyLines, outcomesOf } from "../../src/changes/history.ts";
import { changeIdIn, type Journal } from "../../src/changes/journal/journal.ts";
import { MAX_JOURNAL_DAYS } from "../../src/changes/journal/retention.ts";
import { type Happening, timeOfChange } from "../../src/changes/journal/timeline.ts";
import { undoneSteps } from "../../src/changes/journal/undone.ts";
import { linesOf } from "../../src/changes/report.ts";
import {
  findDeleted,
  happeningLine,
  historyOf,
  historyOfId,
  isLoan,
  isMove,
  seenLine,
} from "../../src/changes/thing-history.ts";
import { errorKindOf } from "../../src/homebox/errors.ts";
import { lookUp } from "../../src/inventory/references.ts";
import type { Context } from "../context.ts";
import { defineTool } from "../define.ts";
import { page } from "../shared/arguments.ts";
import { findThing } from "../shared/find.ts";
import { rowOf, rowsThatFit } from "../shared/rows.ts";
import { startOf } from "./since.ts";

const MAX_LINES_PER_CHANGE = 5;
const MAX_NAMES_PER_LINE = 8;
const MAX_RECORDING_WAIT_MS = 5000;
const KEPT = `The history goes back ${MAX_JOURNAL_DAYS} days, but not to before this server's first start.`;

interface Paging {
  limit: number;
  page: number;
}

export default defineTool({
  description: "History, newest first, including edits in Homebox: where a thing was before, who had it, what changed.",
  risk: "read",
  listed: true,
  input: z.object({
    id: z.string().optional().describe("One thing's"),
    since: z.string().optional().describe('A day, "this week", "30 days"'),
    change: z.string().optional().describe("One change in full"),
    limit: z.int().min(1).max(500).optional(),
    page,
  }),
  async run({ id, since, change, limit, page = 1 }, context) {
    const start = since ? startOf(since) : undefined;
    const caveats = await catchUp(context);
    const { journal } = (await context.workspace()).changes;
    if (change) return oneChange(change, journal, { limit: limit ?? 200, page }, caveats).join("\n");
    const paging = { limit: limit ?? (since ? 100 : 20), page };
    const lines = id ? await oneThing(id, start, paging, context) : allChanges(journal, start, paging);
    return [...caveats, ...lines].join("\n");
  },
});

/** Brings the history up to date, and says where that failed. */
async function catchUp(context: Context): Promise<string[]> {
  const { changes, inventory } = await context.workspace();
  const caveats: string[] = [];
  try {
    await changes.settle(context);
  } catch (error) {
    caveats.push(`Steps marked unknown could not be checked. ${messageOf(error)}`);
  }
  try {
    caveats.push(...(await inventory.view(context)).caveats);
    const recording = changes.recorder.flush();
    if (await atMost(MAX_RECORDING_WAIT_MS, recording)) await recording;
    else caveats.push("The latest changes made in Homebox are still being recorded. Ask again shortly.");
  } catch (error) {
    if (errorKindOf(error) === "refused" || context.signal.aborted) throw error;
    caveats.push(`The latest changes made in Homebox may be missing. ${messageOf(error)}`);
  }
  return caveats;
}

function allChanges(journal: Journal, start: number | undefined, paging: Paging): string[] {
  const listed = journal.list();
  const ours = new Map(listed.map((one) => [one.id, one]));
  const ids = [...ours.keys(), ...journal.timeline.seenIds()]
    .filter((id) => timeOfChange(id) >= (start ?? 0))
    .sort()
    .reverse();
  if (ids.length === 0) return [`No changes are recorded${sinceText(start)}. ${KEPT}`];
  const rowFor = (id: string): string => {
    const own = ours.get(id);
    if (!own) {
      const seen = journal.timeline.findSeen(id);
      return seen ? seenLine(seen, undoneSteps(journal, id, listed).size > 0) : `${id} (damaged)`;
    }
    // Whoever asks what changed lately wants the things named, not only counted.
    const outcomes = start === undefined ? [] : outcomesOf(journal.read(own));
    const parts = outcomes.length > 1 ? linesOf(outcomes, MAX_LINES_PER_CHANGE, MAX_NAMES_PER_LINE) : [];
    return [...historyLines(journal, [own], listed), ...parts].join("\n  ");
  };
  const heading = start === undefined ? [] : [`${plural(ids.length, "change")}${sinceText(start)}:`];
  return [...heading, ...paged(ids, paging, rowFor)];
}

function oneChange(change: string, journal: Journal, paging: Paging, caveats: string[]): string[] {
  const seen = journal.timeline.findSeen(changeIdIn(change));
  if (seen) return [seenLine(seen, undoneSteps(journal, seen.change).size > 0), ...caveats];
  const listed = journal.find(change);
  const outcomes = outcomesOf(journal.read(listed));
  const rows = paged(outcomes, paging, ({ status, label, summary }) => oneLine(`${status}: ${label} | ${summary}`));
  return [...historyLines(journal, [listed]), ...caveats, ...rows];
}

async function oneThing(id: string, start: number | undefined, paging: Paging, context: Context): Promise<string[]> {
  const { heading, history } = await historyFor(id, context);
  const wanted = history.filter(({ at }) => at >= (start ?? 0));
  if (wanted.length === 0) return [heading, `No changes to it are recorded${sinceText(start)}. ${KEPT}`];
  // However busy the thing has been, the first page says where it was before and who had it last.
  const beyond = paging.page === 1 ? wanted.slice(paging.limit) : [];
  const latest = [wanted.find(isMove), wanted.find(isLoan)];
  const earlier = beyond.filter((one) => latest.includes(one)).map((one) => `Earlier: ${happeningLine(one)}`);
  return [heading, ...paged(wanted, paging, happeningLine), ...earlier];
}

/** A deleted thing of exactly that name comes before a search hit. */
async function historyFor(id: string, context: Context): Promise<{ heading: string; history: Happening[] }> {
  const { changes, inventory } = await context.workspace();
  const { journal } = changes;
  const exact = lookUp(inventory.snapshot, id, "entity");
  const deleted = exact ? undefined : findDeleted(id, inventory.snapshot, journal);
  if (deleted) return { heading: oneLine(`${deleted.label} | deleted`), history: historyOfId(deleted.thing, journal) };
  const thing = exact ?? (await findThing(id, context));
  const { snapshot } = inventory;
  return { heading: `Now: ${rowOf(thing, snapshot)}`, history: historyOf(thing, snapshot, journal) };
}

function paged<Row>(all: Row[], { limit, page }: Paging, lineFor: (row: Row) => string): string[] {
  const from = (page - 1) * limit;
  if (from > 0 && from >= all.length) return [`There is no page ${page}: there are ${plural(all.length, "row")}.`];
  const rows = rowsThatFit(all.slice(from, from + limit).map(lineFor));
  if (rows.length === all.length) return rows;
  const isCut = from + rows.length < Math.min(all.length, from + limit);
  const advice = isCut ? " No more fit, so page with a lower limit to miss none." : "";
  return [`Showing ${from + 1}-${from + rows.length} of ${all.length}.${advice}`, ...rows];
}

function sinceText(start: number | undefined): string {
  return start === undefined ? "" : ` since ${localTime(start)}`;
}
