// Usage: tsx scripts/build.ts [output folder]
import { chmod, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { type BuildOptions, build, type Metafile } from "esbuild";
import { lazyBuiltins, leanSdk, oneStartChunk } from "./build-plugins.ts";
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

/** The licence of every package that has code in the bundle. */
async function notices(builds: Metafile[]): Promise<string> {
  const folders = builds
    .flatMap(({ outputs }) => Object.values(outputs))
    .flatMap(({ inputs }) => Object.entries(inputs))
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
    .flatMap(([path]) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);
  const sections = [...new Set(folders)].sort().map(async (relative) => {
    const folder = join(root, relative);
    const { name, version, license = "see below" } = await readManifest(folder);
    const files = (await readdir(folder)).filter((file) => /^(licen[cs]e|copying|notice|third-party)/i.test(file));
    const texts = await Promise.all(files.map((file) => readFile(join(folder, file), "utf8")));
    return [`${name} ${version} (${license})`, ...texts].join("\n\n").trim();
  });
  const heading = "The files in this folder include code from these packages.";
  return `${[heading, ...(await Promise.all(sections))].join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}

/** Only what an earlier build wrote: the folder is the caller's choice, and may hold other things. */
async function removeOldChunks(builds: Metafile[]): Promise<void> {
  const written = new Set(builds.flatMap(({ outputs }) => Object.keys(outputs).map((path) => basename(path))));
  const old = (await readdir(outdir)).filter((file) => /(-[A-Z0-9]{8}|\.worker)\.js$/.test(file) && !written.has(file));
  await Promise.all(old.map((file) => rm(join(outdir, file))));
}

const { dependencies, optionalDependencies } = await readManifest(root);
const shared = {
  absWorkingDir: root,
  outdir,
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  external: Object.keys({ ...dependencies, ...optionalDependencies }),
  // Bundled CommonJS packages require Node's own modules.
  banner: { js: 'const require=globalThis.process.getBuiltinModule("module").createRequire(import.meta.url);' },
  legalComments: "none",
  metafile: true,
  logLevel: "warning",
} satisfies BuildOptions;

const results = await Promise.all([
  build({
    ...shared,
    entryPoints: ["src/index.ts"],
    plugins: [
      leanSdk,
      lazyBuiltins,
      oneStartChunk(root, ["src/cli/main.ts", "src/cli/app.ts", "src/mcp/local-links.ts"]),
    ],
  }),
  // A thread shares no memory with the server, so it gains nothing from sharing chunks.
  build({ ...shared, entryPoints: await workerEntries() }),
]);
const builds = results.map(({ metafile }) => metafile);
await removeOldChunks(builds);
await writeDeclarations(join(outdir, "plugin-types"));
await chmod(join(outdir, "index.js"), 0o755);
await writeFile(join(outdir, "THIRD-PARTY-NOTICES.txt"), await notices(builds));
