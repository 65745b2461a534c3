import { KINDS } from "../../src/homelab/kinds.ts";
import { arg } from "../../src/mcp/schema.ts";
import { type Declare, hostArgument as host, reloadTool, toolMaker } from "./declare.ts";

const load = () => import("../../src/homelab/ups/ups.ts");

export const declare: Declare = (lab) => {
  const tool = toolMaker(lab, "ups", load);
  const tools = [
    tool({
      name: "ups_list_hosts",
      description: "List the NUT servers, and each one's UPS units.",
      run: (code, context) => code.listHosts(context),
    }),
    tool({
      name: "ups_get_status",
      description: "Get every UPS's power status: on mains or battery, charge, runtime and load.",
      run: (code, context) => code.status(context),
    }),
    tool({
      name: "ups_get_details",
      description: "Get all that NUT reports of a UPS.",
      input: { host, ups_name: arg.string("Default: all on that host", { maxLength: 255 }) },
      run: (code, context, args) => code.details(context, args.host, args.ups_name),
    }),
    tool({
      name: "ups_get_battery_info",
      description: "Get every UPS's battery charge, runtime, voltage and date.",
      run: (code, context) => code.batteryInfo(context),
    }),
    reloadTool(lab, "ups", KINDS.ups),
  ];
  return { title: KINDS.ups.title, tools, load };
};
