import { Failure } from "../../src/base/failure.ts";
import { joinLines, quote } from "../../src/base/text.ts";
import type { Planner } from "../../src/changes/planner.ts";
import { FIELD } from "../../src/changes/slots.ts";
import { planImport, type Result } from "../../src/import/plan.ts";
import { type ReadOptions, readTables } from "../../src/import/read.ts";
import { type Listing, listingOf, type SheetOptions } from "../../src/import/sheets.ts";
import { changeLines, countsLine, readingLines } from "../../src/import/summary.ts";
import { hasFieldTypes, type Thing } from "../../src/inventory/thing.ts";
import { StillReading } from "../../src/inventory/waiting.ts";
import type { NamedFile } from "../../src/media/source.ts";
import type { Context } from "../context.ts";
import { checkNoCollectionAsPlace, newPlanner } from "../shared/submit.ts";

export interface ImportOptions extends ReadOptions, SheetOptions {
  trustIds?: boolean;
}

interface Draft {
  listing: Listing;
  planner: Planner;
  results: Result[];
}

/** Checks every row, and says what importing would do. With `waitsForSync`, a long first sync is sat out. */
export async function previewImport(
  given: string | NamedFile,
  options: ImportOptions,
  context: Context,
  waitsForSync = false,
): Promise<string> {
  const what = typeof given === "string" ? "the CSV text" : quote(given.name);
  const refuse = (error: unknown): never => {
    if (!(error instanceof Failure)) throw error;
    const [cause, ...details] = error.lines;
    throw new Failure([`Cannot import ${what}, so nothing was changed. ${cause}`, ...details]);
  };
  const read = async (): Promise<Listing> =>
    listingOf(await readTables(typeof given === "string" ? given : given.bytes, options, context.signal), options);
  const draft = async (): Promise<Draft> => {
    const listing = await read();
    const planner = await plannerWithDetails(context, waitsForSync);
    return { listing, planner, results: planImport(listing, planner, options.trustIds) };
  };
  let drafted = await draft().catch(refuse);
  const { changes, inventory } = await context.workspace();
  // A field keeps its type, which only the thing's own record shows. Planning uses up a listing, so all is done again.
  const untyped = untypedWithFieldEdits(drafted.planner);
  if (untyped.length > 0) {
    await inventory.mirror.files.readOnce(untyped, context);
    drafted = await draft().catch(refuse);
  }
  const { listing, planner, results } = drafted;
  const plan = planner.plan(`Import ${what}`);
  await checkNoCollectionAsPlace(plan, context);
  const lines = [countsLine(results), ...readingLines(listing, inventory.currency)];
  if (plan.steps.length === 0) return joinLines([`Nothing to import from ${what}, so nothing was changed.`, ...lines]);
  return changes.preview(plan, planner.snapshot, [...lines, ...changeLines(results, plan, planner.snapshot)]);
}

function untypedWithFieldEdits({ steps, snapshot }: Planner): Thing[] {
  return steps.flatMap((step) => {
    if (step.kind !== "edit") return [];
    const thing = snapshot.things.get(step.id);
    const setsField = Object.keys(step.edit.set ?? {}).some((key) => key.startsWith(FIELD));
    return thing && setsField && !hasFieldTypes(thing) ? thing : [];
  });
}

/** A row finds its thing by serial number and custom fields too, so a partial mirror would make duplicates. */
async function plannerWithDetails(context: Context, waitsForSync: boolean): Promise<Planner> {
  const { inventory } = await context.workspace();
  for (;;) {
    await inventory.view(context).catch((error: unknown) => {
      if (!(waitsForSync && error instanceof StillReading)) throw error;
    });
    // This asks Homebox once more, and may find new edits.
    const planner = await newPlanner(context, { nearMisses: "note" });
    if (planner.snapshot.unread === 0) return planner;
  }
}
