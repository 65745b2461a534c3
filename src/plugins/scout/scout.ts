import { readdir } from "node:fs/promises";
import { join } from "node:path";
import type { Env } from "../../base/env.ts";
import { Failure } from "../../base/failure.ts";
import { readDisposable, writeWhole } from "../../base/store.ts";
import { plural } from "../../base/text.ts";
import { scoutRoots, toolsFolder } from "../settings.ts";
import { proposalName, proposalText } from "./proposal.ts";
import { findScripts } from "./scripts.ts";

const MAX_PENDING_PROPOSALS = 200;

/** The content of each script when it was last proposed, by its proposal's name. */
interface Proposed {
  format: 1;
  digests: Record<string, string>;
}

export interface ScoutResult {
  report: string;
  filed: number;
  problems: string[];
}

/** Files a proposal for each script that is new or has changed. */
export async function scout(env: Env, dataDir: string, signal: AbortSignal): Promise<ScoutResult> {
  const roots = scoutRoots(env);
  if (roots.length === 0) throw new Failure("Set SCOUT_ROOTS to the folders to look in, with commas between them.");
  const { scripts, problems } = await findScripts(roots, [dataDir, toolsFolder(env) ?? dataDir], signal);
  const folder = join(dataDir, "proposals");
  const proposedPath = join(dataDir, "proposed.json");
  const known = await readDisposable<Proposed>(proposedPath);
  const digests = known?.format === 1 ? known.digests : {};
  const waiting = new Set(await readdir(folder).catch(() => []));
  const fresh = scripts.filter((script) => digests[proposalName(script)] !== script.digest);
  const lines: string[] = [];
  for (const script of fresh.sort((a, b) => b.reasons.length - a.reasons.length)) {
    const name = proposalName(script);
    if (waiting.size >= MAX_PENDING_PROPOSALS && !waiting.has(name)) continue;
    await writeWhole(join(folder, name), proposalText(script));
    waiting.add(name);
    digests[name] = script.digest;
    lines.push(`${name}: ${JSON.stringify(script.path)}`);
  }
  if (lines.length > 0) await writeWhole(proposedPath, JSON.stringify({ format: 1, digests } satisfies Proposed));
  const held = fresh.length - lines.length;
  const report = [
    `${plural(scripts.length, "script")} could be tools: ${lines.length} newly proposed. None was run or installed.`,
    ...lines,
    ...(waiting.size > 0 ? [`${plural(waiting.size, "proposal")} to review in ${folder}`] : []),
    ...(held > 0
      ? [`${held} more will follow once some of those are deleted: the limit is ${MAX_PENDING_PROPOSALS}.`]
      : []),
  ];
  return { report: report.join("\n"), filed: lines.length, problems };
}
