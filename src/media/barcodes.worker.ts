import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { prepareZXingModule, readBarcodes } from "zxing-wasm/reader";
import { serveJob } from "../base/isolate.ts";
import type { Code } from "./barcodes.ts";
import type { Pixels } from "./images.ts";

// Without this, the library downloads its decoder.
const wasm = readFileSync(createRequire(import.meta.url).resolve("zxing-wasm/reader/zxing_reader.wasm"));
prepareZXingModule({ overrides: { wasmBinary: new Uint8Array(wasm).buffer } });

await serveJob(async ({ data, width, height, channels }: Pixels): Promise<Code[]> => {
  const rgba = new Uint8ClampedArray(width * height * 4);
  for (let from = 0, to = 0; to < rgba.length; from += channels, to += 4) {
    rgba[to] = data[from] as number;
    rgba[to + 1] = data[from + 1] as number;
    rgba[to + 2] = data[from + 2] as number;
  }
  const found = await readBarcodes({ data: rgba, width, height, colorSpace: "srgb" });
  return found.map(({ format, text, position: { topLeft, bottomRight } }) => ({
    format,
    text,
    x: (50 * (topLeft.x + bottomRight.x)) / width,
    y: (50 * (topLeft.y + bottomRight.y)) / height,
  }));
});
