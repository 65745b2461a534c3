import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { buffer } from "node:stream/consumers";
import { crc32, createDeflate } from "node:zlib";
import PDFDocument from "pdfkit";
import sharp from "sharp";
import { prepareZXingModule, writeBarcode } from "zxing-wasm/writer";

const GPS = { IFD3: { GPSLatitudeRef: "N", GPSLatitude: "51/1 30/1 0/1" } };

function plain(width: number, height: number, background: string) {
  return { create: { width, height, channels: 3 as const, background } };
}

/** Blue, with its top left quarter red. */
export function marked(width = 400, height = 200) {
  return sharp(plain(width, height, "blue")).composite([
    { input: plain(width / 2, height / 2, "red"), left: 0, top: 0 },
  ]);
}

/** As a phone held upright stores it: on its side, with where it was taken. Upright, its top right quarter is red. */
export function phonePhoto(width = 400, height = 200) {
  return marked(width, height).withExif(GPS).withMetadata({ orientation: 6 }).jpeg().toBuffer();
}

/** `marked(128, 64)` with a GPS position, encoded by libheif. */
export const heic = readFileSync(new URL("marked.heic", import.meta.url));

export function solid(colour: string, side = 40) {
  return sharp(plain(side, side, colour))
    .png()
    .toBuffer();
}

/** Hardly compresses. */
export function noise(width: number, height: number) {
  const data = Buffer.alloc(width * height * 3);
  for (let at = 0, state = 1; at < data.length; at++) {
    state = Math.imul(state, 1_103_515_245) + 12_345;
    data[at] = state >>> 24;
  }
  return sharp(data, { raw: { width, height, channels: 3 } });
}

/** A small PNG whose header claims a size. */
export async function pixelBomb(width: number, height: number) {
  const png = await solid("white");
  png.writeUInt32BE(width, 16);
  png.writeUInt32BE(height, 20);
  png.writeUInt32BE(crc32(png.subarray(12, 29)), 29);
  return png;
}

/** A page for each text or picture. */
export function pdf(pages: (string | Buffer)[], options: PDFKit.PDFDocumentOptions = {}) {
  const document = new PDFDocument({ autoFirstPage: false, ...options });
  for (const page of pages) {
    if (typeof page === "string") document.addPage().fontSize(10).text(page);
    else document.addPage().image(page, 0, 0, { width: 600 });
  }
  document.end();
  return buffer(document);
}

/** One page, whose content unpacks to this many megabytes. */
export async function pdfBomb(megabytes: number) {
  const deflate = createDeflate({ level: 1 });
  const spaces = Buffer.alloc(1 << 20, " ");
  for (let count = 0; count < megabytes; count++) deflate.write(spaces);
  const stream = await buffer(deflate.end());
  const head = `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R>> endobj
4 0 obj <</Filter/FlateDecode/Length ${stream.length}>> stream\n`;
  return Buffer.concat([Buffer.from(head), stream, Buffer.from("\nendstream endobj\ntrailer <</Root 1 0 R>>\n%%EOF")]);
}

/** A tilted and blurred photo with each code at its place, given in percent. */
export async function shelf(codes: { format: "EAN13" | "QRCode"; text: string; x: number; y: number }[], width = 2000) {
  const wasm = readFileSync(createRequire(import.meta.url).resolve("zxing-wasm/writer/zxing_writer.wasm"));
  prepareZXingModule({ overrides: { wasmBinary: new Uint8Array(wasm).buffer } });
  const height = width * 0.75;
  const labels = codes.map(async ({ format, text, x, y }) => {
    const { svg } = await writeBarcode(text, { format });
    const { data, info } = await sharp(Buffer.from(svg), { density: 300 })
      .rotate(4, { background: "white" })
      .toBuffer({ resolveWithObject: true });
    const [left, top] = [(width * x) / 100 - info.width / 2, (height * y) / 100 - info.height / 2].map(Math.round);
    return { input: data, left, top };
  });
  const sharpPhoto = await sharp(plain(width, height, "tan"))
    .composite(await Promise.all(labels))
    .jpeg()
    .toBuffer();
  return sharp(sharpPhoto).blur(0.8).jpeg().toBuffer();
}

/** A picture's size and metadata, and the strongest colour of each quarter, in reading order. */
export async function look(picture: Uint8Array) {
  const { format, width, height, exif, xmp, orientation } = await sharp(picture).metadata();
  const pixels = await sharp(picture).removeAlpha().resize(2, 2, { fit: "fill" }).raw().toBuffer();
  const quarters = [0, 3, 6, 9].map((at) => {
    const rgb = [...pixels.subarray(at, at + 3)];
    return Math.min(...rgb) > 230 ? "white" : ["red", "green", "blue"][rgb.indexOf(Math.max(...rgb))];
  });
  return { format, width, height, hasMetadata: Boolean(exif ?? xmp ?? orientation), quarters: quarters.join(" ") };
}
