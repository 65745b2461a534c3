import { extname } from "node:path";

/** One grey pixel each: the stand-in draws no labels or QR codes. */
export const PIXEL = {
  png: Buffer.from(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACXBIWXMAAAPoAAAD6AG1e1JrAAAACklEQVR4nGNoAAAAggCBd81ytgAAAABJRU5ErkJggg==",
    "base64",
  ),
  webp: Buffer.from("UklGRh4AAABXRUJQVlA4TBEAAAAvAAAAAAdQwAIWsP+BiOh/AAA=", "base64"),
  jpeg: Buffer.from(
    "/9j/2wBDAAYEBQYFBAYGBQYHBwYIChAKCgkJChQODwwQFxQYGBcUFhYaHSUfGhsjHBYWICwgIyYnKSopGR8tMC0oMCUoKSj/wAALCAABAAEBAREA/8QAFAABAAAAAAAAAAAAAAAAAAAAAP/EABQQAQAAAAAAAAAAAAAAAAAAAAD/2gAIAQEAAD8AP//Z",
    "base64",
  ),
};

const MAX_THUMBNAIL_PIXELS = 500;

const BY_OPENING: [RegExp, string][] = [
  [/^\s*<(!doctype html|html|head|script|body|div|p|h1|table|a|b)[ >]/i, "text/html; charset=utf-8"],
  [/^\s*<\?xml/, "text/xml; charset=utf-8"],
  [/^%PDF-/, "application/pdf"],
  [/^GIF8[79]a/, "image/gif"],
  [/^BM/, "image/bmp"],
  [/^RIFF.{4}WEBPVP/s, "image/webp"],
  [/^\x89PNG\r\n/, "image/png"],
  [/^\xff\xd8\xff/, "image/jpeg"],
  [/^PK\p{Cc}{2}/u, "application/zip"],
  [/^[\t\n\f\r -\xff]*$/, "text/plain; charset=utf-8"],
];

const BY_EXTENSION: Record<string, string> = {
  ".gif": "image/gif",
  ".html": "text/html; charset=utf-8",
  ".jpeg": "image/jpeg",
  ".jpg": "image/jpeg",
  ".json": "application/json",
  ".pdf": "application/pdf",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
  ".webp": "image/webp",
};

/** Makes a file's content when it is first asked for. */
export function lazily(make: () => Promise<Buffer>): () => Promise<Buffer> {
  let content: Promise<Buffer> | undefined;
  return () => {
    content ??= make();
    return content;
  };
}

/** Upright, and in WebP, as Homebox makes it. */
export async function drawThumbnail(picture: Buffer): Promise<Buffer> {
  const { default: sharp } = await import("sharp");
  const fit = { width: MAX_THUMBNAIL_PIXELS, height: MAX_THUMBNAIL_PIXELS, withoutEnlargement: true };
  const small = sharp(picture)
    .autoOrient()
    .resize({ ...fit, fit: "inside" });
  return small
    .webp()
    .toBuffer()
    .catch(() => PIXEL.webp);
}

/** The type that Homebox stores, which goes by content alone. */
export function storedType(content: Buffer): string {
  const opening = content.toString("latin1", 0, 512);
  return BY_OPENING.find(([pattern]) => pattern.test(opening))?.[1] ?? "application/octet-stream";
}

/** The type of a download, in which the title wins over the content. */
export function servedType(title: string, content: Buffer): string {
  return BY_EXTENSION[extname(title).toLowerCase()] ?? storedType(content);
}
