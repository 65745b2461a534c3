import { parse } from "node:path";
import { z } from "zod";
import { prepareUpload } from "../../src/attachments/uploads.ts";
import { quote } from "../../src/base/text.ts";
import { reportText } from "../../src/changes/report.ts";
import { defineTool } from "../define.ts";
import { readGiven } from "../shared/given-files.ts";
import { crop, fileSource } from "./arguments.ts";
import { ALWAYS_FITS, attachEach } from "./attach.ts";
import { requireSuccess, targetsOf } from "./targets.ts";

/** The part of a photo's detail that is kept for cropping, and the most that a crop keeps. */
const MAX_PHOTO_SIDE_PIXELS = 6000;
const MAX_CROP_SIDE_PIXELS = 2048;

export default defineTool({
  description: "Crop one photo of a shelf or box into a picture for each item in it. Add the items first.",
  risk: "write",
  openWorld: true,
  input: z.object({
    source: fileSource,
    crops: z.array(z.object({ id: z.string(), crop })).max(50),
    primary: z.boolean().optional().describe("Replace the main photo of items that have one"),
  }),
  async run({ source, crops, primary }, context) {
    const { toBox, toJpeg, toPixels } = await import("../../src/media/images.ts");
    const boxes = crops.map(({ crop }) => toBox(crop));
    const things = await targetsOf(
      crops.map(({ id }) => id),
      context,
    );
    const file = await readGiven(source, context);
    const photo = await toPixels(file.bytes, MAX_PHOTO_SIDE_PIXELS);
    const name = `${parse(file.name).name}-crop.jpg`;
    const placements = things.map(async (thing, at) => {
      const bytes = await toJpeg(photo, MAX_CROP_SIDE_PIXELS, { crop: boxes[at], quality: 88, maxBytes: ALWAYS_FITS });
      return { thing, upload: await prepareUpload({ name, bytes }, { primary }) };
    });
    const title = `Attach crops of ${quote(file.name)}`;
    return reportText(requireSuccess(await attachEach(await Promise.all(placements), title, context)));
  },
});
