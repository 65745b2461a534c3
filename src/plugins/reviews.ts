import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { type Env, envCount } from "../base/env.ts";
import { Failure } from "../base/failure.ts";
import { log } from "../base/log.ts";
import { writeWhole } from "../base/store.ts";
import type { Catalogue, Permitted } from "../mcp/catalogue.ts";
import { explain } from "../mcp/errors.ts";
import { findOverlaps, overlapReport } from "./overlap.ts";
import { scout } from "./scout/scout.ts";
import { scoutRoots } from "./settings.ts";

const SETTING = "HOMEBOX_MCP_REVIEW_SECONDS";
/** Well within what one timer can wait. */
const MAX_SECONDS = 14 * 86_400;

export interface Reviews {
  /** What the last one found. */
  latest(): object | undefined;
  close(): Promise<void>;
}

/** Runs the scout and the overlap report at start-up, and again after each pause. */
export function startReviews<Context extends Permitted>(
  catalogue: Catalogue<Context>,
  env: Env,
  dataDir: string,
): Reviews {
  const seconds = envCount(env, SETTING, 0);
  if (seconds > MAX_SECONDS) throw new Failure(`${SETTING} must be at most ${MAX_SECONDS}, not ${seconds}.`);
  const stop = new AbortController();
  const { signal } = stop;
  let latest: object | undefined;

  const review = async (): Promise<object> => {
    const overlaps = await findOverlaps(catalogue);
    await writeWhole(join(dataDir, "overlap.txt"), `${overlapReport(overlaps)}\n`);
    const { filed = 0, problems = [] } = scoutRoots(env).length > 0 ? await scout(env, dataDir, signal) : {};
    if (filed > 0) log(`the scout filed proposals: ${filed}`);
    return { overlaps: overlaps.map(({ names }) => names), newProposals: filed, problems: problems.slice(0, 10) };
  };
  const repeat = async (): Promise<void> => {
    while (seconds > 0 && !signal.aborted) {
      const found = await review().catch((error) => (signal.aborted ? {} : { problems: [explain(error)] }));
      latest = { at: new Date().toISOString(), ...found };
      await setTimeout(seconds * 1000, undefined, { signal, ref: false }).catch(() => {});
    }
  };
  const ended = repeat();
  return {
    latest: () => latest,
    close() {
      stop.abort();
      return ended;
    },
  };
}
