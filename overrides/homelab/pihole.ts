import { KINDS } from "../../src/homelab/kinds.ts";
import { arg } from "../../src/mcp/schema.ts";
import { type Declare, reloadTool, toolMaker } from "./declare.ts";

const load = () => import("../../src/homelab/pihole.ts");
const display_name = arg.string("One Pi-hole's name. Default: all");

export const declare: Declare = (lab) => {
  const tool = toolMaker(lab, "pihole", load);
  const tools = [
    tool({
      name: "pihole_get_summary",
      description: "Get each Pi-hole's counts of DNS queries, blocked ads and clients.",
      run: (code, context) => code.summary(context),
    }),
    tool({
      name: "pihole_list_hosts",
      description: "List the Pi-hole hosts, and whether each is blocking.",
      run: (code, context) => code.listHosts(context),
    }),
    tool({
      name: "pihole_get_top_items",
      description: "Get Pi-hole's top permitted domains, top blocked domains and busiest clients.",
      input: { display_name, limit: arg.integer("Default 10", { minimum: 1, maximum: 100 }) },
      run: (code, context, args) => code.topItems(context, args.display_name, args.limit ?? 10),
    }),
    tool({
      name: "pihole_get_query_types",
      description: "Count Pi-hole's DNS queries by record type.",
      input: { display_name },
      run: (code, context, args) => code.queryTypes(context, args.display_name),
    }),
    tool({
      name: "pihole_get_forward_destinations",
      description: "List the upstream DNS servers that Pi-hole forwards to, with counts and response times.",
      input: { display_name },
      run: (code, context, args) => code.forwardDestinations(context, args.display_name),
    }),
    reloadTool(lab, "pihole", KINDS.pihole),
  ];
  return { title: KINDS.pihole.title, tools, load };
};
