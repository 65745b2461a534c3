import { z } from "zod";
import type { Checklist } from "../../src/views/data.ts";
import { defineTool } from "../define.ts";
import { Stock } from "../stocktake/stock.ts";
import { stockRowOf } from "./stock-rows.ts";

const MAX_ROWS = 150;

export default defineTool({
  description: "For views only: what a place should hold.",
  risk: "read",
  appOnly: true,
  input: z.object({ in: z.string(), offset: z.int().min(0).optional() }),
  async run({ in: place, offset = 0 }, context) {
    const { snapshot, caveats } = await (await context.workspace()).inventory.view(context);
    const stock = new Stock(snapshot, place);
    const end = offset + MAX_ROWS;
    return JSON.stringify({
      place: { id: stock.place.id, path: stock.path },
      caveats,
      rows: stock.items.slice(offset, end).map((thing) => stockRowOf(thing, stock)),
      next: end < stock.items.length ? end : undefined,
    } satisfies Checklist);
  },
});
