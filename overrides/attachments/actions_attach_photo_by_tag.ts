import pLimit from "p-limit";
import { z } from "zod";
import { prepareUpload } from "../../src/attachments/uploads.ts";
import { Failure } from "../../src/base/failure.ts";
import { quote } from "../../src/base/text.ts";
import { hasPhoto, type Thing } from "../../src/inventory/thing.ts";
import { defineTool } from "../define.ts";
import { cappedJson } from "../shared/capped-json.ts";
import { decodeGiven } from "../shared/given-files.ts";
import { inlineFile } from "./arguments.ts";
import { type Attached, attachToAll, READERS } from "./attach.ts";
import { changeOf } from "./targets.ts";

export default defineTool({
  description: "Attach one photo, given as base64, to every item that has a tag (or one below it) and no photo yet.",
  risk: "write",
  input: z.object({
    tagId: z.string().optional(),
    tagName: z.string().optional(),
    ...inlineFile,
    force: z.boolean().optional().describe("Also to items that have a photo"),
  }),
  async run(args, context) {
    const reference = args.tagId ?? args.tagName;
    if (reference === undefined) throw new Failure("Give tagId or tagName.");
    const upload = await prepareUpload(decodeGiven(args), {});
    if (upload.type !== "photo") throw new Failure(`${quote(args.fileName)} is not a picture. Nothing was changed.`);
    const { changes, inventory } = await context.workspace();
    const tag = (await changes.snapshot(context)).resolve(reference, "tag");
    const scope = (thing: Thing): boolean => !thing.isPlace && !thing.archived;
    const { things: matched } = await inventory.select(`tag:${tag.id}`, context, { scope, needs: ["photos"] });
    // Those without a photo go first, so that a second call goes on where the limit stopped this one.
    const taken = matched.toSorted((a, b) => Number(hasPhoto(a)) - Number(hasPhoto(b))).slice(0, changes.maxBulkItems);
    const things = await pLimit(READERS).map(taken, (thing) => inventory.live(thing));
    const lacking = things.filter((thing) => args.force || !hasPhoto(thing));
    const report = await attachToAll(lacking, upload, context);
    const results = things.map(({ id, name }) => ({ id, name, ...statusOf(id, report) }));
    return cappedJson({
      tagId: tag.id,
      matchedCount: matched.length,
      truncated: taken.length < matched.length,
      // A long list loses its end, which must not be where the failures are.
      results: results.sort((a, b) => Number(b.status === "failed") - Number(a.status === "failed")),
      ...changeOf(report),
    });
  },
});

function statusOf(id: string, { owners, outcomes, stoppedBy }: Attached): { status: string; error?: string } {
  if (!owners.includes(id)) return { status: "skipped-has-photo" };
  const outcome = outcomes[owners.indexOf(id)];
  if (outcome?.status === "applied") return { status: "uploaded" };
  return { status: "failed", error: outcome?.summary ?? `Not attempted. ${stoppedBy}` };
}
