import { z } from "zod";
import { type AttachOptions, prepareUpload } from "../../src/attachments/uploads.ts";
import { envText } from "../../src/base/env.ts";
import { Failure } from "../../src/base/failure.ts";
import { joinLines } from "../../src/base/text.ts";
import { reportText } from "../../src/changes/report.ts";
import type { Thing } from "../../src/inventory/thing.ts";
import type { Reply } from "../../src/mcp/tool.ts";
import { destinationOf } from "../../src/views/destination.ts";
import type { Context } from "../context.ts";
import { defineTool } from "../define.ts";
import { readGiven } from "../shared/given-files.ts";
import { attachmentType } from "./arguments.ts";
import { attachToAll } from "./attach.ts";
import { textBlock } from "./gallery.ts";
import { receiverFor } from "./receive.ts";
import { requireSuccess, targetsOf } from "./targets.ts";

export default defineTool({
  description: "Attach a file. With no source, gives an upload link (with no ids, to the inbox).",
  group: "attachments",
  risk: "write",
  listed: true,
  view: "add-files",
  openWorld: true,
  input: z.object({
    ids: z.array(z.string()).optional(),
    source: z.string().optional().describe("Path or URL"),
    type: attachmentType.optional(),
    primary: z.boolean().optional(),
    phone: z.boolean().optional().describe("Link for a phone"),
  }),
  async run({ ids = [], source, ...options }, context) {
    const things = [...new Set(await targetsOf(ids, context))];
    if (source === undefined) return uploadLink(things, options, context);
    if (things.length === 0) throw new Failure("Give ids: the items or places that get the file.");
    const upload = await prepareUpload(await readGiven(source, context), options);
    return reportText(requireSuccess(await attachToAll(things, upload, context)));
  },
});

async function uploadLink(
  things: Thing[],
  { phone, ...options }: AttachOptions & { phone?: boolean },
  context: Context,
): Promise<Reply> {
  const { openUploadLink, MAX_IDLE_MINUTES, MAX_LINK_HOURS } = await import("../../src/attachments/upload-link.ts");
  const destination = destinationOf(things);
  const receive = await receiverFor(things, options, context);
  const { url, qr } = await openUploadLink(context.links, { destination, phone, receive });
  const lines = [
    `The owner can add photos or files to ${destination} with the picker, if this chat shows one, or at this link:`,
    url,
    qr
      ? "A phone that can reach that address can scan the QR code, which the page shows too."
      : loopbackAdvice(context),
    `The link ends ${MAX_IDLE_MINUTES} minutes after its page was last open, and in ${MAX_LINK_HOURS} hours at most.`,
    `Nothing has been added yet. When they are done, ${things.length > 0 ? "items_get" : "inbox_list"} shows what came.`,
  ];
  const code = qr ? [{ type: "image", mimeType: "image/png", data: qr } as const] : [];
  return [textBlock(joinLines(lines)), ...code];
}

function loopbackAdvice({ links, env }: Context): string {
  const opening = "It opens on the server's own computer only. For a phone,";
  if (links.remote) return `${opening} set MCP_PUBLIC_URL.`;
  const setting = ["MCP_LINKS_URL", "MCP_LINKS_HOST"].find((name) => envText(env, name));
  return setting ? `${opening} change or unset ${setting}.` : `${opening} call again with phone=true.`;
}
