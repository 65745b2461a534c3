import { Failure } from "../../base/failure.ts";
import { quote } from "../../base/text.ts";

const MAX_HOSTS = 10_000;
const TOO_MANY = `An inventory may have at most ${MAX_HOSTS} hosts.`;

export type Variables = Record<string, unknown>;

export interface AnsibleHost {
  name: string;
  /** Every group it is in, at any depth, except `all`. */
  groups: string[];
  /** After precedence, with secrets still in them. */
  variables: Variables;
}

export interface AnsibleInventory {
  hosts: AnsibleHost[];
  groups: { name: string; children: string[]; hosts: string[] }[];
  /** What was passed over, and why. */
  notes: string[];
}

/** What `group_vars` and `host_vars` hold. */
export interface VariableFiles {
  groups: Map<string, Variables>;
  hosts: Map<string, Variables>;
}

/** A sound file that only Ansible itself can read. Beside other files, it is passed over with a note. */
export class UnsupportedFile extends Failure {}

interface Group {
  name: string;
  parents: Set<Group>;
  variables: Variables;
  priority: number;
}

const LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/** `web[01:03]`, `db-[a:c]` and `n[0:10:5]` stand for several hosts. */
function expand(pattern: string): string[] {
  const range = /^([^[]*)\[([^\]]*)\](.*)$/s.exec(pattern);
  if (!range) return [pattern];
  const [, head, bounds = "", tail = ""] = range;
  const [, from = "", to = "", by = "1"] = /^(\d*|[a-z]):(\d+|[a-z])(?::([1-9]\d*))?$/i.exec(bounds) ?? [];
  const lettered = /[a-z]/i.test(from);
  const width = /^0./.test(from) ? from.length : 0;
  const [first, last] = lettered ? [LETTERS.indexOf(from), LETTERS.indexOf(to)] : [Number(from), Number(to)];
  if (!to || !(first <= last) || (width && to.length !== width)) {
    throw new Failure("A host range must look like [01:12], [a:f] or [0:10:2].");
  }
  const tails = expand(tail);
  const steps = Math.floor((last - first) / Number(by)) + 1;
  if (!(steps * tails.length <= MAX_HOSTS)) throw new Failure(TOO_MANY);
  return Array.from({ length: steps }, (_, step) => first + step * Number(by)).flatMap((at) =>
    tails.map((rest) => `${head}${lettered ? LETTERS[at] : String(at).padStart(width, "0")}${rest}`),
  );
}

/** Collects what inventory files declare, and applies Ansible's rules of membership and precedence. */
export class Declarations {
  readonly notes: string[] = [];
  readonly #groups = new Map<string, Group>();
  readonly #hosts = new Map<string, { groups: Set<Group>; variables: Variables }>();
  readonly #all = this.group("all");
  readonly #ungrouped = this.group("ungrouped");

  get groupNames(): string[] {
    return [...this.#groups.keys()];
  }

  get hostNames(): string[] {
    return [...this.#hosts.keys()];
  }

  group(name: string): Group {
    const group = this.#groups.get(name) ?? { name, parents: new Set(), variables: {}, priority: 1 };
    this.#groups.set(name, group);
    return group;
  }

  addChild(parentName: string, childName: string): void {
    const parent = this.group(parentName);
    const child = this.group(childName);
    if (this.#withAncestors([parent]).has(child)) throw new Failure(`Group ${quote(childName)} contains itself.`);
    child.parents.add(parent);
  }

  setVariables(groupName: string, { ansible_group_priority: priority, ...variables }: Variables): void {
    const group = this.group(groupName);
    group.variables = { ...group.variables, ...variables };
    if (priority !== undefined) group.priority = Number(priority) || 0;
  }

  /** `pattern` may hold ranges, and end in an SSH port. */
  addHosts(groupName: string, pattern: string, variables: Variables): void {
    if (pattern.length > 300) throw new Failure("A host's name may have at most 300 characters.");
    const [, bracketed, plain, port] = /^(?:\[(.+)\]|((?:[^:[\]]|\[[^\]]*\])+)):(\d+)$/.exec(pattern) ?? [];
    for (const name of expand(bracketed ?? plain ?? pattern)) {
      const host = this.#hosts.get(name) ?? {
        groups: new Set(),
        variables: port ? { ansible_port: Number(port) } : {},
      };
      host.groups.add(this.group(groupName));
      host.variables = { ...host.variables, ...variables };
      if (this.#hosts.set(name, host).size > MAX_HOSTS) throw new Failure(TOO_MANY);
    }
  }

  resolve(files: VariableFiles = { groups: new Map(), hosts: new Map() }): AnsibleInventory {
    const members = new Map([...this.#groups.values()].map((group) => [group, [] as string[]]));
    const precedence = this.#precedence();
    const hosts = [...this.#hosts].map(([name, host]) => {
      const direct = [...host.groups].filter((group) => group !== this.#all && group !== this.#ungrouped);
      const groups = [...this.#withAncestors(direct.length > 0 ? direct : [this.#ungrouped])].sort(precedence);
      for (const group of groups) members.get(group)?.push(name);
      const layers = [
        ...groups.map((group) => group.variables),
        ...groups.map((group) => files.groups.get(group.name)),
        host.variables,
        files.hosts.get(name),
      ];
      const variables = Object.fromEntries(layers.flatMap((layer) => Object.entries(layer ?? {})));
      return { name, groups: groups.slice(1).map((group) => group.name), variables };
    });
    const children = new Map([...this.#groups.values()].map((group) => [group, [] as string[]]));
    for (const group of this.#groups.values()) {
      for (const parent of this.#parentsOf(group)) children.get(parent)?.push(group.name);
    }
    const groups = [...members].map(([group, hosts]) => ({
      name: group.name,
      children: children.get(group) ?? [],
      hosts,
    }));
    return { hosts, groups, notes: this.notes };
  }

  #parentsOf(group: Group): Group[] {
    return group.parents.size > 0 || group === this.#all ? [...group.parents] : [this.#all];
  }

  #withAncestors(groups: Group[]): Set<Group> {
    const found = new Set(groups);
    for (const group of found) for (const parent of this.#parentsOf(group)) found.add(parent);
    return found;
  }

  /** Later groups win: the deeper one, then the higher priority, then the later name. */
  #precedence(): (a: Group, b: Group) => number {
    const depths = new Map<Group, number>();
    const depth = (group: Group): number => {
      if (!depths.has(group)) depths.set(group, Math.max(-1, ...this.#parentsOf(group).map(depth)) + 1);
      return depths.get(group) as number;
    };
    return (a, b) => depth(a) - depth(b) || a.priority - b.priority || (a.name < b.name ? -1 : 1);
  }
}
