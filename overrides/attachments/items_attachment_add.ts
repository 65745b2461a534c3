import { z } from "zod";
import { prepareUpload } from "../../src/attachments/uploads.ts";
import type { Thing } from "../../src/inventory/thing.ts";
import { defineTool } from "../define.ts";
import { cappedJson } from "../shared/capped-json.ts";
import { decodeGiven } from "../shared/given-files.ts";
import { attachmentType, inlineFile } from "./arguments.ts";
import { attachToAll } from "./attach.ts";
import { changeOf, requireSuccess, targetsOf } from "./targets.ts";

export default defineTool({
  description: "Upload a file given as base64 to an item. For a real photo use items_attach: never make up base64.",
  group: "attachments",
  risk: "write",
  input: z.object({ id: z.string(), ...inlineFile, type: attachmentType.optional(), primary: z.boolean().optional() }),
  async run(args, context) {
    const upload = await prepareUpload(decodeGiven(args), args);
    const [thing] = (await targetsOf([args.id], context)) as [Thing];
    const report = requireSuccess(await attachToAll([thing], upload, context));
    const { homebox } = await context.workspace();
    // The file is attached, so a failure to read the record back must not pass for a failure to attach.
    const record = await homebox.api
      .getEntitiesById({ id: thing.id })
      .catch(() => ({ id: thing.id, name: thing.name }));
    return cappedJson({ ...record, ...changeOf(report) });
  },
});
