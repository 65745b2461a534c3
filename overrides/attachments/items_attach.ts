import { z } from "zod";
import { type AttachOptions, prepareUpload } from "../../src/attachments/uploads.ts";
import { Failure } from "../../src/base/failure.ts";
import { joinLines, plural, quote } from "../../src/base/text.ts";
import { reportText } from "../../src/changes/report.ts";
import type { Thing } from "../../src/inventory/thing.ts";
import type { Reply } from "../../src/mcp/tool.ts";
import type { Context } from "../context.ts";
import { defineTool } from "../define.ts";
import { readGiven } from "../shared/given-files.ts";
import { attachmentType } from "./arguments.ts";
import { attachToAll } from "./attach.ts";
import { textBlock } from "./gallery.ts";
import { receiverFor } from "./receive.ts";
import { requireSuccess, targetsOf } from "./targets.ts";

export default defineTool({
  description: "Attach a file. With no source, gives a phone upload link (with no ids, to the inbox).",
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
  }),
  async run({ ids = [], source, ...options }, context) {
    const things = [...new Set(await targetsOf(ids, context))];
    if (source === undefined) return uploadLink(things, options, context);
    if (things.length === 0) throw new Failure("Give ids: the items or places that get the file.");
    const upload = await prepareUpload(await readGiven(source, context), options);
    return reportText(requireSuccess(await attachToAll(things, upload, context)));
  },
});

async function uploadLink(things: Thing[], options: AttachOptions, context: Context): Promise<Reply> {
  const { openUploadLink, UPLOAD_MINUTES } = await import("../../src/attachments/upload-link.ts");
  const [first, second] = things;
  const destination = second ? plural(things.length, "thing") : (first && quote(first.name)) || "the inbox";
  const receive = await receiverFor(things, options, context);
  const { url, qr } = await openUploadLink(
    context.links,
    `Add to ${destination}`,
    async (file) => (await receive(file)).message,
  );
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
