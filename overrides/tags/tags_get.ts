import { z } from "zod";
import { defineTool } from "../define.ts";
import { summaryOf } from "../shared/records.ts";
import { answerFromMirror } from "../shared/tree.ts";

export default defineTool({
  description: "A tag as JSON, with its child tags and the items that carry it or a tag below it.",
  risk: "read",
  input: z.object({ id: z.string().describe("Name or id") }),
  run: (args, context) =>
    answerFromMirror(context, async (snapshot) => {
      const { id } = snapshot.resolve(args.id, "tag");
      const family = snapshot.tagFamily(id);
      const tagged = snapshot.all.filter((thing) => thing.tagIds.some((tagId) => family.has(tagId)));
      const { homebox } = await context.workspace();
      const tag = await homebox.api.getTagsById({ id }, context.signal);
      return { ...tag, items: tagged.map((thing) => summaryOf(thing, snapshot)) };
    }),
});
