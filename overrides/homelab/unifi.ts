import { KINDS } from "../../src/homelab/kinds.ts";
import { arg } from "../../src/mcp/schema.ts";
import { type Declare, toolMaker } from "./declare.ts";

const load = () => import("../../src/homelab/unifi.ts");
const identifier = arg.string("Its name, MAC or IP address");

export const declare: Declare = (lab) => {
  const tool = toolMaker(lab, "unifi", load);
  const tools = [
    tool({
      name: "unifi_list_devices",
      description: "List UniFi gateways, switches and access points, with state and firmware.",
      run: (code, context) => code.listDevices(context),
    }),
    tool({
      name: "unifi_list_clients",
      description: "List the Wi-Fi, wired and VPN clients connected to the UniFi network.",
      input: { q: arg.string("Only rows that hold this text") },
      run: (code, context, args) => code.listClients(context, args.q),
    }),
    tool({
      name: "unifi_get_network_stats",
      description: "Count the UniFi network's devices by state, and its clients by type and access point.",
      run: (code, context) => code.networkStats(context),
    }),
    tool({
      name: "unifi_get_device_details",
      description: "Get a UniFi device's uptime, load, uplink, ports and radios.",
      input: { device_name: identifier },
      required: ["device_name"],
      run: (code, context, args) => code.deviceDetails(context, args.device_name),
    }),
    tool({
      name: "unifi_get_client_details",
      description: "Get a UniFi client's addresses, and where and since when it is connected.",
      input: { client_identifier: identifier },
      required: ["client_identifier"],
      run: (code, context, args) => code.clientDetails(context, args.client_identifier),
    }),
  ];
  return { title: KINDS.unifi.title, tools, load };
};
