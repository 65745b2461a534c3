// Checks that imports follow the layers of docs/architecture.md, and that no files import each other in a circle.
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import ts from "typescript";
import { findCycles, type Import, mayImport } from "./import-rules.ts";

function sourceFiles(folder: string): string[] {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return names.filter((name) => name.endsWith(".ts")).map((name) => posix.join(folder, name.replaceAll("\\", "/")));
}

/** A file's imports of our own files: static, dynamic and type-only. */
function importsOf(file: string): Import[] {
  const source = readFileSync(file, "utf8");
  const { importedFiles } = ts.preProcessFile(source);
  return importedFiles
    .filter(({ fileName }) => fileName.startsWith("."))
    .map(({ fileName, pos }) => ({
      from: file,
      to: posix.join(posix.dirname(file), fileName),
      isTypeOnly: source.startsWith("import type", source.lastIndexOf("import", pos)),
    }));
}

const files = ["src", "overrides", "generated"].flatMap(sourceFiles);
const imports = files.flatMap(importsOf);
const faults = [
  ...imports.filter((edge) => !mayImport(edge)).map(({ from, to }) => `${from} may not import ${to}`),
  ...findCycles(imports).map((cycle) => `Import cycle: ${cycle.join(" → ")}`),
];

console.log(faults.join("\n") || `Imports run one way in ${files.length} files.`);
process.exitCode = faults.length > 0 ? 1 : 0;
