import { checkSize } from "../../src/base/bytes.ts";
import { Failure } from "../../src/base/failure.ts";
import { dataDirOf } from "../../src/base/folders.ts";
import { fileRoots, type Reach } from "../../src/media/roots.ts";
import { type NamedFile, readSource } from "../../src/media/source.ts";
import type { Context } from "../context.ts";

export async function reachOf(context: Context): Promise<Reach> {
  const { personFolder } = await context.workspace();
  return { roots: await fileRoots(context.env, personFolder), data: { dataDir: dataDirOf(context.env), personFolder } };
}

/** The file that a caller gave as a path or URL. */
export async function readGiven(source: string, context: Context): Promise<NamedFile> {
  return readSource(source, { ...(await reachOf(context)), signal: context.signal });
}

/** Node's decoder skips what it does not know, so text that is no base64 would become a broken file. */
export function decodeGiven({ fileName, fileBase64 }: { fileName: string; fileBase64: string }): NamedFile {
  const text = fileBase64.replace(/^data:[^,]*;base64,/, "").replace(/\s+/g, "");
  checkSize("The file", Buffer.byteLength(text, "base64"));
  if (!/^[\w+/-]*={0,2}$/.test(text) || text.length % 4 === 1) {
    throw new Failure("fileBase64 is not base64. items_attach takes a path or URL, or gives an upload link.");
  }
  return { name: fileName, bytes: Buffer.from(text, "base64") };
}
