import { z } from "zod";
import type { UploadParts } from "../../src/attachments/upload-parts.ts";
import { decodeBase64 } from "../../src/base/bytes.ts";
import type { NamedFile } from "../../src/media/source.ts";
import type { Arrival, UploadProgress } from "../../src/views/data.ts";
import type { Context } from "../context.ts";

export const filePart = z.object({
  key: z.string().max(64),
  name: z.string(),
  size: z.int().min(0),
  offset: z.int().min(0),
  data: z.string().optional(),
});

/** Takes a part of a file from a view, and gives the reply. `finish` gets the file once it is whole. */
export async function takePart<Outcome extends Arrival>(
  uploads: UploadParts<Outcome>,
  { key, name, size, offset, data = "" }: z.output<typeof filePart>,
  context: Context,
  finish: (file: NamedFile) => Promise<Outcome>,
): Promise<string> {
  const { folder } = await context.workspace();
  const part = { name, size, offset, bytes: decodeBase64("data", data) };
  // The folder is the caller's own, so nobody can add to another's file.
  const { received, outcome } = await uploads.add(`${folder} ${key}`, part, finish);
  return JSON.stringify({ received, arrival: outcome } satisfies UploadProgress);
}
