// Where this package's own files are. That differs between the source and the build, and no other file knows how.
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";

const isSource = import.meta.url.endsWith(".ts");

/** The folder with package.json. The build puts every script directly in `dist/`. */
export const packageFolder = fileURLToPath(new URL(isSource ? "../.." : "..", import.meta.url));

/**
 * The script that runs a `*.worker.ts` file, and the options that Node needs for it.
 * The build makes each such file an entry of its own, so its name must be unique.
 */
export function workerProgram(source: URL): { script: URL; execArgv: string[] } {
  if (!isSource) return { script: new URL(`${basename(source.pathname, ".ts")}.js`, import.meta.url), execArgv: [] };
  // `--import tsx` would do for a process, but on Node 20 it does nothing in a thread.
  const tsx = new URL("../../node_modules/tsx/dist/esm/api/index.mjs", import.meta.url);
  const preload = `import { register } from ${JSON.stringify(tsx.href)}; register();`;
  return { script: source, execArgv: ["--import", `data:text/javascript,${encodeURIComponent(preload)}`] };
}

/** The path of a font that the build copies out of its package, given as `package/path/to/file`. */
export function copiedFontPath(file: string): string {
  if (isSource) return createRequire(import.meta.url).resolve(file);
  return fileURLToPath(new URL(`fonts/${basename(file)}`, import.meta.url));
}

/** All that a page needs to run in a browser. */
export interface PageBundle {
  script: string;
  style: string;
}

/** The bundle of `src/views/<name>.page.ts`. */
export async function pageBundle(name: string): Promise<PageBundle> {
  if (!isSource) return JSON.parse(await readFile(new URL(`pages/${name}.json`, import.meta.url), "utf8"));
  // The path is computed, which keeps the bundler out of the build.
  const { bundlePage } = await import(new URL("../../scripts/pages.ts", import.meta.url).href);
  const { script, style } = await bundlePage(name);
  return { script, style };
}
