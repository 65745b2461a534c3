import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Failure } from "../src/base/failure.ts";
import { binary, type Files, ROOT, read, write } from "./project.ts";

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

/** Tries new files in a copy of the project, so that a failure leaves the real one as it was. Gives the tool reference. */
export function tryOut(files: Files): string {
  const folder = copyProject();
  try {
    write(files, folder);
    const tsc = [binary("typescript/bin/tsc"), "--pretty", "false", "--tsBuildInfoFile", "tsc.tsbuildinfo"];
    node(
      tsc,
      folder,
      "The project does not compile against this description. Fix what follows, or pass --force to work on it with the new types",
    );
    return toolReference(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Runs in a process of its own, since it must load the catalogue as that folder has it. */
export function toolReference(folder: string): string {
  return node(["--import", "tsx", "codegen/reference.ts"], folder, "The catalogue does not load");
}

function node(args: string[], cwd: string, complaint: string): string {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, encoding: "utf8" });
  if (status !== 0) throw new Failure(`${complaint}:\n${stdout}${stderr}`);
  return stdout;
}
