import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { type Env, envText } from "../src/base/env.ts";
import { Failure, messageOf } from "../src/base/failure.ts";
import { resolveSecrets } from "../src/cli/environment.ts";
import { readHeaders } from "../src/cli/settings.ts";
import { baseUrl } from "../src/homebox/http.ts";
import { SWAGGER_PATH } from "../src/homebox/swagger.ts";

export interface Pulled {
  document: unknown;
  /** The description calls every release 1.0, so this comes from the server or from the file's name. */
  version?: string;
}

/** Reads `SPEC`, else the description that the Homebox at `HOMEBOX_URL` serves, else nothing. */
export async function pull(env: Env): Promise<Pulled | undefined> {
  const homebox = envText(env, "HOMEBOX_URL");
  const source = envText(env, "SPEC") ?? (homebox && baseUrl(homebox) + SWAGGER_PATH);
  if (!source) return undefined;
  // The headers hold the login of the proxy before Homebox, so no other address gets them.
  const isHomebox = homebox && source.startsWith(`${baseUrl(homebox)}/`);
  const headers = isHomebox ? readHeaders(resolveSecrets(env)) : undefined;
  const document = await load(source, headers);
  if (!isUrl(source) || !source.endsWith(SWAGGER_PATH)) {
    return { document, version: /v\d+\.\d+\.\d+/.exec(isUrl(source) ? source : basename(source))?.[0] };
  }
  const status = await load(source.replace(SWAGGER_PATH, "/api/v1/status"), headers).catch(() => undefined);
  return { document, version: (status as { build?: { version?: string } } | undefined)?.build?.version };
}

function isUrl(source: string): boolean {
  return /^https?:\/\//i.test(source);
}

async function load(source: string, headers?: Record<string, string>): Promise<unknown> {
  try {
    if (!isUrl(source)) return JSON.parse(await readFile(source, "utf8"));
    const redirect = headers ? "error" : "follow";
    const response = await fetch(source, { headers, redirect, signal: AbortSignal.timeout(30_000) });
    if (!response.ok) throw new Error(`status ${response.status}`);
    return await response.json();
  } catch (error) {
    throw new Failure(`Cannot read ${source} as JSON: ${messageOf((error as Error).cause ?? error)}`);
  }
}
