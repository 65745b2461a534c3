import { Failure } from "../../base/failure.ts";
import { textOf } from "../../base/json.ts";
import { dropSecrets } from "../../base/secrets.ts";
import { didYouMean, nameKey, quote } from "../../base/text.ts";
import { shortName } from "../hosts.ts";
import type { Check, LabContext } from "../integration.ts";
import { pick } from "../pick.ts";
import type { AnsibleHost, AnsibleInventory } from "./model.ts";

async function inventoryOf({ lab }: LabContext): Promise<AnsibleInventory> {
  const inventory = await lab.inventory();
  if (!inventory) throw new Failure("Set ANSIBLE_INVENTORY_PATH.");
  return inventory;
}

function notesOf({ notes }: AnsibleInventory): { notes?: string[] } {
  return notes.length > 0 ? { notes: notes.slice(0, 20) } : {};
}

function row({ name, groups, variables }: AnsibleHost): object {
  return { hostname: name, address: dropSecrets(textOf(variables.ansible_host)), groups };
}

export async function listHosts(context: LabContext): Promise<object> {
  const inventory = await inventoryOf(context);
  return { total: inventory.hosts.length, ...notesOf(inventory), hosts: inventory.hosts.map(row) };
}

export async function reload(context: LabContext): Promise<object> {
  context.lab.forgetInventory();
  const inventory = await inventoryOf(context);
  return { hosts: inventory.hosts.length, groups: inventory.groups.length, ...notesOf(inventory) };
}

export async function listGroups(context: LabContext): Promise<object> {
  const { groups } = await inventoryOf(context);
  return { groups: groups.map(({ name, hosts, children }) => ({ group: name, hosts: hosts.length, children })) };
}

export async function hostDetails(context: LabContext, wanted: string): Promise<object> {
  const inventory = await inventoryOf(context);
  const { name, groups, variables } = pick(
    inventory.hosts,
    wanted,
    "host",
    (host) => shortName(host.name),
    (host) => textOf(host.variables.ansible_host),
  );
  return { hostname: name, groups, ...notesOf(inventory), vars: dropSecrets(variables) };
}

export async function groupHosts(context: LabContext, wanted: string): Promise<object> {
  const { groups, hosts } = await inventoryOf(context);
  const group = pick(groups, wanted, "group");
  const members = new Set(group.hosts);
  return { group: group.name, children: group.children, hosts: hosts.filter(({ name }) => members.has(name)).map(row) };
}

/** `*` and `?` as in a shell. A pattern without them matches any part of the name. */
function globMatcher(pattern: string): (name: string) => boolean {
  const whole = /[*?]/.test(pattern) ? pattern : `*${pattern}*`;
  const parts = whole.split("*").map((part) => part.replace(/[^\w?]/g, "\\$&").replaceAll("?", "."));
  // Each middle part takes its first occurrence and is never tried again, so many stars cost no more than one.
  const middle = parts.slice(1, -1).map((part, at) => `(?=(.*?${part}))(?:\\${at + 1})`);
  const expression = new RegExp(`^${parts[0]}${middle.join("")}${parts.length > 1 ? `.*${parts.at(-1)}` : ""}$`, "i");
  return (name) => expression.test(name);
}

export async function queryHosts(
  context: LabContext,
  query: { pattern?: string; variable?: string; value?: string },
): Promise<object> {
  const { pattern = "*", variable, value } = query;
  if (value !== undefined && !variable) throw new Failure("A value needs the variable that should hold it.");
  const matches = globMatcher(pattern);
  const all = (await inventoryOf(context)).hosts;
  if (variable && !all.some((host) => Object.hasOwn(host.variables, variable))) {
    const names = all.flatMap((host) => Object.keys(host.variables));
    throw new Failure(`No host has a variable ${quote(variable)}.${didYouMean(variable, names)}`);
  }
  const hosts = all.flatMap((host) => {
    if (!matches(host.name)) return [];
    if (!variable) return [row(host)];
    if (!Object.hasOwn(host.variables, variable)) return [];
    // Compared after hiding, or guesses at a password could be checked.
    const held = dropSecrets({ [variable]: host.variables[variable] })[variable];
    const fits = value === undefined || [held].flat().some((entry) => nameKey(String(entry)) === nameKey(value));
    return fits ? [{ ...row(host), value: held }] : [];
  });
  return { total: hosts.length, hosts };
}

/** Says nothing while the inventory can be read: ping checks its hosts. */
export async function checks(context: LabContext): Promise<Check[]> {
  await inventoryOf(context);
  return [];
}
