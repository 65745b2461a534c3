import { z } from "zod";
import { Failure } from "../../src/base/failure.ts";
import { quote } from "../../src/base/text.ts";
import { defineTool } from "../define.ts";
import { findThing } from "../shared/find.ts";
import { picturesOf } from "./attachment-blocks.ts";
import { imageBlock, MAX_PICTURES, orProblem, textBlock } from "./gallery.ts";
import { storedContent } from "./stored.ts";

export default defineTool({
  description: "Show an item's main photo.",
  group: "attachments",
  risk: "read",
  listed: true,
  input: z.object({ id: z.string() }),
  async run({ id }, context) {
    const { inventory, homebox } = await context.workspace();
    const thing = await inventory.live(await findThing(id, context));
    const label = inventory.snapshot.label(thing);
    const pictures = picturesOf(thing);
    const problems: string[] = [];
    for (const file of pictures.slice(0, MAX_PICTURES)) {
      const content = await orProblem(storedContent(thing, file, context));
      if ("jpeg" in content) {
        const others = pictures.length > 1 ? `, one of ${pictures.length}: items_get shows all` : "";
        const lines = [label, ...problems, `${quote(file.title)} (${file.type})${others}`, homebox.pageOf(thing)];
        return [imageBlock(content.jpeg), textBlock(lines.join("\n"))];
      }
      problems.push(
        `${quote(file.title)} is not shown: ${"description" in content ? content.description : "it is no picture."}`,
      );
    }
    const what = problems.length > 0 ? "no photo that can be shown" : "no photo";
    throw new Failure([`${quote(thing.name)} has ${what}. items_attach adds one.`, ...problems]);
  },
});
