import { isAlias, parseDocument, type ScalarTag, visit } from "yaml";
import { Failure } from "../../base/failure.ts";
import { isRecord } from "../../base/json.ts";
import { HIDDEN } from "../../base/secrets.ts";
import { quote } from "../../base/text.ts";
import { type Declarations, UnsupportedFile, type Variables } from "./model.ts";

function plain(type: string, test: RegExp, resolve: (text: string) => unknown): ScalarTag {
  return { tag: `tag:yaml.org,2002:${type}`, default: true, test, resolve };
}

/** Ansible's YAML 1.1, but with octal, base-60 and dates left as written: `0644` and `52:54:00:12:34:56` stay text. */
const SCALARS: ScalarTag[] = [
  plain("null", /^(~|null|Null|NULL|)$/, () => null),
  plain("bool", /^(yes|Yes|YES|true|True|TRUE|on|On|ON)$/, () => true),
  plain("bool", /^(no|No|NO|false|False|FALSE|off|Off|OFF)$/, () => false),
  plain("int", /^[-+]?(0|[1-9]\d{0,14})$/, Number),
  plain("float", /^[-+]?\d+\.\d+$/, Number),
  { tag: "!vault", resolve: () => HIDDEN },
];

export function parseYaml(text: string): Variables {
  const document = parseDocument(text.replace(/\r\n?/g, "\n"), {
    schema: "failsafe",
    customTags: SCALARS,
    merge: true,
    uniqueKeys: false,
    logLevel: "error",
  });
  const [fault] = document.errors;
  // The library's own message quotes the line, which may hold a password.
  if (fault)
    throw new Failure(
      `Line ${fault.linePos?.[0].line}: Not valid YAML (${fault.code.toLowerCase().replaceAll("_", " ")}).`,
    );
  visit(document, (_, node, path) => {
    if (isAlias(node) && path.some((outer) => "anchor" in outer && outer.anchor === node.source)) {
      throw new Failure("A YAML alias contains itself.");
    }
  });
  let value: unknown;
  try {
    value = document.toJS({ maxAliasCount: 50_000 }) ?? {};
  } catch {
    throw new Failure("A YAML alias is undefined, is merged though no mapping, or expands too far.");
  }
  if (!isRecord(value)) throw new Failure("Expected a YAML mapping at the top.");
  return value;
}

export function readYaml(text: string, into: Declarations): void {
  const mapping = (value: unknown, where: string): Variables => {
    if (typeof value === "string") return { [value]: null };
    if (value === null || isRecord(value)) return value ?? {};
    throw new Failure(`${where} must be a mapping, with a colon after each name and no dashes.`);
  };
  const readGroup = (name: string, body: unknown): void => {
    into.group(name);
    for (const [key, value] of Object.entries(mapping(body, `Group ${quote(name)}`))) {
      if (!["vars", "children", "hosts"].includes(key)) {
        into.notes.push(`In group ${quote(name)}, a key other than hosts, children and vars is ignored.`);
        continue;
      }
      const entries = mapping(value, `"${key}" of group ${quote(name)}`);
      if (key === "vars") into.setVariables(name, entries);
      for (const [entry, inner] of key === "vars" ? [] : Object.entries(entries)) {
        if (key === "children") {
          into.addChild(name, entry);
          readGroup(entry, inner);
        } else if (inner && !isRecord(inner))
          throw new Failure(`The variables of host ${quote(entry)} must be a mapping.`);
        else into.addHosts(name, entry, isRecord(inner) ? inner : {});
      }
    }
  };
  const top = parseYaml(text);
  if (typeof top.plugin === "string")
    throw new UnsupportedFile("It configures an inventory plugin, which is never run.");
  for (const [name, body] of Object.entries(top)) readGroup(name, body);
}
