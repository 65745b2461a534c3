import { parse } from "node:path";

/** Windows takes these for devices, whatever follows a dot. */
const DEVICE = /^(con|prn|aux|nul|(com|lpt)[\d¹²³])(?=\.|$)/i;

/** A name that is safe and short on any file system, as stem and extension, so that a suffix can go between them. */
export function safeName(wanted: string): { stem: string; extension: string } {
  const plain = wanted.replace(/[^\p{L}\p{N}\p{M}._-]+/gu, "-").replace(/^[.-]+/, "");
  const { name, ext } = parse(plain.replace(DEVICE, "$&_") || "file");
  return { stem: [...name].slice(0, 50).join(""), extension: ext === "." ? "" : ext.slice(0, 10) };
}
