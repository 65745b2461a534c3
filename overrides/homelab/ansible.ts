import { arg } from "../../src/mcp/schema.ts";
import { type Declare, toolMaker } from "./declare.ts";

const load = () => import("../../src/homelab/ansible/ansible.ts");

export const declare: Declare = (lab) => {
  const tool = toolMaker(lab, "ansible", load);
  const tools = [
    tool({
      name: "ansible_list_all_hosts",
      description: "List the Ansible inventory's hosts, with address and groups.",
      run: (code, visit) => code.listHosts(visit),
    }),
    tool({
      name: "ansible_list_groups",
      description: "List the Ansible inventory's groups.",
      run: (code, visit) => code.listGroups(visit),
    }),
    tool({
      name: "ansible_get_host_details",
      description: "Get an Ansible host's groups and variables, inherited ones too. Secrets are hidden.",
      input: { hostname: arg.string() },
      required: ["hostname"],
      run: (code, visit, args) => code.hostDetails(visit, args.hostname),
    }),
    tool({
      name: "ansible_get_group_hosts",
      description: "List the hosts in an Ansible group and its child groups.",
      input: { group_name: arg.string() },
      required: ["group_name"],
      run: (code, visit, args) => code.groupHosts(visit, args.group_name),
    }),
    tool({
      name: "ansible_query_hosts",
      description: "Find Ansible hosts by name pattern, or by a variable and its value.",
      input: {
        pattern: arg.string("May hold * and ?", { maxLength: 255 }),
        variable: arg.string(),
        value: arg.string(),
      },
      run: (code, visit, args) => code.queryHosts(visit, args),
    }),
    tool({
      name: "ansible_reload_inventory",
      description: "Read the Ansible inventory again.",
      run: (code, visit) => code.reload(visit),
    }),
  ];
  return { title: "Ansible", tools, load };
};
