import { escapeHtml, htmlPage } from "../base/html.ts";
import { pageBundle } from "../base/package-files.ts";

/** What src/views/phone.page.ts is told about its link. */
export interface UploadPageData {
  /** The names of the things that get the files. */
  destination: string;
  /** How many files have come so far. */
  arrived: number;
  maxFiles: number;
  /** Until the link ends, however much it is used. */
  remainingMs: number;
  idleMs: number;
  /** A `data:` address of the link's QR code, for a visitor at a computer. */
  qr?: string;
}

export async function uploadPage(data: UploadPageData): Promise<Response> {
  const { html, headers } = htmlPage({
    title: "Add to Homebox",
    body: `<main data-link="${escapeHtml(JSON.stringify(data))}"><noscript>This page needs JavaScript.</noscript></main>`,
    policy: ["img-src data:", "connect-src 'self'"],
    ...(await pageBundle("phone")),
  });
  return new Response(html, { headers });
}
