import { parse } from "node:path";
import { saveToInbox } from "../../src/attachments/inbox.ts";
import { type Filing, prepareUpload } from "../../src/attachments/uploads.ts";
import { Failure } from "../../src/base/failure.ts";
import { background } from "../../src/base/task.ts";
import { joinLines, plural, quote } from "../../src/base/text.ts";
import type { Report } from "../../src/changes/apply/run.ts";
import { reportText, succeeded } from "../../src/changes/report.ts";
import type { Thing } from "../../src/inventory/thing.ts";
import type { ValueOf } from "../../src/mcp/schema.ts";
import type { Reply } from "../../src/mcp/tool.ts";
import type { NamedFile } from "../../src/media/source.ts";
import type { Context } from "../context.ts";
import { reachOf, readGiven } from "../shared/given-files.ts";
import { newPlanner, planEach } from "../shared/submit.ts";
import type { attachInput, inboxCropsInput } from "../tools/files.ts";
import { ALWAYS_FITS, attachEach, attachToAll } from "./attach.ts";
import { textBlock } from "./gallery.ts";

/** The part of a photo's detail that is kept for cropping, and the most that a crop keeps. */
const MAX_PHOTO_SIDE = 6000;
const MAX_CROP_SIDE = 2048;

export async function attachFile({ ids = [], source, ...filing }: ValueOf<typeof attachInput>, context: Context) {
  const things = [...new Set(await targetsOf(ids, context))];
  if (source === undefined) return uploadLink(things, filing, context);
  if (things.length === 0) throw new Failure("Give ids: the items or places that get the file.");
  const upload = await prepareUpload(await readGiven(source, context), filing);
  return reportText(whole(await attachToAll(things, upload, context)));
}

export async function attachCrops({ source, crops, primary }: ValueOf<typeof inboxCropsInput>, context: Context) {
  const { toBox, toJpeg, toPixels } = await import("../../src/media/images.ts");
  const boxes = crops.map(({ crop }) => toBox(crop));
  const things = await targetsOf(
    crops.map(({ id }) => id),
    context,
  );
  const file = await readGiven(source, context);
  const photo = await toPixels(file.bytes, MAX_PHOTO_SIDE);
  const name = `${parse(file.name).name}-crop.jpg`;
  const placements = things.map(async (thing, at) => {
    const bytes = await toJpeg(photo, MAX_CROP_SIDE, { crop: boxes[at], quality: 88, mostBytes: ALWAYS_FITS });
    return { thing, upload: await prepareUpload({ name, bytes }, { primary }) };
  });
  const title = `Attach crops of ${quote(file.name)}`;
  return reportText(whole(await attachEach(await Promise.all(placements), title, context)));
}

/** One for each reference, in order. */
export async function targetsOf(references: string[], context: Context): Promise<Thing[]> {
  const { maxBulkItems } = (await context.workspace()).changes;
  if (references.length > maxBulkItems) {
    throw new Failure(`That is ${references.length} things, and the limit is ${maxBulkItems} (MAX_BULK_ACTION_ITEMS).`);
  }
  const planner = await newPlanner(context);
  const things: Thing[] = [];
  planEach(references, quote, (reference) => things.push(planner.target(reference)));
  return things;
}

export function whole<Done extends Report>(report: Done): Done {
  if (!succeeded(report)) throw new Failure(reportText(report).split("\n"));
  return report;
}

async function uploadLink(things: Thing[], filing: Filing, context: Context): Promise<Reply> {
  const { openUploadLink, UPLOAD_MINUTES } = await import("../../src/attachments/upload-link.ts");
  const [first, second] = things;
  const destination = second ? plural(things.length, "thing") : (first && quote(first.name)) || "the inbox";
  const receive = first ? attacher(things, filing, context) : inboxSaver((await reachOf(context)).roots);
  const { url, qr } = await openUploadLink(context.links, `Add to ${destination}`, receive);
  const lines = [
    `Give the owner this link for adding photos or files to ${destination}. It works once, within ${UPLOAD_MINUTES} minutes:`,
    url,
    qr
      ? "A phone can scan the QR code, which the page shows too."
      : `It opens on the server's own computer only. For a phone, set ${context.links.remote ? "MCP_PUBLIC_URL" : "MCP_LINKS_HOST=0.0.0.0"}.`,
    `Nothing has been added yet. When they are done, ${first ? "items_get" : "inbox_list"} shows what came.`,
  ];
  const code = qr ? [{ type: "image", mimeType: "image/png", data: qr.toString("base64") } as const] : [];
  return [textBlock(joinLines(lines)), ...code];
}

function attacher(things: Thing[], { type, primary }: Filing, context: Context): (file: NamedFile) => Promise<string> {
  // The call that made the link has long been answered when a file comes.
  const later = { ...context, ...background };
  return async (file) => {
    const upload = await prepareUpload(file, { type, primary });
    const { plan } = whole(await attachToAll(things, upload, later));
    if (upload.primary) primary = false;
    return [...(plan.steps.length > 0 ? ["Added."] : []), ...plan.notes].join("\n");
  };
}

function inboxSaver([inbox = ""]: readonly string[]): (file: NamedFile) => Promise<string> {
  return async (file) => {
    const { title, bytes } = await prepareUpload(file, {});
    return `In the inbox as ${await saveToInbox({ name: title, bytes }, inbox)}`;
  };
}
