import { readdir, stat } from "node:fs/promises";
import { dirname, extname, join } from "node:path";
import { Failure } from "../../base/failure.ts";
import { readSettingFile } from "../files.ts";
import { readIni } from "./ini.ts";
import { type AnsibleInventory, Declarations, UnsupportedFile, type Variables } from "./model.ts";

const SETTING = "ANSIBLE_INVENTORY_PATH";
const YAML_ENDINGS = ["", ".yml", ".yaml", ".json"];
const NO_INVENTORY = /^\.|^(host_vars|group_vars|vars_plugins)$|(~|\.(py[co]|swp|bak|rpm|md|txt|rst|orig|cfg|retry))$/;

function isFolder(path: string): Promise<boolean> {
  return stat(path).then(
    (found) => found.isDirectory(),
    () => false,
  );
}

/** The file itself, or the wanted files below a folder, in the order of their names. */
async function filesAt(path: string, wanted: (name: string) => boolean): Promise<string[]> {
  if (!(await isFolder(path))) return [path];
  const names = (await readdir(path)).filter(wanted).sort();
  return (await Promise.all(names.map((name) => filesAt(join(path, name), wanted)))).flat();
}

/** Names the file in any failure. One that only Ansible can read gets a note, if there are `notes` to take it. */
async function withFile(
  path: string,
  notes: string[] | undefined,
  read: (text: string) => Promise<void>,
): Promise<void> {
  const text = await readSettingFile(path, SETTING);
  try {
    if (text.startsWith("$ANSIBLE_VAULT")) throw new UnsupportedFile("It is encrypted with Ansible Vault.");
    await read(text);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    if (!(error instanceof UnsupportedFile && notes)) throw new Failure(`${SETTING}: ${path}: ${error.message}`);
    notes.push(`${path} was not read. ${error.message}`);
  }
}

/** A file called `hosts` may be either. Only YAML opens with a marker, a brace or a name that ends in a colon. */
function isYaml(path: string, text: string): boolean {
  const ending = extname(path).toLowerCase();
  if (ending) return YAML_ENDINGS.includes(ending);
  const first = text.split(/[\r\n]/).find((line) => !/^\s*([#;]|$)/.test(line)) ?? "";
  return /^\s*(---|%YAML|\{|[^\s=[]+:(\s|$))/.test(first);
}

/** Hosts and groups, without the variables kept in other files. */
export async function readDeclarations(path: string): Promise<Declarations> {
  const declarations = new Declarations();
  for (const file of await filesAt(path, (name) => !NO_INVENTORY.test(name))) {
    await withFile(file, file === path ? undefined : declarations.notes, async (text) => {
      if (text.startsWith("#!")) throw new UnsupportedFile("It is a script, which is never run.");
      if (isYaml(file, text)) (await import("./yaml.ts")).readYaml(text, declarations);
      else readIni(text, declarations);
    });
  }
  return declarations;
}

async function readVariables(folder: string, names: string[], notes: string[]): Promise<Map<string, Variables>> {
  const found = new Map<string, Variables>();
  const present = new Set((await isFolder(folder)) ? await readdir(folder) : []);
  const wanted = (name: string): boolean => !/^\.|~$/.test(name) && YAML_ENDINGS.includes(extname(name));
  for (const name of names) {
    const entry = YAML_ENDINGS.map((ending) => name + ending).find((candidate) => present.has(candidate));
    for (const file of entry ? await filesAt(join(folder, entry), wanted) : []) {
      await withFile(file, notes, async (text) => {
        found.set(name, { ...found.get(name), ...(await import("./yaml.ts")).parseYaml(text) });
      });
    }
  }
  return found;
}

/** Parses the files here, because `ansible-inventory` would run any script among them. */
export async function readInventory(path: string): Promise<AnsibleInventory> {
  const declarations = await readDeclarations(path);
  const { groupNames, hostNames, notes } = declarations;
  const base = (await isFolder(path)) ? path : dirname(path);
  return declarations.resolve({
    groups: await readVariables(join(base, "group_vars"), groupNames, notes),
    hosts: await readVariables(join(base, "host_vars"), hostNames, notes),
  });
}
