import { z } from "zod";
import { UploadParts } from "../../src/attachments/upload-parts.ts";
import { decodeBase64 } from "../../src/base/bytes.ts";
import type { Arrival, UploadProgress } from "../../src/views/data.ts";
import { attachmentType } from "../attachments/arguments.ts";
import { receiverFor } from "../attachments/receive.ts";
import { targetsOf } from "../attachments/targets.ts";
import { defineTool } from "../define.ts";

const uploads = new UploadParts<Arrival>();

export default defineTool({
  description: "For views only: a part of a file.",
  risk: "write",
  appOnly: true,
  input: z.object({
    key: z.string().max(64),
    name: z.string(),
    size: z.int().min(0),
    offset: z.int().min(0),
    data: z.string().optional(),
    ids: z.array(z.string()).optional(),
    type: attachmentType.optional(),
    primary: z.boolean().optional(),
  }),
  async run({ key, name, size, offset, data = "", ids = [], ...options }, context) {
    const { folder } = await context.workspace();
    const part = { name, size, offset, bytes: decodeBase64("data", data) };
    // The folder is the caller's own, so nobody can add to another's file.
    const { received, outcome } = await uploads.add(`${folder} ${key}`, part, async (file) => {
      const things = [...new Set(await targetsOf(ids, context))];
      const receive = await receiverFor(things, options, context);
      return receive(file);
    });
    return JSON.stringify({ received, arrival: outcome } satisfies UploadProgress);
  },
});
