import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Operation } from "../generated/operations.ts";
import { type Api, toApi } from "../src/openapi/api.ts";
import { type Description, mapValues } from "../src/openapi/description.ts";
import { type Overrides, toRows } from "../src/openapi/rows.ts";
import { correct } from "./correct.ts";
import { emit } from "./emit.ts";
import { type Files, format, ROOT } from "./project.ts";

export interface Generated {
  api: Api;
  rows: Operation[];
  fixedUpstream: string[];
  files: Files;
}

export function hashOf(description: Description): string {
  return createHash("sha256").update(JSON.stringify(description)).digest("hex");
}

/** Everything that follows from a distilled description, in memory. */
export async function generate(upstream: Description, version: string, overrides: Overrides): Promise<Generated> {
  const { description, fixedUpstream } = await correct(upstream, readFileSync(join(ROOT, "spec/overlay.yaml"), "utf8"));
  const api = toApi(description, JSON.parse(readFileSync(join(ROOT, "spec/oldest-fields.json"), "utf8")));
  const rows = toRows(api, overrides);
  const files = {
    "spec/homebox.json": JSON.stringify(upstream),
    "spec/lock.json": JSON.stringify({ version, sha256: hashOf(upstream) }),
    ...(await emit(api, rows, upstream, version)),
  };
  return { api, rows, fixedUpstream, files: mapValues(files, format) };
}
