import { Failure } from "../../base/failure.ts";
import { parseJson } from "../../base/json.ts";
import type { Declarations } from "./model.ts";

const SECTION = /^\[([^:\]\s]+)(?::(\w+))?\]\s*(?:#.*)?$/;
const SHELL_PART = /([ \t]+)|(#.*)|'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)|([^ \t#'"\\]+)|./gs;
const PYTHON_PART = /'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|#.*|,\s*(?=[\]})])|\w+|['"].*|[()]/gs;
const PYTHON_WORDS = new Map(
  Object.entries({ True: "true", False: "false", None: "null", true: "?", false: "?", null: "?", "(": "[", ")": "]" }),
);

/** A host line is split as a POSIX shell would, where `#` starts a comment even inside a word. */
function shellWords(line: string): string[] {
  const words: string[] = [];
  let open = false;
  for (const [, space, comment, single, double, escaped, bare] of line.matchAll(SHELL_PART)) {
    const part = single ?? double?.replace(/\\(["\\])/g, "$1") ?? escaped ?? bare;
    if (part === undefined && !space && !comment) throw new Failure("A quote is not closed.");
    if (part !== undefined) words.push((open ? words.pop() : "") + part);
    open = part !== undefined;
  }
  return words;
}

/** Ansible reads a value as a Python literal if it is one, else as text. */
function literal(text: string): unknown {
  const json = text.replace(PYTHON_PART, (part, single?: string, double?: string) => {
    const quoted = single ?? double;
    if (quoted !== undefined) {
      const unescaped = quoted.replace(
        /\\([\\'"nt])/g,
        (_, letter) => ({ n: "\n", t: "\t" })[letter as string] ?? letter,
      );
      return JSON.stringify(unescaped);
    }
    // Digits around an E, or too many to hold, are a serial number.
    if (/^\d+e\d+$|^\d{16,}$/i.test(part)) return "?";
    return /^[#,]/.test(part) ? "" : (PYTHON_WORDS.get(part) ?? part);
  });
  const value = parseJson(json);
  return value === undefined ? text : value;
}

function assignment(text: string): [string, unknown] {
  const at = text.indexOf("=");
  if (at < 0) throw new Failure("Expected name=value.");
  return [text.slice(0, at).trim(), literal(text.slice(at + 1).trim())];
}

/** Ansible's INI is not ordinary INI, so no library reads it. */
export function readIni(text: string, into: Declarations): void {
  let group = "ungrouped";
  let kind = "hosts";
  const defined = new Set(into.groupNames);
  const mentioned = new Map<string, number>();

  const readLine = (line: string, number: number): void => {
    const section = SECTION.exec(line);
    if (section) {
      group = section[1] as string;
      kind = section[2] ?? "hosts";
      if (!["hosts", "children", "vars"].includes(kind))
        throw new Failure("A section is [name], [name:children] or [name:vars].");
      into.group(group);
      if (kind === "vars") mentioned.set(group, number);
      else defined.add(group);
    } else if (line.startsWith("[") && line.endsWith("]")) {
      throw new Failure("A section's name cannot hold spaces.");
    } else if (kind === "vars") {
      into.setVariables(group, Object.fromEntries([assignment(line)]));
    } else if (kind === "children") {
      const child = /^([^:\]\s]+)\s*(?:#.*)?$/.exec(line)?.[1];
      if (!child) throw new Failure("Expected a group's name.");
      into.addChild(group, child);
      mentioned.set(child, number);
    } else {
      const [pattern, ...assignments] = shellWords(line);
      if (!pattern || pattern.endsWith(":") || pattern === "---") throw new Failure("Expected a host's name.");
      into.addHosts(group, pattern, Object.fromEntries(assignments.map(assignment)));
    }
  };

  for (const [at, raw] of text.split(/\r\n|[\r\n]/).entries()) {
    const line = raw.trim();
    try {
      if (!/^([#;]|$)/.test(line)) readLine(line, at + 1);
    } catch (error) {
      throw error instanceof Failure ? new Failure(`Line ${at + 1}: ${error.message}`) : error;
    }
  }
  for (const [name, number] of mentioned) {
    if (!defined.has(name)) throw new Failure(`Line ${number}: That group has no section of its own.`);
  }
}
