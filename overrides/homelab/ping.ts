import { KINDS } from "../../src/homelab/kinds.ts";
import { arg } from "../../src/mcp/schema.ts";
import { type Declare, reloadTool, toolMaker } from "./declare.ts";

const load = () => import("../../src/homelab/ping.ts");
const options = {
  count: arg.integer("Echoes to send", { minimum: 1, maximum: 20 }),
  timeout: arg.integer("Seconds to wait for a reply", { minimum: 1, maximum: 30 }),
};

export const declare: Declare = (lab) => {
  const tool = toolMaker(lab, "ping", load);
  const tools = [
    tool({
      name: "ping_list_groups",
      description: "List the groups of hosts that can be pinged.",
      run: (code, context) => code.listGroups(context),
    }),
    tool({
      name: "ping_list_hosts",
      description: "List the hosts that can be pinged.",
      run: (code, context) => code.listHosts(context),
    }),
    tool({
      name: "ping_host_by_name",
      description: "Ping one configured host, to see whether it is reachable and how fast.",
      input: { hostname: arg.string("From ping_list_hosts"), ...options },
      required: ["hostname"],
      run: (code, context, { hostname, count = 4, timeout = 5 }) =>
        code.pingHost(context, hostname, { count, timeout }),
    }),
    tool({
      name: "ping_group",
      description: "Ping every host in an Ansible group at once.",
      input: { group: arg.string(), ...options },
      required: ["group"],
      run: (code, context, { group, count = 2, timeout = 3 }) => code.pingGroup(context, group, { count, timeout }),
    }),
    tool({
      name: "ping_all",
      description: "Ping every configured host at once, the unreachable first.",
      input: options,
      run: (code, context, { count = 2, timeout = 3 }) => code.pingAll(context, { count, timeout }),
    }),
    reloadTool(lab, "ping", KINDS.ping),
  ];
  return { title: KINDS.ping.title, tools, load };
};
