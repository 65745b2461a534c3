import { parse } from "node:path";

/** A name that is safe and short on any file system, as stem and extension, so that a suffix can go between them. */
export function safeName(wanted: string): { stem: string; extension: string } {
  const { name, ext } = parse(wanted.replace(/[^\p{L}\p{N}\p{M}._-]+/gu, "-").replace(/^[.-]+/, "") || "file");
  return { stem: [...name].slice(0, 50).join(""), extension: ext.slice(0, 10) };
}
