import { readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Failure } from "../../src/base/failure.ts";
import { readIni } from "../../src/homelab/ansible/ini.ts";
import { Declarations } from "../../src/homelab/ansible/model.ts";
import { readYaml } from "../../src/homelab/ansible/yaml.ts";
import { asIni, asYaml, generatedInventory, LAB } from "./inventories.ts";
import { folderWith, labClient } from "./support.ts";

async function clientFor(files: Parameters<typeof folderWith>[0] = {}, entry = Object.keys(files)[0] ?? "") {
  const folder = await folderWith(files);
  return { folder, ...(await labClient({ ANSIBLE_INVENTORY_PATH: join(folder, entry) })) };
}

function parsed(read: typeof readIni, text: string) {
  const declarations = new Declarations();
  read(text, declarations);
  return declarations.resolve();
}

test("ranges, nested groups and the precedence of variables", async () => {
  const { json, failure } = await clientFor(LAB);
  const vars = async (hostname: string) => (await json("ansible_get_host_details", { hostname })).vars;
  const names = async (tool: string, args = {}) =>
    (await json(tool, args)).hosts.map(({ hostname }: { hostname: string }) => hostname);
  expect(await names("ansible_list_all_hosts")).toEqual([
    "loner",
    "web01.lab",
    "web02.lab",
    "web03.lab",
    "127.0.0.7",
    "::1",
    "db-a",
    "db-b",
  ]);
  expect(await vars("web02")).toEqual({
    ansible_user: "admin",
    role: "spare",
    site: "anywhere",
    retries: 3,
    ntp: true,
    n: "y",
  });
  expect(await vars("127.0.0.7")).toMatchObject({
    ansible_port: 2222,
    note: "two words",
    debug: true,
    ratio: 0.5,
    lower: "true",
  });
  expect(await vars("db-a")).toMatchObject({
    ports: [5432, "x"],
    opts: { k: null },
    code: "007",
    tag: "a",
    engine: "postgres",
    more: { a: 1, b: 3 },
  });
  expect(await names("ansible_get_group_hosts", { group_name: "lab" })).toHaveLength(7);
  expect((await json("ansible_list_groups")).groups).toContainEqual({ group: "ungrouped", hosts: 1, children: [] });
  expect(await names("ansible_query_hosts", { pattern: "W*0?.l*", variable: "role", value: "front" })).toEqual([
    "web01.lab",
    "web03.lab",
  ]);
  expect(await names("ansible_query_hosts", { pattern: "db" })).toEqual(["db-a", "db-b"]);
  expect(await failure("ansible_query_hosts", { variable: "Role" })).toContain('Did you mean "role"');
});

test("secrets are hidden, and cannot be guessed by a query", async () => {
  const { json, text } = await clientFor({
    hosts:
      "---\nall:\n  hosts:\n    nas:\n      ansible_become_pass: hunter2\n      db: {url: 'pg://me:hunter2@localhost'}\n      odd: !vault |\n        $ANSIBLE_VAULT;1.1;AES256\n        hunter2\n      mac: 52:54:00:12:34:56\n      serial: 12E45\n",
    "group_vars/all/vault.yml": "$ANSIBLE_VAULT;1.1;AES256\n3132",
  });
  const details = await text("ansible_get_host_details", { hostname: "nas" });
  expect(details).not.toContain("hunter2");
  expect(JSON.parse(details)).toMatchObject({
    vars: { mac: "52:54:00:12:34:56", serial: "12E45" },
    notes: [expect.stringContaining("encrypted")],
  });
  expect((await json("ansible_query_hosts", { variable: "ansible_become_pass", value: "hunter2" })).total).toBe(0);
});

test("a folder is read whole, and nothing in it is run", async () => {
  const files = {
    "a.ini": "\ufeff[x]\r\none\r\n",
    "b.yml": "x:\r  hosts:\r    two:\r",
    "c.sh": '#!/bin/sh\ntouch "$0.ran"',
    "d.yml": "plugin: nmap",
    "README.md": "[",
  };
  const { json, folder } = await clientFor(files, "");
  expect(await json("ansible_list_all_hosts")).toMatchObject({
    total: 2,
    notes: [expect.stringContaining("script"), expect.stringContaining("plugin")],
  });
  await writeFile(join(folder, "a.ini"), "one\nthree");
  expect((await json("ansible_reload_inventory")).hosts).toBe(3);
  expect(await readdir(folder)).not.toContain("c.sh.ran");
});

test.each([
  ["hosts", "[a]\nnas hunter2", "Line 2: Expected name=value"],
  ["hosts", "nas pw='hunter2", "Line 1: A quote is not closed"],
  ["hosts", "[a:children]\nb\n[b:children]\na", "contains itself"],
  ["hosts", "[a:children]\nb", "Line 2: That group has no section"],
  ["hosts", "n[1:999][1:999][1:999]", "at most 10000 hosts"],
  ["hosts", "n[a:9]", "host range"],
  ["hosts", "#!/bin/sh", "never run"],
  ["hosts", Buffer.from("\ufeffnas", "utf16le"), "Save it as UTF-8"],
  ["hosts.yml", "all:\n  vars:\n    pw: hunter2: x", "Line 3: Not valid YAML"],
  ["hosts.yml", "all:\n  hosts:\n    - nas", "no dashes"],
  ["hosts.yml", "all:\n  vars: &a\n    me: *a", "contains itself"],
])("a faulty %s is explained without quoting it (%#)", async (name, content, expected) => {
  const message = await (await clientFor({ [name]: content })).failure("ansible_list_all_hosts");
  expect(message).toContain(expected);
  expect(message).not.toContain("hunter2");
});

test("property: an inventory reads the same from INI and from YAML", () => {
  fc.assert(
    fc.property(generatedInventory, (inventory) => {
      expect(parsed(readIni, asIni(inventory))).toEqual(parsed(readYaml, asYaml(inventory)));
    }),
    { seed: 8 },
  );
});

test("fuzz: a damaged inventory gives hosts that are in their groups, or a plain failure", () => {
  const junk = fc.constantFrom(
    "",
    "[",
    "]",
    ":",
    "'",
    '"',
    "\\",
    "\n",
    " ",
    "*a",
    "&a ",
    "<<: ",
    "- ",
    "{",
    "__proto__",
    "all",
    "[0:",
    "!x ",
  );
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(4), junk), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(generatedInventory, fc.boolean(), edits, (inventory, ini, edits) => {
      const text = edits.reduce(
        (whole, [at, cut, put]) => whole.slice(0, at % whole.length) + put + whole.slice((at % whole.length) + cut),
        (ini ? asIni : asYaml)(inventory),
      );
      try {
        const { hosts, groups } = parsed(ini ? readIni : readYaml, text);
        expect(groups.find(({ name }) => name === "all")?.hosts).toEqual(hosts.map(({ name }) => name));
      } catch (error) {
        expect(error).toBeInstanceOf(Failure);
      }
    }),
    { seed: 8, numRuns: 600 },
  );
});
