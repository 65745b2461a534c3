import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Failure } from "../src/base/failure.ts";
import { binary, type Files, format, ROOT, read, write } from "./project.ts";
import { handlerTable } from "./tool-files.ts";

const HANDLERS = "generated/handlers.ts";
const MANIFEST = "generated/manifest.ts";
const REFERENCE = "docs/tools.md";

/** A copy of the project's sources in a temporary folder, which shares its installed packages. */
export function copyProject(): string {
  const folder = mkdtempSync(join(tmpdir(), "homebox-mcp-regen-"));
  const compiled: string[] = JSON.parse(read("tsconfig.json")).include;
  for (const path of [...compiled, "tests", "spec", "docs", "package.json", "tsconfig.json", "biome.json"]) {
    if (existsSync(join(ROOT, path))) cpSync(join(ROOT, path), join(folder, path), { recursive: true });
  }
  symlinkSync(join(ROOT, "node_modules"), join(folder, "node_modules"), "junction");
  return folder;
}

/**
 * Gives the files that follow from the tools' declarations, as they will be once `files` are written. The work is done
 * in a copy of the project, so that a failure leaves the real one as it was.
 */
export function tryOut(files: Files, { compile }: { compile: boolean }): Files {
  const folder = copyProject();
  try {
    const handlers = format(handlerTable(), HANDLERS);
    write({ ...files, [HANDLERS]: handlers }, folder);
    if (compile) typeCheck(folder);
    // Each script runs in a process of its own, since it must load the tools as that folder has them.
    const manifest = format(node(["--import", "tsx", "codegen/manifest.ts"], folder, "A tool does not load"), MANIFEST);
    write({ [MANIFEST]: manifest }, folder);
    const reference = node(["--import", "tsx", "codegen/reference.ts"], folder, "The catalogue does not load");
    return { [HANDLERS]: handlers, [MANIFEST]: manifest, [REFERENCE]: reference };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function typeCheck(folder: string): void {
  node(
    [binary("typescript/bin/tsc"), "--pretty", "false", "--tsBuildInfoFile", "tsc.tsbuildinfo"],
    folder,
    "The project does not compile against this description. Fix what follows, or pass --force to work on it with the new types",
  );
}

function node(args: string[], cwd: string, complaint: string): string {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, encoding: "utf8" });
  if (status !== 0) throw new Failure(`${complaint}:\n${stdout}${stderr}`);
  return stdout;
}
