import { readdir, readFile, stat } from "node:fs/promises";
import { basename, dirname, extname, join } from "node:path";
import { codeOf } from "../../base/failure.ts";
import { scrub } from "../../base/secrets.ts";
import { digest } from "../../base/store.ts";
import { clip } from "../../base/text.ts";

const MAX_ENTRIES = 100_000;
const MAX_SCRIPT_BYTES = 256 * 1024;
const SKIPPED_FOLDER = /^(node_modules|vendor|venv|site-packages|__pycache__|dist|build|target|tests?|__tests__)$/;
const SCRIPT_FOLDER = /^(bin|scripts|tools)$/;
const SKIPPED_FILE = /\.(test|spec|config|min|d)\.\w+$|^(test_|__init__|setup\.py|conftest)/;

/** What runs each kind of script. One with no extension names its own. */
const PROGRAMS: Record<string, string> = {
  ".sh": "bash",
  ".bash": "bash",
  ".zsh": "zsh",
  ".ps1": "pwsh",
  ".py": "python3",
  ".rb": "ruby",
  ".pl": "perl",
  ".js": "node",
  ".mjs": "node",
  ".cjs": "node",
  ".ts": "tsx",
};

export const IS_PLUGIN = "it has the shape of a plug-in";
const HEURISTICS: [reason: string, pattern: RegExp][] = [
  [IS_PLUGIN, /^(?=.*export default (\{|defineTool))(?=.*\bhandler\b)(?=.*\bdescription\b)/s],
  ["it starts with #!", /^#!/],
  ["it takes arguments", /\b(process\.argv|sys\.argv|argparse|getopts|parseArgs|ARGV)\b/],
  ["it has a main part", /__name__ ?== ?["']__main__|require\.main ===|import\.meta\.main/],
];

export interface Script {
  path: string;
  /** The same for the same content. */
  digest: string;
  /** What runs it, unless it does so itself. */
  program?: string;
  /** From its opening comment. */
  summary: string;
  reasons: string[];
}

export interface ScanResult {
  scripts: Script[];
  /** What could not be looked at. */
  problems: string[];
}

/** Reads, and only reads, the scripts below the roots. Links are not followed, so nothing outside them is opened. */
export async function findScripts(roots: string[], skipped: string[], signal: AbortSignal): Promise<ScanResult> {
  const result: ScanResult = { scripts: [], problems: [] };
  const folders = new Set(roots.filter((root) => !skipped.includes(root)));
  const unreadable = (path: string) => (error: unknown) => {
    result.problems.push(`${path} cannot be read (${codeOf(error)}).`);
    return undefined;
  };
  let seen = 0;
  for (const folder of folders) {
    for (const entry of (await readdir(folder, { withFileTypes: true }).catch(unreadable(folder))) ?? []) {
      signal.throwIfAborted();
      if (++seen > MAX_ENTRIES) {
        result.problems.push(`Stopped after ${MAX_ENTRIES} files and folders. Name narrower SCOUT_ROOTS.`);
        return result;
      }
      const path = join(folder, entry.name);
      if (entry.name.startsWith(".") || skipped.includes(path)) continue;
      if (entry.isDirectory() && !SKIPPED_FOLDER.test(entry.name)) folders.add(path);
      const script = entry.isFile() && (await examine(path, roots.includes(folder)).catch(unreadable(path)));
      if (script) result.scripts.push(script);
    }
  }
  return result;
}

async function examine(path: string, isInRoot: boolean): Promise<Script | undefined> {
  const extension = extname(path).toLowerCase();
  const program = PROGRAMS[extension];
  if ((extension && !program) || SKIPPED_FILE.test(basename(path))) return undefined;
  const { size, mode } = await stat(path);
  if (size === 0 || size > MAX_SCRIPT_BYTES) return undefined;
  const text = new TextDecoder().decode(await readFile(path));
  const runsItself = text.startsWith("#!");
  if (!program && !runsItself) return undefined;
  const reasons = HEURISTICS.filter(([, pattern]) => pattern.test(text)).map(([reason]) => reason);
  if (program?.endsWith("sh")) reasons.push("it is a shell script");
  else if (isInRoot || (SCRIPT_FOLDER.test(basename(dirname(path))) && !/^export /m.test(text))) {
    reasons.push("it is kept with scripts");
  }
  if (reasons.length === 0) return undefined;
  // Every module of a program may mention it, so this only moves a script up the list.
  if (/homebox/i.test(text)) reasons.push("it mentions Homebox");
  const isExecutable = runsItself && (mode & 0o111) !== 0;
  return { path, digest: digest(text), program: isExecutable ? undefined : program, summary: summaryOf(text), reasons };
}

function summaryOf(text: string): string {
  const opening = text.slice(0, 4000).split(/[\r\n]+/, 20);
  const comments = opening.map((line, at) => {
    const followsOpener = /^\s*("""|''')\s*$/.test(opening[at - 1] ?? "");
    return followsOpener ? line : /^\s*(?:#(?!!)|\/\/|\/?\*|"""|''')[\s#*/=-]*(.*)/.exec(line)?.[1];
  });
  const boilerplate = /^\s*(copyright|spdx|licen[cs]e|shellcheck|eslint|@ts-|coding[:=])/i;
  const first = comments.find((line) => line && /\p{L}/u.test(line) && !boilerplate.test(line)) ?? "";
  return clip(scrub(first.replace(/"""|'''|\*\//g, "").replace(/\p{Cc}/gu, " ")).trim(), 200);
}
