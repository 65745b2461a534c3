/** Packages whose types go by their own name. Where two share a name, the earlier package keeps it. */
const PLAIN_PACKAGES = ["repo", "v1", "services", "currencies"];
/** What the generated files themselves mean by these names. */
const RESERVED = ["Blob", "File", "Record"];

export function words(text: string): string[] {
  return text
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .split(/[^A-Za-z\d]+/)
    .filter(Boolean);
}

export function pascalCase(text: string): string {
  return words(text)
    .map((word) => word.charAt(0).toUpperCase() + word.slice(1))
    .join("");
}

export function camelCase(text: string): string {
  return pascalCase(text).replace(/^./, (letter) => letter.toLowerCase());
}

export function snakeCase(text: string): string {
  return words(text).join("_").toLowerCase();
}

/** `get` and `entities/{id}/path` give `getEntitiesByIdPath`. */
export function operationId(verb: string, path: string): string {
  return verb + pascalCase(path.replaceAll("{", "/by/"));
}

/** Maps Go's names, such as `repo.EntityOut`, to TypeScript's. */
export function typeNames(goNames: string[]): Map<string, string> {
  const packageOf = (name: string): number => PLAIN_PACKAGES.indexOf(name.split(".")[0] ?? "");
  const names = new Map<string, string>();
  const taken = new Set(RESERVED);
  for (const goName of goNames.toSorted((a, b) => packageOf(a) - packageOf(b))) {
    const short = pascalCase(goName.replace(/^\w+\./, "").replace(/-\w+?_/g, "-Of-"));
    let name = packageOf(goName) >= 0 && !taken.has(short) ? short : pascalCase(goName);
    while (taken.has(name)) name += "_";
    taken.add(name);
    names.set(goName, name);
  }
  return names;
}
