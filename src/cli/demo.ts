import { mkdtemp, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { type Env, envText } from "../base/env.ts";
import { startStandIn } from "../demo/index.ts";

/** Settings that describe the owner's real Homebox. None may be sent to, or shown with, the stand-in. */
const REAL_HOMEBOX = /^HOMEBOX_(?!MCP_)/;

/** Runs `work` against the built-in sample household, with a data folder that is thrown away. */
export async function withDemo<Result>(env: Env, work: (env: Env) => Promise<Result>): Promise<Result> {
  const standIn = await startStandIn({ sampleFiles: true });
  const dataDir = await mkdtemp(join(tmpdir(), "homebox-mcp-demo-"));
  try {
    return await work({
      ...Object.fromEntries(Object.entries(env).filter(([name]) => !REAL_HOMEBOX.test(name))),
      HOMEBOX_URL: standIn.url,
      // Labels then need no `webUrl`, though no phone can open them.
      HOMEBOX_WEB_URL: standIn.url,
      HOMEBOX_API_KEY: standIn.apiKey,
      HOMEBOX_MCP_DATA_DIR: dataDir,
      // Home Assistant is real even here, so writing to it has to be asked for.
      READONLY: envText(env, "READONLY") ?? (envText(env, "HA_URL") ? "Y" : "N"),
    });
  } finally {
    await standIn.close();
    await discard(dataDir);
  }
}

/** Exports stay, since a reply has just said where to find them. */
async function discard(dataDir: string): Promise<void> {
  const files = (await readdir(dataDir, { recursive: true, withFileTypes: true })).filter((entry) => entry.isFile());
  const others = files.filter(({ parentPath }) => basename(parentPath) !== "exports");
  const paths =
    others.length === files.length ? [dataDir] : others.map(({ parentPath, name }) => join(parentPath, name));
  await Promise.all(paths.map((path) => rm(path, { recursive: true, force: true, maxRetries: 5 })));
}
