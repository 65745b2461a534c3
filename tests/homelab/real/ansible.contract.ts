import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { asIni, asYaml, generatedInventory, LAB } from "../inventories.ts";
import { folderWith, labClient } from "../support.ts";
import { installed, run } from "./programs.ts";

const oracle = installed("ansible-inventory");

async function compare(files: Record<string, string>, entry: string) {
  const path = join(await folderWith(files), entry);
  const { _meta, ...groups } = JSON.parse(await run(oracle, ["--list", "-i", path]));
  const membersOf = (name: string): string[] => [
    ...(groups[name]?.hosts ?? []),
    ...(groups[name]?.children ?? []).flatMap(membersOf),
  ];
  const { json } = await labClient({ ANSIBLE_INVENTORY_PATH: path });
  for (const group_name of Object.keys(groups)) {
    const { hosts } = await json("ansible_get_group_hosts", { group_name });
    expect(new Set(hosts.map(({ hostname }) => hostname)), group_name).toEqual(new Set(membersOf(group_name)));
  }
  expect(membersOf("all").length).toBeGreaterThan(0);
  for (const hostname of new Set(membersOf("all"))) {
    expect((await json("ansible_get_host_details", { hostname })).vars, hostname).toEqual(
      _meta.hostvars[hostname] ?? {},
    );
  }
}

describe.runIf(oracle)("Ansible (needs ansible-inventory)", () => {
  test("a lab with variable files", () => compare(LAB, "hosts.ini"));

  test.each(fc.sample(generatedInventory, { seed: 8, numRuns: 15 }))("generated inventory %#", async (inventory) => {
    const variables = {
      "group_vars/g1.yml": "a: file\n",
      "group_vars/all": "b: file\n",
      "host_vars/h2.json": '{"c": 1}',
    };
    await compare({ hosts: asIni(inventory), ...variables }, "hosts");
    await compare({ hosts: asYaml(inventory), more: "[g4]\nh2 a=later\n" }, "");
  });
});
