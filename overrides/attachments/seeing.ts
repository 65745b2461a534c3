import { formatSize } from "../../src/base/bytes.ts";
import { Failure } from "../../src/base/failure.ts";
import { didYouMean, nameKey, quote } from "../../src/base/text.ts";
import { errorKindOf } from "../../src/homebox/errors.ts";
import { checkLength } from "../../src/inventory/references.ts";
import { type Attachment, isLink, type Thing } from "../../src/inventory/thing.ts";
import { deliver } from "../../src/mcp/outputs.ts";
import type { ValueOf } from "../../src/mcp/schema.ts";
import type { Reply } from "../../src/mcp/tool.ts";
import type { Context } from "../context.ts";
import { findThing } from "../shared/find.ts";
import type { attachmentGetInput } from "../tools/files.ts";
import { exhibitOf, picturesOf } from "./attachment-blocks.ts";
import { exhibitBlocks, imageBlock, MAX_PICTURES, orProblem, textBlock } from "./gallery.ts";
import { download, storedContent } from "./stored.ts";

export async function getPhoto(id: string, context: Context): Promise<Reply> {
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
}

export async function getAttachment(args: ValueOf<typeof attachmentGetInput>, context: Context): Promise<Reply> {
  const { inventory } = await context.workspace();
  checkLength(args.find ?? "", "find");
  const crop = args.crop && (await import("../../src/media/images.ts")).toBox(args.crop);
  const thing = await inventory.live(await findThing(args.id, context));
  const file = attachmentOf(thing, args.attachmentId);
  if (args.save && !isLink(file)) return save(thing, file, context);
  const exhibit = exhibitOf(thing, file, context, crop);
  const content = await exhibit.content().catch((error: unknown) => {
    const isUnreadable = error instanceof Failure && !errorKindOf(error);
    throw isUnreadable ? new Failure(`${error.message} save=true gives the file as it is stored.`) : error;
  });
  if ("description" in content && !isLink(file)) return save(thing, file, context);
  if ("jpeg" in content) return [imageBlock(content.jpeg), textBlock(exhibit.heading)];
  return exhibitBlocks([{ ...exhibit, content: async () => content }], args);
}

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
  const where = await deliver({ name: file.title, mimeType, data }, (await context.workspace()).folder, context.links);
  return `${quote(file.title)} (${mimeType}, ${formatSize(data.length)}). ${where}`;
}
