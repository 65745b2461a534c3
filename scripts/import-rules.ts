/** One file's import of another. Both paths are from the root of the repository. */
export interface Import {
  from: string;
  to: string;
  isTypeOnly?: boolean;
}

const CAPABILITIES = ["import", "export", "reports", "labels", "attachments", "homelab"];

/** A part may import only the parts on later lines. */
const LAYERS = [
  ["src/index.ts"],
  ["src/cli"],
  ["overrides"],
  ["src/auth", "src/plugins", "src/views", "src/demo"],
  CAPABILITIES.map((name) => `src/${name}`),
  ["src/spreadsheet", "src/pdf", "src/openapi"],
  ["src/media"],
  ["src/mcp", "src/changes"],
  ["src/inventory"],
  ["src/homebox"],
  ["generated"],
  ["src/base"],
];

function partOf(path: string): string {
  // This table of lazy imports is generated, but is part of the tools that it loads.
  if (path === "generated/handlers.ts") return "overrides";
  const [top = "", folder] = path.split("/");
  return top === "src" ? `src/${folder}` : top;
}

function layerOf(part: string): number {
  return LAYERS.findIndex((layer) => layer.includes(part));
}

/** A capability has a folder of the same name in src/ and in overrides/. */
function capabilityOf(path: string): string | undefined {
  const [, folder] = path.split("/");
  return CAPABILITIES.find((name) => name === folder);
}

export function mayImport({ from, to, isTypeOnly = false }: Import): boolean {
  const importer = capabilityOf(from);
  const imported = capabilityOf(to);
  if (importer && imported && importer !== imported) return false;

  const fromPart = partOf(from);
  const toPart = partOf(to);
  if (fromPart === toPart || to === "package.json") return true;
  // The MCP layer knows nothing of inventories.
  if (fromPart === "src/mcp") return toPart === "src/base";
  // The generated rows describe their input in the catalogue's own types.
  if (fromPart === "generated" && toPart === "src/mcp") return isTypeOnly;
  return layerOf(fromPart) >= 0 && layerOf(fromPart) < layerOf(toPart);
}

/** Chains of imports that lead back to their first file, found by a depth-first search. */
export function findCycles(imports: Import[]): string[][] {
  const targets = new Map<string, Set<string>>();
  for (const { from, to } of imports) targets.set(from, (targets.get(from) ?? new Set<string>()).add(to));

  const cycles: string[][] = [];
  const visited = new Set<string>();
  function visit(file: string, path: string[]): void {
    if (path.includes(file)) cycles.push([...path.slice(path.indexOf(file)), file]);
    if (visited.has(file)) return;
    visited.add(file);
    for (const target of targets.get(file) ?? []) visit(target, [...path, file]);
  }
  for (const file of targets.keys()) visit(file, []);
  return cycles;
}
