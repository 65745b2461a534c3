import { z } from "zod";
import { UploadParts } from "../../src/attachments/upload-parts.ts";
import type { Arrival } from "../../src/views/data.ts";
import { attachmentType } from "../attachments/arguments.ts";
import { receiverFor } from "../attachments/receive.ts";
import { targetsOf } from "../attachments/targets.ts";
import { defineTool } from "../define.ts";
import { filePart, takePart } from "./file-part.ts";

const uploads = new UploadParts<Arrival>();

export default defineTool({
  description: "For views only: a part of a file.",
  risk: "write",
  appOnly: true,
  input: filePart.extend({
    ids: z.array(z.string()).optional(),
    type: attachmentType.optional(),
    primary: z.boolean().optional(),
  }),
  run: ({ ids = [], type, primary, ...part }, context) =>
    takePart(uploads, part, context, async (file) => {
      const things = [...new Set(await targetsOf(ids, context))];
      const receive = await receiverFor(things, { type, primary }, context);
      return receive(file);
    }),
});
