import { z } from "zod";
import type { Review } from "../../src/views/data.ts";
import { defineTool } from "../define.ts";
import { seen } from "../stocktake/arguments.ts";
import { compare, sectionsOf } from "../stocktake/compare.ts";
import { phraseOf } from "./stock-rows.ts";

const MAX_ROWS_A_SECTION = 30;

export default defineTool({
  description: "For views only: a stocktake's preview.",
  risk: "read",
  appOnly: true,
  input: z.object({ in: z.string(), seen }),
  async run(args, context) {
    const { changes } = await context.workspace();
    const { findings, unrecognised, plan, stock } = await compare(args.in, args.seen, context);
    const sections = sectionsOf(findings).map(({ kind, heading, findings: all }) => ({
      heading,
      count: all.length,
      needsAttention: !["confirmed", "earlier", "away"].includes(kind),
      rows: all.slice(0, MAX_ROWS_A_SECTION).map(({ thing, details }) => ({
        name: phraseOf([thing.name]),
        note: phraseOf(details),
      })),
    }));
    const notes = [...unrecognised.map((reason) => `Left out: ${reason}.`), ...plan.notes];
    const canWrite = context.permissions.write;
    return JSON.stringify({
      sections,
      notes: notes.slice(0, MAX_ROWS_A_SECTION).map((note) => phraseOf([note])),
      canWrite,
      token: canWrite && plan.steps.length > 0 ? await changes.tokenFor(plan, stock.snapshot) : undefined,
    } satisfies Review);
  },
});
