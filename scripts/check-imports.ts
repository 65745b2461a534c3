import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import ts from "typescript";

/** Each part may import the parts on later lines, and others on its own. */
const LAYERS = [
  ["src/index.ts", "src/cli"],
  ["overrides"],
  [
    "src/import",
    "src/export",
    "src/reports",
    "src/labels",
    "src/attachments",
    "src/homelab",
    "src/spreadsheet",
    "src/media",
    "src/pdf",
    "src/auth",
    "src/plugins",
    "src/demo",
  ],
  ["src/changes"],
  ["src/inventory"],
  ["src/homebox"],
  ["generated"],
  ["src/base"],
];
/** It stands beside the rest: it knows nothing of inventories, and `changes` and below know nothing of it. */
const MCP = "src/mcp";
const LOWEST_TO_KNOW_MCP = 2;

function partOf(path: string): string {
  const [top = "", second] = path.split(/[\\/]/);
  return top === "src" ? `src/${second}` : top;
}

function mayImport(from: string, to: string, isTypeOnly: boolean): boolean {
  if (from === to || to === "package.json") return true;
  if (from === MCP) return to === "src/base";
  const [above = -1, below = -1] = [from, to].map((part) => LAYERS.findIndex((layer) => layer.includes(part)));
  // The generated rows describe their input in the catalogue's own types.
  if (to === MCP) return above <= LOWEST_TO_KNOW_MCP || (from === "generated" && isTypeOnly);
  return above >= 0 && above <= below;
}

const files = ["src", "overrides", "generated"].flatMap((folder) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" }).flatMap((name) =>
    name.endsWith(".ts") ? [join(folder, name)] : [],
  ),
);
const faults = files.flatMap((file) => {
  const source = readFileSync(file, "utf8");
  return ts.preProcessFile(source).importedFiles.flatMap(({ fileName, pos }) => {
    if (!fileName.startsWith(".")) return [];
    const target = relative(".", join(dirname(file), fileName));
    const isTypeOnly = source.startsWith("import type", source.lastIndexOf("import", pos));
    return mayImport(partOf(file), partOf(target), isTypeOnly) ? [] : [`${file} may not import ${target}`];
  });
});

console.log(faults.join("\n") || `Imports run one way in ${files.length} files.`);
process.exitCode = faults.length > 0 ? 1 : 0;
