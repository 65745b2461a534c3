// Bundles the code that runs in a browser: each `src/views/<name>.page.ts`, with the styles that it imports.
import { readdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { build, type Metafile } from "esbuild";
import { type PageBundle, packageFolder } from "../src/base/package-files.ts";

const SUFFIX = ".page.ts";

export async function pageNames(): Promise<string[]> {
  const files = await readdir(join(packageFolder, "src/views"));
  return files.filter((file) => file.endsWith(SUFFIX)).map((file) => basename(file, SUFFIX));
}

export async function bundlePage(name: string): Promise<PageBundle & { metafile: Metafile }> {
  const { outputFiles, metafile } = await build({
    absWorkingDir: packageFolder,
    entryPoints: [`src/views/${name}${SUFFIX}`],
    outdir: "pages",
    write: false,
    bundle: true,
    minify: true,
    format: "esm",
    target: ["chrome111", "firefox121", "safari16.4"],
    legalComments: "none",
    metafile: true,
    logLevel: "warning",
  });
  const output = (extension: string): string => outputFiles.find(({ path }) => path.endsWith(extension))?.text ?? "";
  return { script: output(".js"), style: output(".css"), metafile };
}
