// PDFium, the engine in Chrome, through its C interface: the package's own classes can neither read a form's values,
// nor draw a part of a page, nor free a page that was only read. Load this on a worker thread only.
import { PDFiumModule } from "@hyzyla/pdfium";
import { Failure } from "../base/failure.ts";
import type { Box, Pixels } from "./images.ts";

/** An address in PDFium's memory. Zero is a failure. */
type Handle = number;
/** Writes UTF-16 to a buffer, and gives the bytes that it needs. */
type FieldReader = (form: Handle, widget: Handle, buffer: Handle, bytes: number) => number;

/** What the module exports and its types leave out. */
interface Undeclared {
  _FPDFPage_GetAnnotCount(page: Handle): number;
  _FPDFPage_GetAnnot(page: Handle, index: number): Handle;
  _FPDFPage_CloseAnnot(annotation: Handle): void;
  _FPDFAnnot_GetFlags(annotation: Handle): number;
  _FPDFAnnot_GetSubtype(annotation: Handle): number;
  _FPDFAnnot_GetStringValue(annotation: Handle, key: Handle, buffer: Handle, bytes: number): number;
  _FPDFAnnot_GetFormFieldType(form: Handle, widget: Handle): number;
  _FPDFAnnot_GetFormFieldFlags(form: Handle, widget: Handle): number;
  _FPDFAnnot_IsChecked(form: Handle, widget: Handle): number;
  _FPDFAnnot_GetFormFieldName: FieldReader;
  _FPDFAnnot_GetFormFieldAlternateName: FieldReader;
  _FPDFAnnot_GetFormFieldValue: FieldReader;
  _FPDFPageObj_GetBounds(object: Handle, left: Handle, bottom: Handle, right: Handle, top: Handle): number;
}

export interface Pdf {
  document: Handle;
  form: Handle;
  pageCount: number;
}

// The numbers are those of PDFium's public headers.
const PASSWORD_ERROR = 4;
const SECURITY_ERROR = 5;
const FORM_INFO_BYTES = 256;
const FREE_TEXT_ANNOTATION = 3;
const HIDDEN_ANNOTATION = 2;
const PASSWORD_FIELD = 1 << 13;
const TICKED_FIELDS = [2, 3]; // Check box, radio button
const TYPED_FIELDS = [4, 5, 6]; // Combo box, list, text
const PICTURE_OBJECTS = [3, 5]; // Image, and the group in which a stamping program wraps a scan
const BITMAP_WITH_ALPHA = 4;
const WHITE = 0xffffffff;
const DRAW_ANNOTATIONS = 0x01;
const RED_FIRST = 0x10;

const pdfium = (await PDFiumModule({})) as Awaited<ReturnType<typeof PDFiumModule>> & Undeclared;
pdfium._FPDF_InitLibraryWithConfig({});

export function withPdf<Result>(bytes: Uint8Array, use: (pdf: Pdf) => Result): Result {
  return withMemory(FORM_INFO_BYTES + bytes.length, (formInfo) => {
    const file = formInfo + FORM_INFO_BYTES;
    pdfium.HEAPU8.set(bytes, file);
    const document = pdfium._FPDF_LoadMemDocument(file, bytes.length, 0);
    if (!document) {
      const isLocked = [PASSWORD_ERROR, SECURITY_ERROR].includes(pdfium._FPDF_GetLastError());
      throw new Failure(isLocked ? "The PDF is locked with a password." : "The PDF is damaged, and cannot be read.");
    }
    // The form's settings are a version number, and callbacks that we leave empty.
    pdfium.HEAPU8.fill(0, formInfo, file);
    pdfium.HEAPU8[formInfo] = 2;
    const form = pdfium._FPDFDOC_InitFormFillEnvironment(document, formInfo);
    try {
      return use({ document, form, pageCount: pdfium._FPDF_GetPageCount(document) });
    } finally {
      pdfium._FPDFDOC_ExitFormFillEnvironment(form);
      pdfium._FPDF_CloseDocument(document);
    }
  });
}

/** `number` counts from 1. A page that is missing or damaged gives nothing. */
export function withPage<Result>(pdf: Pdf, number: number, use: (page: Handle) => Result): Result | undefined {
  const page = pdfium._FPDF_LoadPage(pdf.document, number - 1);
  if (!page) return undefined;
  pdfium._FORM_OnAfterLoadPage(page, pdf.form);
  try {
    return use(page);
  } finally {
    pdfium._FORM_OnBeforeClosePage(page, pdf.form);
    pdfium._FPDF_ClosePage(page);
  }
}

export function printedText(page: Handle): string {
  const textPage = pdfium._FPDFText_LoadPage(page);
  const count = Math.max(0, pdfium._FPDFText_CountChars(textPage));
  const text = withMemory(2 * (count + 1), (buffer) =>
    stringAt(buffer, 2 * pdfium._FPDFText_GetText(textPage, 0, count, buffer)),
  );
  pdfium._FPDFText_ClosePage(textPage);
  // U+FFFE stands for a hyphen at the end of a line.
  return text.replaceAll("\ufffe", "-\n");
}

/** What was filled in on a page: a line for each form field with a value, and each text box typed over it. */
export function enteredText({ form }: Pdf, page: Handle): string[] {
  return Array.from({ length: pdfium._FPDFPage_GetAnnotCount(page) }, (_, index) => {
    const annotation = pdfium._FPDFPage_GetAnnot(page, index);
    const isHidden = pdfium._FPDFAnnot_GetFlags(annotation) & HIDDEN_ANNOTATION;
    const isTextBox = pdfium._FPDFAnnot_GetSubtype(annotation) === FREE_TEXT_ANNOTATION;
    const line = isHidden ? "" : isTextBox ? textBoxLine(annotation) : fieldLine(form, annotation);
    pdfium._FPDFPage_CloseAnnot(annotation);
    return line;
  }).filter(Boolean);
}

/** About how much of a page its pictures cover, where 1 is all of it. */
export function pictureShare(page: Handle): number {
  return withMemory(16, (bounds) => {
    let area = 0;
    for (let index = 0; index < pdfium._FPDFPage_CountObjects(page); index++) {
      const object = pdfium._FPDFPage_GetObject(page, index);
      if (!PICTURE_OBJECTS.includes(pdfium._FPDFPageObj_GetType(object))) continue;
      if (!pdfium._FPDFPageObj_GetBounds(object, bounds, bounds + 4, bounds + 8, bounds + 12)) continue;
      const [left = 0, bottom = 0, right = 0, top = 0] = new Float32Array(pdfium.HEAPU8.buffer, bounds, 4);
      area += (right - left) * (top - bottom);
    }
    return area / (pdfium._FPDF_GetPageWidth(page) * pdfium._FPDF_GetPageHeight(page));
  });
}

/** Draws a part of a page, upright and on white, so that its longer side has `longestSide` pixels. */
export function draw({ form }: Pdf, page: Handle, longestSide: number, [left, top, right, bottom]: Box): Pixels {
  const across = pdfium._FPDF_GetPageWidth(page) / 100;
  const down = pdfium._FPDF_GetPageHeight(page) / 100;
  const scale = longestSide / Math.max((right - left) * across, (bottom - top) * down);
  const x = (percent: number): number => Math.round(percent * across * scale);
  const y = (percent: number): number => Math.round(percent * down * scale);
  const width = Math.max(1, x(right - left));
  const height = Math.max(1, y(bottom - top));
  const placement = [-x(left), -y(top), x(100), y(100), 0] as const;
  return withMemory(4 * width * height, (buffer) => {
    const bitmap = pdfium._FPDFBitmap_CreateEx(width, height, BITMAP_WITH_ALPHA, buffer, 4 * width);
    pdfium._FPDFBitmap_FillRect(bitmap, 0, 0, width, height, WHITE);
    pdfium._FPDF_RenderPageBitmap(bitmap, page, ...placement, DRAW_ANNOTATIONS | RED_FIRST);
    pdfium._FPDF_FFLDraw(form, bitmap, page, ...placement, RED_FIRST);
    pdfium._FPDFBitmap_Destroy(bitmap);
    return { data: pdfium.HEAPU8.slice(buffer, buffer + 4 * width * height), width, height, channels: 4 };
  });
}

function fieldLine(form: Handle, widget: Handle): string {
  const read = (reader: FieldReader): string => stringFrom((buffer, bytes) => reader(form, widget, buffer, bytes));
  const type = pdfium._FPDFAnnot_GetFormFieldType(form, widget);
  const isTicked = TICKED_FIELDS.includes(type) && pdfium._FPDFAnnot_IsChecked(form, widget);
  const isTyped = TYPED_FIELDS.includes(type) && !(pdfium._FPDFAnnot_GetFormFieldFlags(form, widget) & PASSWORD_FIELD);
  const value = isTicked || isTyped ? read(pdfium._FPDFAnnot_GetFormFieldValue).trim() : "";
  if (!value) return "";
  return `${read(pdfium._FPDFAnnot_GetFormFieldAlternateName) || read(pdfium._FPDFAnnot_GetFormFieldName)}: ${value}`;
}

function textBoxLine(annotation: Handle): string {
  const name = Buffer.from("Contents\0");
  return withMemory(name.length, (key) => {
    pdfium.HEAPU8.set(name, key);
    return stringFrom((buffer, bytes) => pdfium._FPDFAnnot_GetStringValue(annotation, key, buffer, bytes));
  });
}

/** PDFium gives a string in two calls: the first, with no buffer, tells its size. */
function stringFrom(read: (buffer: Handle, bytes: number) => number): string {
  const bytes = read(0, 0);
  return withMemory(bytes, (buffer) => stringAt(buffer, read(buffer, bytes)));
}

/** `bytes` counts the two zeros at the end. */
function stringAt(buffer: Handle, bytes: number): string {
  return Buffer.from(pdfium.HEAPU8.buffer, buffer, Math.max(0, bytes - 2)).toString("utf16le");
}

function withMemory<Result>(bytes: number, use: (address: Handle) => Result): Result {
  const address = pdfium.wasmExports.malloc(bytes);
  if (!address) throw new Failure("The PDF is too large to read.");
  try {
    return use(address);
  } finally {
    pdfium.wasmExports.free(address);
  }
}
