import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { PDFiumLibrary } from "@hyzyla/pdfium";
import { prepareZXingModule, readBarcodes } from "zxing-wasm/reader";
import type { Env } from "../../src/base/env.ts";
import { type Connected, connect } from "./client.ts";
import { type HomeboxOptions, startHomebox } from "./homebox.ts";

export type Home = Awaited<ReturnType<typeof startHome>>;

/** A Homebox and a client of the server, with `prepare` run in between. */
export async function startHome(
  options: HomeboxOptions,
  env: Env = {},
  prepare?: (homebox: Awaited<ReturnType<typeof startHomebox>>) => Promise<unknown>,
) {
  const homebox = await startHomebox(options);
  await prepare?.(homebox);
  const server = await connect({ ...homebox.env, ...env });
  const file = (name: string, args: Record<string, unknown>) => savedBy(server, name, args);
  return { ...server, homebox, file, close: () => server.close().then(homebox.close) };
}

/** Calls a tool, and reads the file that it saved. */
export async function savedBy(server: Connected, name: string, args: Record<string, unknown>) {
  const reply = await server.text(name, args);
  const path = /Saved to (.+\.(?:pdf|csv|xlsx|ics))/.exec(reply)?.[1] as string;
  return { reply, path, bytes: await readFile(path) };
}

export interface Page {
  /** Grey, one byte a pixel. */
  pixels: Uint8Array;
  width: number;
  height: number;
  perMm: number;
  sizeMm: [number, number];
  text: string;
  images: number;
}

const pdfium = await PDFiumLibrary.init();

/** Renders with PDFium, the engine in Chrome. */
export async function renderPdf(bytes: Uint8Array, perMm = 8): Promise<Page[]> {
  const document = await pdfium.loadDocument(bytes);
  const pages: Page[] = [];
  for (const page of document.pages()) {
    const { originalWidth, originalHeight } = page.getOriginalSize();
    const sizeMm: [number, number] = [(originalWidth * 25.4) / 72, (originalHeight * 25.4) / 72];
    const text = page.getText().replace(/\r\n/g, "\n");
    const images = [...page.objects()].filter(({ type }) => type === "image").length;
    const width = Math.round(sizeMm[0] * perMm);
    const height = Math.round(sizeMm[1] * perMm);
    const { data } = await page.render({ width, height, render: "bitmap", colorSpace: "Gray" });
    pages.push({ pixels: data, width, height, perMm, sizeMm, text, images });
  }
  document.destroy();
  return pages;
}

export type Area = [left: number, top: number, width: number, height: number];

export function cropOf({ pixels, width: stride, perMm }: Page, area: Area) {
  const [left = 0, top = 0, width = 0, height = 0] = area.map((mm) => Math.floor(mm * perMm));
  const grey = new Uint8Array(width * height);
  for (let y = 0; y < height; y++) {
    const from = (top + y) * stride + left;
    grey.set(pixels.subarray(from, from + width), y * width);
  }
  return { grey, width, height };
}

/** How far the dark pixels of an area keep from its edges, in millimetres. Nothing if it is blank. */
export function inkIn(page: Page, area: Area) {
  const { grey, width, height } = cropOf(page, area);
  const ink = { left: width, top: height, right: width, bottom: height };
  for (let at = 0; at < grey.length; at++) {
    if ((grey[at] as number) > 128) continue;
    const x = at % width;
    const y = Math.floor(at / width);
    ink.left = Math.min(ink.left, x);
    ink.top = Math.min(ink.top, y);
    ink.right = Math.min(ink.right, width - 1 - x);
    ink.bottom = Math.min(ink.bottom, height - 1 - y);
  }
  if (ink.left === width) return undefined;
  return Object.fromEntries(Object.entries(ink).map(([edge, size]) => [edge, size / page.perMm])) as typeof ink;
}

const wasm = await readFile(createRequire(import.meta.url).resolve("zxing-wasm/reader/zxing_reader.wasm"));
prepareZXingModule({ overrides: { wasmBinary: new Uint8Array(wasm).buffer } });

/** The QR code in an area, with its box in millimetres from the area's corner. */
export async function codeIn(page: Page, area: Area) {
  const { grey, width, height } = cropOf(page, area);
  const data = new Uint8ClampedArray(grey.length * 4);
  for (let at = 0; at < data.length; at++) data[at] = at % 4 === 3 ? 255 : (grey[at >> 2] as number);
  const [code] = await readBarcodes({ data, width, height, colorSpace: "srgb" }, { formats: ["QRCode"] });
  if (!code) return undefined;
  const { topLeft, bottomRight } = code.position;
  const [left, top, right, bottom] = [topLeft.x, topLeft.y, bottomRight.x, bottomRight.y].map((at) => at / page.perMm);
  return { url: code.text, left, top, right, bottom } as { url: string } & Record<
    "left" | "top" | "right" | "bottom",
    number
  >;
}

/** A name in each script that people have reported, and some that try the edges. */
export const NAMES_IN_MANY_SCRIPTS = [
  "Zażółć gęślą jaźń",
  "Самовар тульський їжак",
  "Καφετιέρα εσπρέσο",
  "电饭煲 小米",
  "臺灣鳳梨酥禮盒",
  "炊飯器 パナソニック",
  "김치 냉장고",
  "Nồi cơm điện",
  "מקדחה (בוש) 18V",
  "غسالة سامسونج ١٢٣ كبيرة",
  "หม้อหุงข้าว",
  "हिन्दी किताब",
  "Tree 🎄 lights",
  "ሰላም",
];

/** The rows under a reply's heading, as their cells, without the id that opens each. */
export function sectionOf(reply: string, title: string): string[][] {
  const lines = reply.split("\n");
  const after = lines.slice(lines.findIndex((line) => line.startsWith(title)) + 1);
  const end = after.findIndex((line) => !line.includes(" | "));
  return after.slice(0, end < 0 ? undefined : end).map((line) => line.replace(/^\S+ /, "").split(" | "));
}
