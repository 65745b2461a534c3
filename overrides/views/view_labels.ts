import { z } from "zod";
import { UploadParts } from "../../src/attachments/upload-parts.ts";
import type { Scan } from "../../src/views/data.ts";
import { defineTool } from "../define.ts";
import { labelsIn, recognise } from "../stocktake/sightings.ts";
import { Stock } from "../stocktake/stock.ts";
import { filePart, takePart } from "./file-part.ts";
import { stockRowOf } from "./stock-rows.ts";

const photos = new UploadParts<Scan>();

export default defineTool({
  description: "For views only: a part of a photo of labels.",
  // The photo is read, and not kept.
  risk: "read",
  appOnly: true,
  input: filePart.extend({ in: z.string() }),
  run: ({ in: place, ...part }, context) =>
    takePart(photos, part, context, async (file) => {
      const { labels, note } = await labelsIn(file, context.signal);
      const { inventory } = await context.workspace();
      const stock = new Stock((await inventory.view(context)).snapshot, place);
      const { counts, unrecognised } = recognise(labels, stock, inventory);
      const rows = [...counts.keys()].map((thing) => stockRowOf(thing, stock));
      return { message: [note, ...unrecognised].join("\n"), rows };
    }),
});
