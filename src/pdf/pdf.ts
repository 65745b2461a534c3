import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import PDFDocument from "pdfkit";
import type { Task } from "../base/task.ts";
import { leftEdge, type Run, runsOf, type TextStyle } from "./runs.ts";

export type Pdf = PDFKit.PDFDocument;
export const POINTS_PER_MM = 72 / 25.4;

export interface PdfPlan {
  title: string;
  /** In points. */
  size: [width: number, height: number];
  pageCount: number;
  drawPage(pdf: Pdf, index: number): void | Promise<void>;
  /** Asks the viewer to print at actual size. */
  isExact?: boolean;
}

/** The file's bytes, page by page, so that a long document is never held whole. */
export async function* writePdf(plan: PdfPlan, task: Task): AsyncGenerator<Uint8Array> {
  const info = { Title: plan.title, Creator: "homebox-mcp" };
  const pdf = new PDFDocument({ autoFirstPage: false, font: "", info, pdfVersion: "1.6" });
  if (plan.isExact) {
    // Labels miss their stickers if the page is scaled. pdfkit has no option for this, so it goes in the catalogue by hand.
    const { _root } = pdf as unknown as { _root: { data: object } };
    Object.assign(_root.data, { ViewerPreferences: pdf.ref({ PrintScaling: "None" }) });
  }
  for (let index = 0; index < plan.pageCount; index++) {
    task.signal.throwIfAborted();
    task.progress(index, plan.pageCount, "Drawing pages");
    await plan.drawPage(pdf.addPage({ size: plan.size, margin: 0 }), index);
    const ready = pdf.read() as Buffer | null;
    if (ready) yield ready;
    await yieldToEventLoop();
  }
  pdf.end();
  yield* pdf as AsyncIterable<Buffer>;
}

/** Draws one line, switching fonts as its characters need. It stays text that can be searched and copied. */
export function pdfText(pdf: Pdf, text: string, x: number, baseline: number, style: TextStyle): void {
  const runs = runsOf(text, style.bold);
  const use = ({ font, isWhole }: Run): PDFKit.Mixins.TextOptions => {
    // pdfkit takes a fontkit font, though its types do not say so. Naming features stops it splitting at spaces.
    pdf.font(font as unknown as Buffer, style.size);
    return { lineBreak: false, baseline: "alphabetic", features: isWhole ? [] : undefined };
  };
  const widths = runs.map((run) => pdf.widthOfString(run.text, use(run)));
  let left = leftEdge(
    x,
    widths.reduce((sum, width) => sum + width, 0),
    style,
  );
  pdf.fillColor(style.color ?? "#000");
  for (const [at, run] of runs.entries()) {
    pdf.text(run.text, left, baseline, use(run));
    left += widths[at] ?? 0;
  }
}
