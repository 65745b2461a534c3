import { z } from "zod";
import { formatSize } from "../../src/base/bytes.ts";
import { Failure } from "../../src/base/failure.ts";
import { didYouMean, nameKey, quote } from "../../src/base/text.ts";
import { errorKindOf } from "../../src/homebox/errors.ts";
import { checkLength } from "../../src/inventory/references.ts";
import { type Attachment, isLink, type Thing } from "../../src/inventory/thing.ts";
import type { Context } from "../context.ts";
import { defineTool } from "../define.ts";
import { saveFile } from "../shared/files-out.ts";
import { findThing } from "../shared/find.ts";
import { viewOptions } from "./arguments.ts";
import { galleryEntryOf } from "./attachment-blocks.ts";
import { galleryBlocks, imageBlock, textBlock } from "./gallery.ts";
import { download } from "./stored.ts";

export default defineTool({
  description: "Show or download one of an item's files: a photo as a picture, a PDF manual or receipt as text.",
  group: "attachments",
  risk: "read",
  input: z.object({
    id: z.string(),
    attachmentId: z.string().describe("Its id or title"),
    ...viewOptions,
    save: z.boolean().optional().describe("Give the file itself, as a path or download link"),
  }),
  async run(args, context) {
    const { inventory } = await context.workspace();
    checkLength(args.find ?? "", "find");
    const crop = args.crop && (await import("../../src/media/images.ts")).toBox(args.crop);
    const thing = await inventory.live(await findThing(args.id, context));
    const file = attachmentOf(thing, args.attachmentId);
    if (args.save && !isLink(file)) return save(thing, file, context);
    const entry = galleryEntryOf(thing, file, context, crop);
    const content = await entry.content().catch((error: unknown) => {
      const isUnreadable = error instanceof Failure && !errorKindOf(error);
      throw isUnreadable ? new Failure(`${error.message} save=true gives the file as it is stored.`) : error;
    });
    if ("description" in content && !isLink(file)) return save(thing, file, context);
    if ("jpeg" in content) return [imageBlock(content.jpeg), textBlock(entry.heading)];
    return galleryBlocks([{ ...entry, content: async () => content }], args);
  },
});

function attachmentOf({ attachments, name }: Thing, reference: string): Attachment {
  const key = nameKey(reference);
  const [file, other] = attachments.filter(({ id, title }) => id === key || nameKey(title) === key);
  if (file && !other) return file;
  const names = attachments.flatMap(({ id, title }) => [id, title]);
  const problem = other ? "several files named" : "no file";
  const hint = other ? "" : didYouMean(reference, names);
  throw new Failure(`${quote(name)} has ${problem} ${quote(reference)}.${hint} items_get lists its files with ids.`);
}

async function save(thing: Thing, file: Attachment, context: Context): Promise<string> {
  const data = await download(thing, file, context);
  const { mimeType } = await (await import("../../src/media/kinds.ts")).kindOf(data);
  const where = await saveFile({ name: file.title, mimeType, data }, context);
  return `${quote(file.title)} (${mimeType}, ${formatSize(data.length)}). ${where}`;
}
