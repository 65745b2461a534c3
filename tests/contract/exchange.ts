// biome-ignore-all lint/suspicious/noExplicitAny: replies are compared as plain JSON
import type { Account } from "../support/homebox.ts";

type Upload = { filename: string; text?: string; base64?: string; zeroBytes?: number };

export interface Ask {
  method: string;
  path: string;
  query?: Record<string, string | string[]>;
  headers?: Record<string, string>;
  /** Text is sent as it is, anything else as JSON. */
  body?: any;
  multipart?: Record<string, string | Upload>;
  /** Leaves out the API key. */
  auth?: "none";
}

export interface Answer {
  status: number;
  contentType?: string;
  responseHeaders?: Record<string, string>;
  response?: any;
  responseBase64?: string;
}

export interface Step extends Ask, Answer {
  /** A pause before the request. */
  waitMs?: number;
  note?: string;
}

function formOf(multipart: Record<string, string | Upload>): FormData {
  const form = new FormData();
  for (const [name, part] of Object.entries(multipart)) {
    if (typeof part === "string") form.set(name, part);
    else {
      const content =
        part.text ?? (part.base64 ? Buffer.from(part.base64, "base64") : Buffer.alloc(part.zeroBytes ?? 0));
      form.set(name, new Blob([content]), part.filename);
    }
  }
  return form;
}

/** Sends one request, and gives the answer in the form of a recording. */
export async function exchange({ url, apiKey }: Pick<Account, "url" | "apiKey">, ask: Ask): Promise<Answer> {
  const pairs = Object.entries(ask.query ?? {}).flatMap(([key, values]) => [values].flat().map((one) => [key, one]));
  const json = typeof ask.body === "string" ? ask.body : JSON.stringify(ask.body);
  const reply = await fetch(`${url}${ask.path}${ask.query ? `?${new URLSearchParams(pairs)}` : ""}`, {
    method: ask.method,
    headers: {
      ...(ask.auth !== "none" && { Authorization: `Bearer ${apiKey}` }),
      ...(json && { "Content-Type": "application/json" }),
      ...ask.headers,
    },
    body: ask.multipart ? formOf(ask.multipart) : json,
    redirect: "manual",
  });
  const bytes = Buffer.from(await reply.arrayBuffer());
  const answer = { status: reply.status, responseHeaders: Object.fromEntries(reply.headers) };
  if (bytes.length === 0) return answer;
  const contentType = reply.headers.get("content-type") ?? "";
  if (contentType.includes("json")) return { ...answer, contentType, response: JSON.parse(`${bytes}`) };
  if (contentType.startsWith("text/")) return { ...answer, contentType, response: `${bytes}` };
  return { ...answer, contentType, responseBase64: bytes.toString("base64") };
}
