import { join } from "node:path";
import { decodeBase64 } from "../../src/base/bytes.ts";
import { dataDirOf } from "../../src/base/folders.ts";
import { type FileAccess, fileRoots } from "../../src/media/roots.ts";
import { type NamedFile, readSource } from "../../src/media/source.ts";
import type { Context } from "../context.ts";
import { outputFolder } from "./files-out.ts";

export async function reachOf(context: Context): Promise<FileAccess> {
  const { personFolder } = await context.workspace();
  const ownFolders = [personFolder, join(await outputFolder(context), "exports")];
  return { roots: await fileRoots(context.env, personFolder), data: { dataDir: dataDirOf(context.env), ownFolders } };
}

/** The file that a caller gave as a path or URL. */
export async function readGiven(source: string, context: Context): Promise<NamedFile> {
  return readSource(source, { ...(await reachOf(context)), signal: context.signal });
}

/** The file that a caller gave inline. */
export function decodeGiven({ fileName, fileBase64 }: { fileName: string; fileBase64: string }): NamedFile {
  const advice = "items_attach takes a path or URL, or gives an upload link.";
  return { name: fileName, bytes: decodeBase64("fileBase64", fileBase64, advice) };
}
