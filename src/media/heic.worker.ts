import { Failure } from "../base/failure.ts";
import { serveJob } from "../base/isolate.ts";
import type { Pixels } from "./images.ts";
import { checkPixels } from "./limits.ts";

/** libheif turns the picture upright itself. */
async function decodeHeic(buffer: Uint8Array): Promise<Pixels> {
  const { default: heic } = await import("heic-decode").catch(() => {
    throw new Failure("This is a HEIC picture, and the optional package heic-decode is not installed.");
  });
  const damaged = (): never => {
    throw new Failure("The picture cannot be read: it is a damaged or unusual HEIC file.");
  };
  const image = (await heic.all({ buffer }).catch(damaged))[0] ?? damaged();
  checkPixels(image);
  return { ...(await image.decode().catch(damaged)), channels: 4 };
}

await serveJob(decodeHeic, ({ data }) => [data.buffer as ArrayBuffer]);
