import fc from "fast-check";

/** One inventory with its variable files, which `ansible-inventory` reads too. */
export const LAB = {
  "hosts.ini": `# A comment
loner ansible_host=127.0.0.9

[web]
web[01:03].lab role=front
127.0.0.7:2222 note="two words" debug=True ratio=0.5 lower=true  # a comment
[::1]:2200

[db]
db-[a:b] ports="[5432, 'x']" opts="{'k': None}" code="'007'" tag=a#b

[lab:children]
web
db

[lab:vars]
role=any
site = home, sweet home
retries=3 # a comment

[web:vars]
site='edge'

[all:vars]
ansible_user=admin
`,
  "group_vars/all.yml": "site: anywhere\nntp: yes\nn: y\n",
  "group_vars/db/1.yml": "engine: mysql\nbase: &base {a: 1, b: 2}\nmore:\n  <<: *base\n  b: 3\n",
  "group_vars/db/2.yaml": "engine: postgres\ntemplate: '{{ engine }}'\n",
  "host_vars/web02.lab": "role: spare\n",
};

export interface Generated {
  groups: { name: string; parents: string[]; hosts: Record<string, object>; vars: object }[];
}

const variables = fc.dictionary(
  fc.constantFrom("a", "b", "c"),
  fc.oneof(fc.integer({ min: -9, max: 9999 }), fc.boolean(), fc.stringMatching(/^v[a-z #=:é]{0,6}z$/)),
  { noNullPrototype: true },
);
const NAMES = ["g3", "g1", "g4", "g0", "g2"];

/** Groups nested to any depth, with clashing variables and priorities. A parent comes earlier, so there is no cycle. */
export const generatedInventory: fc.Arbitrary<Generated> = fc
  .tuple(
    ...NAMES.map((name, at) =>
      fc.record({
        name: fc.constant(name),
        parents: fc.subarray(NAMES.slice(0, at)),
        hosts: fc.dictionary(fc.constantFrom("h1", "h2", "h[1:3]", "n[08:10]", "x[a:e:2]", "p:2222"), variables, {
          maxKeys: 2,
        }),
        vars: fc
          .tuple(variables, fc.nat(2))
          .map(([vars, rank]) => (rank ? { ...vars, ansible_group_priority: rank * 2 - 2 } : vars)),
      }),
    ),
  )
  .map((groups) => ({ groups }));

const childrenOf = ({ groups }: Generated, name: string) =>
  groups.filter(({ parents }) => parents.includes(name)).map((child) => child.name);

export function asIni(inventory: Generated) {
  const pairs = (vars: object, quote: string) =>
    Object.entries(vars).map(([key, value]) => {
      const text = typeof value === "boolean" ? (value ? "True" : "False") : value;
      return `${key}=${typeof value === "string" ? quote + text + quote : text}`;
    });
  return inventory.groups
    .flatMap(({ name, hosts, vars }) => [
      `[${name}]`,
      ...Object.entries(hosts).map(([host, own]) => [host, ...pairs(own, '"')].join(" ")),
      `[${name}:vars]`,
      ...pairs(vars, "'"),
      `[${name}:children]`,
      ...childrenOf(inventory, name),
    ])
    .join("\n");
}

/** Block mappings, with JSON for the values. */
export function asYaml(inventory: Generated) {
  return inventory.groups
    .flatMap(({ name, hosts, vars }) => [
      `${name}:`,
      "  hosts:",
      ...Object.entries(hosts).map(([host, own]) => `    ${host}: ${JSON.stringify(own)}`),
      `  vars: ${JSON.stringify(vars)}`,
      "  children:",
      ...childrenOf(inventory, name).map((child) => `    ${child}:`),
    ])
    .join("\n");
}
