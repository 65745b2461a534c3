import { z } from "zod";

export const attachmentType = z.enum(["photo", "manual", "warranty", "attachment", "receipt"]);

export const crop = z.array(z.number()).max(4).describe("A part of the picture: [left, top, right, bottom] in percent");

export const fileSource = z.string().describe("A name in the inbox, a path, or a URL");

/** A file that is sent in the call itself. */
export const inlineFile = { fileBase64: z.string(), fileName: z.string() };

/** Which part of a document or picture to show. */
export const viewOptions = {
  find: z.string().optional().describe("Words to find in a document"),
  page: z.int().min(1).optional().describe("A page of a document"),
  crop: crop.optional(),
};
