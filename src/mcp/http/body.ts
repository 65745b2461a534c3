import { readRequestBody } from "@modelcontextprotocol/server";

/** The request's text, or `undefined` when it is over the limit. */
export async function readBody(request: Request, limitBytes: number): Promise<string | undefined> {
  // Node holds a body to its declared length, and reading it whole is much cheaper than through a web stream.
  const declared = request.headers.get("content-length");
  if (declared !== null) return Number(declared) > limitBytes ? undefined : request.text();
  const body = await readRequestBody(request, limitBytes);
  return body.tooLarge ? undefined : body.text;
}
