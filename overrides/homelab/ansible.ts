import { arg } from "../../src/mcp/schema.ts";
import { type Declare, toolMaker } from "./declare.ts";

const load = () => import("../../src/homelab/ansible/ansible.ts");

export const declare: Declare = (lab) => {
  const tool = toolMaker(lab, "ansible", load);
  const tools = [
    tool({
      name: "ansible_list_all_hosts",
      description: "List the Ansible inventory's hosts, with address and groups.",
      run: (code, context) => code.listHosts(context),
    }),
    tool({
      name: "ansible_list_groups",
      description: "List the Ansible inventory's groups.",
      run: (code, context) => code.listGroups(context),
    }),
    tool({
      name: "ansible_get_host_details",
      description: "Get an Ansible host's groups and variables, inherited ones too. Secrets are hidden.",
      input: { hostname: arg.string() },
      required: ["hostname"],
      run: (code, context, args) => code.hostDetails(context, args.hostname),
    }),
    tool({
      name: "ansible_get_group_hosts",
      description: "List the hosts in an Ansible group and its child groups.",
      input: { group_name: arg.string() },
      required: ["group_name"],
      run: (code, context, args) => code.groupHosts(context, args.group_name),
    }),
    tool({
      name: "ansible_query_hosts",
      description: "Find Ansible hosts by name pattern, or by a variable and its value.",
      input: {
        pattern: arg.string("May hold * and ?", { maxLength: 255 }),
        variable: arg.string(),
        value: arg.string(),
      },
      run: (code, context, args) => code.queryHosts(context, args),
    }),
    tool({
      name: "ansible_reload_inventory",
      description: "Read the Ansible inventory again.",
      run: (code, context) => code.reload(context),
    }),
  ];
  return { title: "Ansible", tools, load };
};
