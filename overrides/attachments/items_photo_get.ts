import type { ContentBlock } from "@modelcontextprotocol/server";
import { z } from "zod";
import { Failure } from "../../src/base/failure.ts";
import { quote } from "../../src/base/text.ts";
import { errorKindOf } from "../../src/homebox/errors.ts";
import type { Context } from "../context.ts";
import { defineTool } from "../define.ts";
import { findThing } from "../shared/find.ts";
import { rowOf, rowsThatFit } from "../shared/rows.ts";
import { picturesOf } from "./attachment-blocks.ts";
import { imageBlock, MAX_PICTURES, orProblem, textBlock } from "./gallery.ts";
import { photographed, thumbnailOf } from "./photographed.ts";
import { storedContent } from "./stored.ts";

const MAX_ROWS = 50;
/** As base64, and with the rows, a gallery's pictures stay under 100,000 characters. */
const MAX_GALLERY_PICTURE_BYTES = 10_000;
const MAX_ROW_BYTES = 12_000;

export default defineTool({
  description: "Show an item's main photo, or a gallery.",
  group: "attachments",
  risk: "read",
  listed: true,
  view: "gallery",
  input: z.object({ id: z.string().optional(), where: z.string().optional() }),
  async run({ id, where }, context) {
    if (id !== undefined && where !== undefined)
      throw new Failure("Give id for one thing or where for a gallery, not both.");
    return id === undefined ? gallery(where, context) : mainPhoto(id, context);
  },
});

async function mainPhoto(id: string, context: Context): Promise<ContentBlock[]> {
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

/** A row for each thing, and the first few pictures, for a client that shows no view. */
async function gallery(where: string | undefined, context: Context): Promise<ContentBlock[]> {
  const { things, snapshot, summary, hint, caveats } = await photographed(where, context, ["details", "photos"]);
  const rows = rowsThatFit(
    things.slice(0, MAX_ROWS).map((thing) => rowOf(thing, snapshot)),
    MAX_ROW_BYTES,
  );
  const lines = [`${summary}. ${hint}`.trim(), ...caveats, ...rows];
  if (rows.length < things.length)
    lines.push(`These are the first ${rows.length}. items_search with has:photo lists all.`);
  if (things.length > MAX_PICTURES) lines.push(`The first ${MAX_PICTURES} photos follow. id shows any other.`);
  const pictures = things.slice(0, MAX_PICTURES).map(async (thing) => {
    try {
      return [textBlock(`${snapshot.label(thing)}:`), await thumbnailOf(thing, context, MAX_GALLERY_PICTURE_BYTES)];
    } catch (error) {
      if (!(error instanceof Failure) || errorKindOf(error) === "refused") throw error;
      return [textBlock(`${snapshot.label(thing)} is not shown: ${error.message}`)];
    }
  });
  return [textBlock(lines.join("\n")), ...(await Promise.all(pictures)).flat()];
}
