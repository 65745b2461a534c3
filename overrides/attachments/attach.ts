import { createHash } from "node:crypto";
import { LRUCache } from "lru-cache";
import pLimit, { type LimitFunction } from "p-limit";
import { shrinkUpload, type Upload } from "../../src/attachments/uploads.ts";
import { formatSize, MEGABYTE } from "../../src/base/bytes.ts";
import { Failure } from "../../src/base/failure.ts";
import { plural, quote } from "../../src/base/text.ts";
import type { Report } from "../../src/changes/apply/run.ts";
import type { Outcome } from "../../src/changes/steps.ts";
import type { Workspace } from "../../src/changes/workspace.ts";
import { type Attachment, isLink, type Thing } from "../../src/inventory/thing.ts";
import type { Context } from "../context.ts";
import { newPlanner } from "../shared/submit.ts";
import { download } from "./stored.ts";

export interface Placement {
  thing: Thing;
  upload: Upload;
}

export interface Attached extends Report {
  /** By step: the id of the thing. One that had the file already has no step. */
  owners: string[];
}

/** Homebox, or a proxy before it, refused a file for its size. */
export class TooLarge extends Failure {}

const DEFAULT_LIMIT = 10 * MEGABYTE;
/** A picture this small passes Homebox's lowest setting, and nginx's default. */
export const ALWAYS_FITS = 0.95 * MEGABYTE;
const SHRUNK_SIZES = [DEFAULT_LIMIT, 2 * MEGABYTE, ALWAYS_FITS];
export const READERS = 3;

/** By Homebox's path, which it makes from a file's content. */
const digests = new LRUCache<string, Promise<string | undefined>>({ max: 5000 });
const queues = new WeakMap<Workspace, LimitFunction>();

/** Attaches one file to each of some things. Homebox does not publish its size limit, so a refusal is how we learn it. */
export async function attachToAll(things: Thing[], original: Upload, context: Context): Promise<Attached> {
  for (let upload = original; ; ) {
    const placements = things.map((thing) => ({ thing, upload }));
    const report = await attachEach(placements, `Attach ${quote(upload.title)}`, context);
    const size = upload.bytes.length;
    const isRefused = report.outcomes.some((outcome) => outcome && isTooLarge(outcome, size));
    if (!isRefused || report.outcomes.some((outcome) => outcome?.status === "applied")) return report;
    const smaller = SHRUNK_SIZES.find((most) => most < size);
    if (!smaller || original.kind.family !== "picture") {
      throw new TooLarge(
        `${quote(original.title)} is too large for Homebox: ${formatSize(original.bytes.length)}. Its limit is ` +
          `${formatSize(DEFAULT_LIMIT)} unless HBOX_WEB_MAX_UPLOAD_SIZE is set there, and a proxy before it may have ` +
          "its own. Nothing was changed. items_attachment_add_external attaches a link instead.",
      );
    }
    upload = await shrinkUpload(original, smaller);
  }
}

/** One change. A file that a thing has already is skipped, also when two calls bring it at once. */
export async function attachEach(placements: Placement[], title: string, context: Context): Promise<Attached> {
  const workspace = await context.workspace();
  const inTurn = queues.get(workspace) ?? pLimit(1);
  queues.set(workspace, inTurn);
  return inTurn(async () => {
    const planner = await newPlanner(context);
    const files = new Map<Upload, { file: string; digest: string }>();
    for (const upload of new Set(placements.map((placement) => placement.upload))) {
      files.set(upload, { file: await workspace.changes.keepFile(upload.bytes), digest: digestOf(upload.bytes) });
    }
    const twins = await pLimit(READERS).map(placements, ({ thing, upload }) =>
      twinOf(thing, upload, files.get(upload)?.digest, context),
    );
    const owners: string[] = [];
    const skips: string[] = [];
    for (const [at, { thing, upload }] of placements.entries()) {
      const twin = twins[at];
      const label = planner.labelOf(thing.id);
      const { title, type, primary } = upload;
      if (twin) skips.push(`Skipped for ${label}: already attached as ${quote(twin.title)} (${twin.type}).`);
      else planner.attach(thing.id, { file: files.get(upload)?.file, title, type, primary });
      if (twin?.type === "photo" && primary && !twin.primary) {
        const values = { primary };
        planner.steps.push({ kind: "change", record: "attachment", id: twin.id, owner: thing.id, label, values });
      }
      if (planner.steps.length > owners.length) owners.push(thing.id);
    }
    const uploads = [...files.keys()];
    const notes = [
      ...(owners.length > 0 ? uploads.flatMap((upload) => upload.notes) : []),
      ...(skips.length > 10 ? [`Skipped for ${plural(skips.length, "thing")}: already attached.`] : skips),
    ];
    // One refusal of a large file is enough.
    const stopOnFailure = owners.length > 1 && uploads.some(({ bytes }) => bytes.length > DEFAULT_LIMIT);
    return { ...(await workspace.changes.apply(planner.plan(title, { notes, stopOnFailure }), context)), owners };
  });
}

/** Homebox says that it cannot parse the form, a proxy says 413, and either may hang up before it is heard. */
function isTooLarge({ status, summary }: Outcome, size: number): boolean {
  const isCutOff = size > DEFAULT_LIMIT && /EPIPE|ECONNRESET|UND_ERR_SOCKET/.test(summary);
  return status === "failed" && (isCutOff || /failed to parse multipart form|error 413/.test(summary));
}

async function twinOf(
  known: Thing,
  upload: Upload,
  digest: string | undefined,
  context: Context,
): Promise<Attachment | undefined> {
  const thing = await (await context.workspace()).inventory.live(known);
  const isOtherFormat = ({ mimeType }: Attachment): boolean =>
    /^(image\/(jpeg|gif|webp)|application\/pdf)$/.test(mimeType) && mimeType !== upload.kind.mimeType;
  for (const file of thing.attachments.filter((file) => !isLink(file) && !isOtherFormat(file))) {
    if ((await storedDigest(thing, file, context)) === digest) return file;
  }
  return undefined;
}

/** A file that Homebox has lost must not stop its being attached again. */
function storedDigest(thing: Thing, file: Attachment, context: Context): Promise<string | undefined> {
  const key = file.path || file.id;
  const digest =
    digests.get(key) ??
    download(thing, file, context).then(digestOf, () => {
      digests.delete(key);
      return undefined;
    });
  digests.set(key, digest);
  return digest;
}

function digestOf(bytes: Buffer): string {
  return createHash("sha256").update(bytes).digest("hex");
}
