// The types that an editor needs in a tools folder, where nothing is installed.
import { cp, readFile, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, extname, join, relative } from "node:path";

const TSCONFIG = {
  compilerOptions: {
    target: "ES2023",
    module: "Preserve",
    strict: true,
    allowJs: true,
    allowImportingTsExtensions: true,
    noEmit: true,
    skipLibCheck: true,
    paths: { "homebox-mcp": ["./index.d.ts"], zod: ["./zod/index.d.ts"], "zod/v4": ["./zod/index.d.ts"] },
  },
};

/** Fills `folder` with declarations, and a tsconfig.json for a tools folder's own to extend. */
export async function writeDeclarations(folder: string): Promise<void> {
  await rm(folder, { recursive: true, force: true });
  const zod = dirname(createRequire(import.meta.url).resolve("zod/package.json"));
  await cp(zod, join(folder, "zod"), { recursive: true, filter: (path) => isNeeded(relative(zod, path)) });
  await cp(new URL("../generated/types.ts", import.meta.url), join(folder, "homebox.d.ts"));
  const api = await readFile(new URL("../src/plugins/api.d.ts", import.meta.url), "utf8");
  await writeFile(join(folder, "index.d.ts"), api.replace("../../generated/types.ts", "./homebox.js"));
  await writeFile(join(folder, "tsconfig.json"), `${JSON.stringify(TSCONFIG, null, 2)}\n`);
}

/** Zod's licence, folders and declarations, without its other editions. */
function isNeeded(path: string): boolean {
  return !/^(src|v3|locales)|mini/.test(path) && (path.endsWith(".d.ts") || extname(path) === "");
}
