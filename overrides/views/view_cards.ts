import { z } from "zod";
import type { Cards } from "../../src/views/data.ts";
import { photographed } from "../attachments/photographed.ts";
import { targetsOf } from "../attachments/targets.ts";
import { defineTool } from "../define.ts";
import { selection } from "../shared/arguments.ts";
import { cardOf } from "./cards.ts";

const MAX_CARDS = 60;

export default defineTool({
  description: "For views only: cards for ids, or of a gallery.",
  risk: "read",
  appOnly: true,
  input: z.object({ ...selection, gallery: z.boolean().optional(), offset: z.int().min(0).optional() }),
  async run({ ids = [], where, gallery, offset = 0 }, context) {
    const { inventory } = await context.workspace();
    const end = offset + MAX_CARDS;
    // The call that opened the view has just asked Homebox which things have photos, so no page asks again.
    const { things, summary, caveats } = gallery
      ? await photographed(where, context, [])
      : { things: [...new Set(await targetsOf(ids, context))], summary: "", caveats: [] };
    const cards = things.slice(offset, end).map((thing) => cardOf(thing, inventory.snapshot, inventory.currency));
    return JSON.stringify({ summary, caveats, cards, next: end < things.length ? end : undefined } satisfies Cards);
  },
});
