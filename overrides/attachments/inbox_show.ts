import { z } from "zod";
import { Failure } from "../../src/base/failure.ts";
import { quote } from "../../src/base/text.ts";
import { checkLength } from "../../src/inventory/references.ts";
import { defineTool } from "../define.ts";
import { readGiven } from "../shared/given-files.ts";
import { fileSource, viewOptions } from "./arguments.ts";
import { galleryBlocks } from "./gallery.ts";
import { contentOf, pageOf } from "./stored.ts";

export default defineTool({
  description: "Look at photos waiting in the inbox, or zoom in on a part. A PDF receipt comes as text.",
  risk: "read",
  openWorld: true,
  input: z.object({ sources: z.array(fileSource).max(6), ...viewOptions }),
  async run({ sources, crop, ...options }, context) {
    checkLength(options.find ?? "", "find");
    if (sources.length === 0) throw new Failure("Give the name of at least one file in sources. inbox_list has them.");
    const box = crop && (await import("../../src/media/images.ts")).toBox(crop);
    const files = await Promise.all(sources.map((source) => readGiven(source, context)));
    const entries = files.map(({ name, bytes }) => ({
      heading: quote(name),
      content: () => contentOf(bytes, context, box),
      draw: (page: number) => pageOf(bytes, page, context, box),
    }));
    return galleryBlocks(entries, options);
  },
});
