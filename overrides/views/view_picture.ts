import { z } from "zod";
import { Failure } from "../../src/base/failure.ts";
import { quote } from "../../src/base/text.ts";
import { picturesOf } from "../attachments/attachment-blocks.ts";
import { imageBlock } from "../attachments/gallery.ts";
import { MAX_PICTURE_BYTES, thumbnailOf } from "../attachments/photographed.ts";
import { download } from "../attachments/stored.ts";
import { defineTool } from "../define.ts";
import { findThing } from "../shared/find.ts";

const MAX_SIDE_PIXELS = 1024;

export default defineTool({
  description: "For views only: a thumbnail, or one photo.",
  risk: "read",
  appOnly: true,
  input: z.object({ id: z.string(), file: z.string().optional() }),
  async run({ id, file }, context) {
    const thing = await findThing(id, context);
    if (file === undefined) return [await thumbnailOf(thing, context)];
    const picture = picturesOf(thing).find((candidate) => candidate.id === file);
    if (!picture) throw new Failure(`${quote(thing.name)} no longer has that photo.`);
    const { toJpeg } = await import("../../src/media/images.ts");
    const bytes = await download(thing, picture, context);
    return [imageBlock(await toJpeg(bytes, MAX_SIDE_PIXELS, { maxBytes: MAX_PICTURE_BYTES }))];
  },
});
