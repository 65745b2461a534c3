import pLimit from "p-limit";
import sharp, { type Sharp } from "sharp";
import { Failure } from "../base/failure.ts";
import { isolate } from "../base/isolate.ts";
import { kindOf } from "./kinds.ts";
import { checkPixels } from "./limits.ts";

export interface Pixels {
  data: Uint8Array | Uint8ClampedArray;
  width: number;
  height: number;
  channels: 1 | 2 | 3 | 4;
  /** Degrees clockwise that set it upright. */
  turn?: number;
}

/** A part of the upright picture, in percent of its width and height. */
export type Box = readonly [left: number, top: number, right: number, bottom: number];

export interface JpegOptions {
  crop?: Box;
  /** The quality is lowered, and then the dimensions, until the result fits. */
  maxBytes?: number;
  quality?: number;
}

const DECODABLE = /^image\/(jpeg|a?png|webp|gif|tiff|avif)$/;
const MIN_JPEG_QUALITY = 45;
/** Each decode may hold a whole picture in memory. */
const fewAtATime = pLimit(2);

// Its cache would keep decoded pictures that are never asked for again.
sharp.cache(false);

/** An upright sRGB JPEG with no metadata, never enlarged. Throws a `Failure` for what is no readable picture. */
export async function toJpeg(
  picture: Uint8Array | Pixels,
  longestSide: number,
  { crop, maxBytes = Infinity, quality = 80 }: JpegOptions = {},
): Promise<Buffer> {
  const pixels = await toPixels(picture, longestSide, crop);
  let width = pixels.width;
  while (true) {
    const jpeg = await fromPixels(pixels).resize({ width }).jpeg({ quality }).toBuffer();
    if (jpeg.length <= maxBytes || width === 1) return jpeg;
    if (quality > MIN_JPEG_QUALITY) quality = Math.max(MIN_JPEG_QUALITY, quality - 12);
    else width = Math.max(1, Math.floor(width * 0.95 * Math.sqrt(maxBytes / jpeg.length)));
  }
}

/** What a model is shown. */
export function toPreview(picture: Uint8Array | Pixels, crop?: Box): Promise<Buffer> {
  return toJpeg(picture, 1024, { crop, maxBytes: 110_000 });
}

/** Checks a box as a caller gave it. */
export function toBox(numbers: readonly number[]): Box {
  const [left = 0, top = 0, right = 0, bottom = 0] = numbers;
  const isInside = numbers.length === 4 && numbers.every((edge) => edge >= 0 && edge <= 100);
  // Edges that all lie within 1 are fractions, given by mistake.
  if (isInside && left < right && top < bottom && Math.max(right, bottom) > 1) return [left, top, right, bottom];
  throw new Failure(
    `crop is [left, top, right, bottom] in percent of the picture, such as [50, 0, 100, 50] for its top right quarter, not [${numbers.join(", ")}].`,
  );
}

/** The upright picture, on white where it was transparent. */
export function toPixels(picture: Uint8Array | Pixels, longestSide = Infinity, crop?: Box): Promise<Pixels> {
  return fewAtATime(async () => {
    const image = picture instanceof Uint8Array ? await open(picture) : fromPixels(picture);
    const { autoOrient: size } = await image.metadata().catch(damaged);
    checkPixels(size);
    image.autoOrient();
    if (crop) image.extract(regionOf(crop, size));
    const side = Math.min(longestSide, Math.max(size.width, size.height));
    const { data, info } = await image
      .resize(side, side, { fit: "inside", withoutEnlargement: true })
      .flatten({ background: "white" })
      .raw()
      .toBuffer({ resolveWithObject: true })
      .catch(damaged);
    return { data, width: info.width, height: info.height, channels: info.channels };
  });
}

/**
 * Refuses a picture past the pixel limit, by its header alone, and a JPEG, PNG or WebP that is cut off.
 * Other formats have variants that are sound though we cannot read them, so those pass.
 */
export async function checkPicture(bytes: Uint8Array, mimeType: string): Promise<void> {
  const size = await sharp(bytes, { limitInputPixels: false })
    .metadata()
    .catch(() => undefined);
  if (size) checkPixels(size);
  // Decoding to a small size reads the whole file in little memory.
  if (/^image\/(jpeg|png|webp)$/.test(mimeType)) await toPixels(bytes, 256);
}

async function open(bytes: Uint8Array): Promise<Sharp> {
  const { family, mimeType, extension } = await kindOf(bytes);
  if (/^image\/hei[cf]/.test(mimeType)) {
    // sharp's own builds have no HEVC decoder.
    const worker = new URL("./heic.worker.ts", import.meta.url);
    return fromPixels(await isolate<Uint8Array, Pixels>(worker, bytes, { seconds: 60, megabytes: 1200 }));
  }
  if (family !== "picture") throw new Failure("The file is not a picture.");
  if (!DECODABLE.test(mimeType)) {
    throw new Failure(`${extension.toUpperCase()} pictures cannot be read. Save it as JPEG or PNG.`);
  }
  // Phones write JPEGs that cause warnings but decode well. The pixel limit is checked with a message of our own.
  return sharp(bytes, { failOn: "truncated", limitInputPixels: false });
}

function fromPixels({ data, turn = 0, ...raw }: Pixels): Sharp {
  return sharp(data, { raw }).rotate(turn);
}

function regionOf([left, top, right, bottom]: Box, size: { width: number; height: number }) {
  const x = Math.floor((left * size.width) / 100);
  const y = Math.floor((top * size.height) / 100);
  return {
    left: x,
    top: y,
    width: Math.max(1, Math.round((right * size.width) / 100) - x),
    height: Math.max(1, Math.round((bottom * size.height) / 100) - y),
  };
}

function damaged(): never {
  throw new Failure("The picture cannot be read: the file is damaged or incomplete.");
}
