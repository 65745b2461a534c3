import { arg } from "../../src/mcp/schema.ts";
import { defineTool, type HomeboxTool } from "../context.ts";

const crop = arg.list(arg.number(), "A part of the picture: [left, top, right, bottom] in percent", { maxItems: 4 });
const reading = {
  find: arg.string("Words to find in a document"),
  page: arg.integer("A page of a document", { minimum: 1 }),
  crop,
};

export const attachmentGetInput = arg.object(
  {
    id: arg.string(),
    attachmentId: arg.string("Its id or title"),
    ...reading,
    save: arg.boolean("Give the file itself, as a path or download link"),
  },
  ["id", "attachmentId"],
);

export const filesTools: HomeboxTool[] = [
  defineTool({
    name: "items_photo_get",
    group: "attachments",
    risk: "read",
    listed: true,
    description: "Show an item's main photo.",
    input: arg.object({ id: arg.string() }, ["id"]),
    run: async ({ id }, context) => (await import("../files/seeing.ts")).getPhoto(id, context),
  }),
  defineTool({
    name: "items_attachment_get",
    group: "attachments",
    risk: "read",
    description: "Show or download one of an item's files: a photo as a picture, a PDF manual or receipt as text.",
    input: attachmentGetInput,
    run: async (args, context) => (await import("../files/seeing.ts")).getAttachment(args, context),
  }),
];
