import type { ContentBlock } from "@modelcontextprotocol/server";
import { Failure } from "../../src/base/failure.ts";
import { plural, quote } from "../../src/base/text.ts";
import type { Need } from "../../src/inventory/fields.ts";
import type { View } from "../../src/inventory/inventory.ts";
import type { Thing } from "../../src/inventory/thing.ts";
import { kindOf } from "../../src/media/kinds.ts";
import type { Context } from "../context.ts";
import { firstByPlace } from "../shared/columns.ts";
import { noMatchHint } from "../shared/no-match.ts";
import { imageBlock } from "./gallery.ts";
import { download } from "./stored.ts";

const MAX_THUMBNAIL_PIXELS = 500;
/** As base64, under 100,000 characters. */
export const MAX_PICTURE_BYTES = 72_000;

export interface Photographed extends View {
  /** Place by place. */
  things: Thing[];
  summary: string;
  /** For the model, on why nothing matched. */
  hint: string;
}

/** Those of a filter's matches that have a main photo. Homebox's list tells which do, so no record has to be read. */
export async function photographed(where: string | undefined, context: Context, needs: Need[]): Promise<Photographed> {
  const { inventory } = await context.workspace();
  const selection = await inventory.select(where, context, { needs });
  const { things: matches, snapshot, caveats } = selection;
  const hint = matches.length === 0 ? noMatchHint(selection).trim() : "";
  const things = firstByPlace(
    matches.filter((thing) => thing.imageId),
    Infinity,
    snapshot,
  );
  return { things, snapshot, caveats, hint, summary: summaryOf(things.length, matches.length) };
}

function summaryOf(withPhoto: number, all: number): string {
  if (all === 0) return "Nothing matches";
  if (withPhoto === all) return plural(all, "thing");
  return `${withPhoto} of ${plural(all, "thing")} ${withPhoto === 1 ? "has" : "have"} a main photo`;
}

/** A thing's main photo, small. Nothing is cached, so memory stays flat however far the owner scrolls. */
export async function thumbnailOf(thing: Thing, context: Context, maxBytes = MAX_PICTURE_BYTES): Promise<ContentBlock> {
  // Homebox has no thumbnail yet for a new photo, and none at all where they are switched off.
  const id = thing.thumbnailId || thing.imageId;
  if (!id) throw new Failure(`${quote(thing.name)} has no main photo.`);
  const bytes = await download(thing, { id, title: thing.name }, context);
  if (id === thing.thumbnailId && bytes.length <= maxBytes) {
    return { type: "image", mimeType: (await kindOf(bytes)).mimeType, data: bytes.toString("base64") };
  }
  const { toJpeg } = await import("../../src/media/images.ts");
  return imageBlock(await toJpeg(bytes, MAX_THUMBNAIL_PIXELS, { maxBytes }));
}
