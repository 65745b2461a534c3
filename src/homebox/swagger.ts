import { MEGABYTE, readAtMost } from "../base/bytes.ts";
import { codeOf, Failure } from "../base/failure.ts";
import type { Connection } from "./connection.ts";
import { baseUrl } from "./http.ts";

export const SWAGGER_PATH = "/swagger/doc.json";
/** Over twenty times what Homebox v0.26 sends. */
const MAX_SWAGGER_BYTES = 5 * MEGABYTE;

/** The text of the API description that a Homebox serves. It needs no login. */
export async function fetchSwagger({ url, headers, timeoutMs }: Connection, signal?: AbortSignal): Promise<string> {
  const source = baseUrl(url) + SWAGGER_PATH;
  try {
    const response = await fetch(source, {
      headers,
      // A redirect may lead to another host, which must not get the proxy's headers.
      redirect: "manual",
      signal: AbortSignal.any([AbortSignal.timeout(timeoutMs), ...(signal ? [signal] : [])]),
    });
    if (response.ok && response.body) return String(await readAtMost(source, response.body, MAX_SWAGGER_BYTES));
    await response.body?.cancel();
    throw new Failure(`${source} answers with status ${response.status}.`);
  } catch (error) {
    if (error instanceof Failure) throw error;
    throw new Failure(`${source} cannot be read (${codeOf((error as Error).cause) ?? "no answer"}).`);
  }
}
