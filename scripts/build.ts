// Usage: tsx scripts/build.ts [output folder]
// A package under `dependencies` stays outside the bundle. Those that start-up needs are `devDependencies`, and are
// bundled, because Node takes several times as long to load their hundreds of files one by one.
import { chmod, cp, mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build, type Metafile } from "esbuild";
import { COPIED_FONTS } from "../src/pdf/font-files.ts";
import { bundlePage, pageNames } from "./pages.ts";
import { writeDeclarations } from "./plugin-types.ts";

const root = fileURLToPath(new URL("..", import.meta.url));
const outdir = resolve(process.argv[2] ?? join(root, "dist"));

interface Manifest {
  name: string;
  version: string;
  license?: string;
  dependencies?: Record<string, string>;
  optionalDependencies?: Record<string, string>;
}

async function readManifest(folder: string): Promise<Manifest> {
  return JSON.parse(await readFile(join(folder, "package.json"), "utf8"));
}

async function workerEntries(): Promise<Record<string, string>> {
  const files = (await readdir(join(root, "src"), { recursive: true })).filter((file) => file.endsWith(".worker.ts"));
  const entries = Object.fromEntries(files.map((file) => [basename(file, ".ts"), join("src", file)]));
  if (Object.keys(entries).length < files.length) throw new Error(`Workers need distinct names: ${files.join(", ")}`);
  return entries;
}

/** The licence of every package that one of these files belongs to. */
async function notices(paths: string[]): Promise<string> {
  const folders = paths.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);
  const sections = [...new Set(folders)].sort().map(async (relative) => {
    const folder = join(root, relative);
    const { name, version, license = "see below" } = await readManifest(folder);
    const files = (await readdir(folder)).filter((file) => /^(licen[cs]e|copying|notice|third-party)/i.test(file));
    const texts = await Promise.all(files.map((file) => readFile(join(folder, file), "utf8")));
    return [`${name} ${version} (${license})`, ...texts].join("\n\n").trim();
  });
  const heading = "The files in this folder include code and fonts from these packages.";
  return `${[heading, ...(await Promise.all(sections))].join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}

function bundledFiles({ outputs }: Metafile): string[] {
  return Object.values(outputs)
    .flatMap(({ inputs }) => Object.entries(inputs))
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
    .map(([path]) => path);
}

/** Only what an earlier build wrote: the folder is the caller's choice, and may hold other things. */
async function removeOldChunks(builds: Metafile[]): Promise<void> {
  const written = new Set(builds.flatMap(({ outputs }) => Object.keys(outputs).map((path) => basename(path))));
  const chunks = (await readdir(outdir)).filter((file) => /(-[A-Z0-9]{8}|\.worker)\.js(\.map)?$/.test(file));
  await Promise.all(chunks.filter((file) => !written.has(file)).map((file) => rm(join(outdir, file))));
}

async function bundle(entryPoints: string[] | Record<string, string>): Promise<Metafile> {
  const { dependencies, optionalDependencies } = await readManifest(root);
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints,
    outdir,
    bundle: true,
    splitting: true,
    minify: true,
    sourcemap: true,
    format: "esm",
    platform: "node",
    target: "node20.19",
    external: Object.keys({ ...dependencies, ...optionalDependencies }),
    legalComments: "none",
    metafile: true,
    logLevel: "warning",
  });
  return metafile;
}

async function writePage(name: string): Promise<Metafile> {
  const { metafile, ...page } = await bundlePage(name);
  await mkdir(join(outdir, "pages"), { recursive: true });
  await writeFile(join(outdir, "pages", `${name}.json`), JSON.stringify(page));
  return metafile;
}

// A worker shares no memory with the server, so sharing chunks with it would only split the server's further.
const builds = await Promise.all([bundle(["src/index.ts"]), bundle(await workerEntries())]);
await removeOldChunks(builds);
await chmod(join(outdir, "index.js"), 0o755);

const pages = await Promise.all((await pageNames()).map(writePage));

const fonts = Object.values(COPIED_FONTS).map((file) => `node_modules/${file}`);
for (const font of fonts) await cp(join(root, font), join(outdir, "fonts", basename(font)));

await writeDeclarations(join(outdir, "plugin-types"));
await writeFile(
  join(outdir, "THIRD-PARTY-NOTICES.txt"),
  await notices([...[...builds, ...pages].flatMap(bundledFiles), ...fonts]),
);
