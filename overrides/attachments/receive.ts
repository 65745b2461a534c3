import { saveToInbox } from "../../src/attachments/inbox.ts";
import { type AttachOptions, prepareUpload } from "../../src/attachments/uploads.ts";
import { background } from "../../src/base/task.ts";
import type { Thing } from "../../src/inventory/thing.ts";
import type { NamedFile } from "../../src/media/source.ts";
import type { Arrival } from "../../src/views/data.ts";
import type { Context } from "../context.ts";
import { reachOf } from "../shared/given-files.ts";
import { attachToAll } from "./attach.ts";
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
    const { id, plan } = requireSuccess(await attachToAll(things, upload, later));
    if (upload.primary) primary = false;
    if (plan.steps.length === 0) return { message: plan.notes.join("\n") };
    return { message: ["Added.", ...plan.notes].join("\n"), change: id };
  };
}
