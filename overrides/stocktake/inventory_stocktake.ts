import { z } from "zod";
import { Failure } from "../../src/base/failure.ts";
import { joinLines, quote } from "../../src/base/text.ts";
import type { Context } from "../context.ts";
import { defineTool } from "../define.ts";
import { readGiven } from "../shared/given-files.ts";
import { confirmed } from "../shared/submit.ts";
import { type Seen, seen } from "./arguments.ts";
import { compare } from "./compare.ts";
import { checklistLines, comparisonLines } from "./replies.ts";
import { labelsIn } from "./sightings.ts";
import { Stock } from "./stock.ts";

const MAX_PHOTOS = 20;

export default defineTool({
  description: "Check a place: previews missing, misplaced, miscounted. Without seen, a checklist.",
  risk: "destructive",
  writesOnConfirm: true,
  group: "items",
  listed: true,
  view: "stocktake",
  openWorld: true,
  input: z.object({
    in: z.string().optional(),
    seen: seen.optional(),
    sources: z.array(z.string()).optional().describe("Photos of labels"),
    confirm: z.string().optional(),
  }),
  async run({ in: place, seen: named = [], sources = [], confirm }, context) {
    if (confirm) return confirmed(confirm, context);
    if (!place?.trim()) throw new Failure("Give in: the place or box to check.");
    const { inventory, changes } = await context.workspace();
    if (named.length + sources.length === 0) {
      const { snapshot, caveats } = await inventory.view(context);
      return joinLines([...checklistLines(new Stock(snapshot, place)), ...caveats]);
    }

    const photos = await readPhotos(sources, context);
    const comparison = await compare(place, [...named, ...photos.labels], context);
    const { plan, stock } = comparison;
    const lines = [...comparisonLines(comparison), ...photos.notes];
    if (plan.steps.length > 0 && context.permissions.write)
      return changes.preview(plan, stock.snapshot, [...lines, "What was seen gets today as its Last seen."]);
    const closing = context.permissions.write
      ? "There is nothing to record."
      : "This connection is read-only, so nothing is recorded: give all that was seen in one call.";
    return joinLines([`${plan.title}:`, ...lines, ...plan.notes, closing]);
  },
});

async function readPhotos(sources: string[], context: Context): Promise<{ labels: Seen; notes: string[] }> {
  if (sources.length > MAX_PHOTOS)
    throw new Failure(`sources has ${sources.length} photos, and the limit is ${MAX_PHOTOS}. Do it in several goes.`);
  const labels: Seen = [];
  const notes: string[] = [];
  for (const [done, source] of sources.entries()) {
    context.progress(done, sources.length, "Reading labels");
    const file = await readGiven(source, context);
    const read = await labelsIn(file, context.signal);
    labels.push(...read.labels);
    notes.push(`${quote(file.name)}: ${read.note}`);
  }
  return { labels, notes };
}
