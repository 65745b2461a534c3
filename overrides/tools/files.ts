import { arg } from "../../src/mcp/schema.ts";
import { defineTool, type HomeboxTool } from "../context.ts";

const crop = arg.list(arg.number(), "A part of the picture: [left, top, right, bottom] in percent", { maxItems: 4 });
const reading = {
  find: arg.string("Words to find in a document"),
  page: arg.integer("A page of a document", { minimum: 1 }),
  crop,
};
const type = arg.oneOf(["photo", "manual", "warranty", "attachment", "receipt"]);
const source = arg.string("A name in the inbox, a path, or a URL");
const inline = { fileBase64: arg.string(), fileName: arg.string() };

export const attachmentGetInput = arg.object(
  {
    id: arg.string(),
    attachmentId: arg.string("Its id or title"),
    ...reading,
    save: arg.boolean("Give the file itself, as a path or download link"),
  },
  ["id", "attachmentId"],
);

export const attachInput = arg.object({
  ids: arg.list(arg.string()),
  source: arg.string("Path or URL"),
  type,
  primary: arg.boolean(),
});

export const attachmentAddInput = arg.object({ id: arg.string(), ...inline, type, primary: arg.boolean() }, [
  "id",
  "fileBase64",
  "fileName",
]);

export const photoByTagInput = arg.object(
  { tagId: arg.string(), tagName: arg.string(), ...inline, force: arg.boolean("Also to items that have a photo") },
  ["fileBase64", "fileName"],
);

export const inboxListInput = arg.object({
  folder: arg.string("Another allowed folder, or one inside the inbox"),
  page: arg.integer(undefined, { minimum: 1 }),
});

export const inboxShowInput = arg.object({ sources: arg.list(source, undefined, { maxItems: 6 }), ...reading }, [
  "sources",
]);

export const inboxCodesInput = arg.object(
  { source, crop, lookUp: arg.boolean("Have Homebox ask public databases what each product is") },
  ["source"],
);

export const inboxCropsInput = arg.object(
  {
    source,
    crops: arg.list(arg.object({ id: arg.string(), crop }, ["id", "crop"]), undefined, { maxItems: 50 }),
    primary: arg.boolean("Replace the main photo of items that have one"),
  },
  ["source", "crops"],
);

export const filesTools: HomeboxTool[] = [
  defineTool({
    name: "items_photo_get",
    group: "attachments",
    risk: "read",
    listed: true,
    description: "Show an item's main photo.",
    input: arg.object({ id: arg.string() }, ["id"]),
    run: async ({ id }, context) => (await import("../attachments/seeing.ts")).getPhoto(id, context),
  }),
  defineTool({
    name: "items_attachment_get",
    group: "attachments",
    risk: "read",
    description: "Show or download one of an item's files: a photo as a picture, a PDF manual or receipt as text.",
    input: attachmentGetInput,
    run: async (args, context) => (await import("../attachments/seeing.ts")).getAttachment(args, context),
  }),
  defineTool({
    name: "items_attach",
    group: "attachments",
    risk: "write",
    listed: true,
    openWorld: true,
    description: "Attach a file. With no source, gives a phone upload link (with no ids, to the inbox).",
    input: attachInput,
    run: async (args, context) => (await import("../attachments/adding.ts")).attachFile(args, context),
  }),
  defineTool({
    name: "items_attachment_add",
    group: "attachments",
    risk: "write",
    description: "Upload a file given as base64 to an item. For a real photo use items_attach: never make up base64.",
    input: attachmentAddInput,
    run: async (args, context) => (await import("../attachments/base64.ts")).addAttachment(args, context),
  }),
  defineTool({
    name: "actions_attach_photo_by_tag",
    group: "actions",
    risk: "write",
    description: "Attach one photo, given as base64, to every item that has a tag (or one below it) and no photo yet.",
    input: photoByTagInput,
    run: async (args, context) => (await import("../attachments/base64.ts")).attachPhotoByTag(args, context),
  }),
  defineTool({
    name: "inbox_list",
    group: "inbox",
    risk: "read",
    description: "List the photos and files waiting in the inbox folder, newest first.",
    input: inboxListInput,
    run: async (args, context) => (await import("../attachments/inbox.ts")).listInbox(args, context),
  }),
  defineTool({
    name: "inbox_show",
    group: "inbox",
    risk: "read",
    openWorld: true,
    description: "Look at photos waiting in the inbox, or zoom in on a part. A PDF receipt comes as text.",
    input: inboxShowInput,
    run: async (args, context) => (await import("../attachments/inbox.ts")).showInbox(args, context),
  }),
  defineTool({
    name: "inbox_read_codes",
    group: "inbox",
    risk: "read",
    openWorld: true,
    description: "Scan a photo for barcodes and Homebox QR labels: where each is, and which item or product it means.",
    input: inboxCodesInput,
    run: async (args, context) => (await import("../attachments/codes.ts")).readInboxCodes(args, context),
  }),
  defineTool({
    name: "inbox_attach_crops",
    group: "inbox",
    risk: "write",
    openWorld: true,
    description: "Crop one photo of a shelf or box into a picture for each item in it. Add the items first.",
    input: inboxCropsInput,
    run: async (args, context) => (await import("../attachments/adding.ts")).attachCrops(args, context),
  }),
];
