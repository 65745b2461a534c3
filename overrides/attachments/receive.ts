import { saveToInbox } from "../../src/attachments/inbox.ts";
import { type AttachOptions, prepareUpload } from "../../src/attachments/uploads.ts";
import { formatSize } from "../../src/base/bytes.ts";
import { Failure } from "../../src/base/failure.ts";
import { background } from "../../src/base/task.ts";
import { errorKindOf } from "../../src/homebox/errors.ts";
import type { Thing } from "../../src/inventory/thing.ts";
import type { NamedFile } from "../../src/media/source.ts";
import type { Arrival } from "../../src/views/data.ts";
import type { Context } from "../context.ts";
import { reachOf } from "../shared/given-files.ts";
import { attachToAll, TooLarge } from "./attach.ts";
import { requireSuccess } from "./targets.ts";

export type Receive = (file: NamedFile) => Promise<Arrival>;

/** Takes the files that the owner sends from a view or a page. With no things, they go to the inbox. */
export async function receiverFor(things: Thing[], options: AttachOptions, context: Context): Promise<Receive> {
  if (things.length > 0) return attacher(things, options, context);
  const [inbox = ""] = (await reachOf(context)).roots;
  return async (file) => {
    const { title, bytes } = await prepareUpload(file, {});
    const source = await saveToInbox({ name: title, bytes }, inbox);
    return { message: `In the inbox as ${source}`, source };
  };
}

function attacher(things: Thing[], { type, primary }: AttachOptions, context: Context): Receive {
  // A file that has come is attached even if the call that asked for it has ended.
  const later = { ...context, ...background };
  return async (file) => {
    const upload = await prepareUpload(file, { type, primary });
    const { id, plan } = await attachToAll(things, upload, later)
      .then(requireSuccess)
      .catch((error: unknown) => {
        throw error instanceof Failure ? new Failure(plainly(error, file), { cause: error }) : error;
      });
    if (upload.primary) primary = false;
    if (plan.steps.length === 0) return { message: plan.notes.join("\n") };
    return { message: ["Added.", ...plan.notes].join("\n"), change: id };
  };
}

/** A failure's own words are for a model: they name tools, settings and Homebox's address, which a link must not give away. */
function plainly(failure: Failure, { bytes }: NamedFile): string {
  if (failure instanceof TooLarge) return `At ${formatSize(bytes.length)}, the file is too large for Homebox.`;
  switch (errorKindOf(failure)) {
    case "unreachable":
    case "incompatible":
      return "Homebox is not answering, so retry in a moment.";
    case "refused":
      return "Homebox refused access, so tell your assistant.";
    case "missing":
      return "The item is no longer in Homebox.";
    default:
      return "Homebox did not confirm the file, so retry, or tell your assistant.";
  }
}
