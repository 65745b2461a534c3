import { join } from "node:path";
import { upstream } from "../../generated/upstream.ts";
import manifest from "../../package.json" with { type: "json" };
import { isolate } from "../base/isolate.ts";
import { digest, readDisposable, writeWhole } from "../base/store.ts";
import type { Connection } from "../homebox/connection.ts";
import { fetchSwagger } from "../homebox/swagger.ts";
import type { Findings } from "./findings.ts";

const WORKER = new URL("./findings.worker.ts", import.meta.url);
const BOUNDS = { seconds: 20, megabytes: 200 };
const RELEASE = /^v?\d+\.\d+\.\d+/;
/** A build such as `nightly` changes and keeps its name. */
const MAX_UNNUMBERED_AGE_MS = 24 * 3_600_000;

interface Cached {
  /** Covers the findings too, so that a damaged file is read afresh. */
  key: string;
  readAt: number;
  findings: Findings;
}

/** On a thread of its own, so that no file can hold up the server. */
export function readFindings(swagger: string, signal?: AbortSignal): Promise<Findings> {
  return isolate<string, Findings>(WORKER, swagger, { ...BOUNDS, signal });
}

/** How the Homebox of that version differs from the generated operations. Its description is read once per version. */
export async function findingsFor(
  version: string,
  connection: Connection,
  dataDir: string,
  signal: AbortSignal,
): Promise<Findings> {
  if (version === upstream.version) return { added: [], removed: [], skipped: 0 };
  const path = join(dataDir, "api", `${digest(connection.url)}.json`);
  const keyOf = (findings: Findings): string =>
    digest(version, manifest.version, JSON.stringify([upstream.operations, findings]));
  const cached = await readDisposable<Cached>(path);
  if (cached && cached.key === keyOf(cached.findings)) {
    if (RELEASE.test(version) || Date.now() - cached.readAt < MAX_UNNUMBERED_AGE_MS) return cached.findings;
  }
  const findings = await readFindings(await fetchSwagger(connection, signal), signal);
  // Only a convenience, so a full disk loses no tool.
  await writeWhole(path, JSON.stringify({ key: keyOf(findings), readAt: Date.now(), findings })).catch(() => {});
  return findings;
}
