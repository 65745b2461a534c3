import { arg } from "../../src/mcp/schema.ts";
import type { HomeboxResource } from "../context.ts";
import { type Declare, toolMaker } from "./declare.ts";

const load = () => import("../../src/homelab/services.ts");

export const declare: Declare = (lab) => {
  const tool = toolMaker(lab, "services", load);
  const resource: HomeboxResource = {
    uri: "homelab://services",
    name: "Home-lab services",
    description: "The services whose health can be checked.",
    mimeType: "application/json",
    read: async ({ signal }) => JSON.stringify(await (await load()).listServices({ lab, signal })),
  };
  const tools = [
    tool({
      name: "list_services",
      description: "List the home lab's web services whose health can be checked.",
      run: (code, context) => code.listServices(context),
    }),
    tool({
      name: "check_service",
      description: "Check whether one home-lab service is up: its status, latency and the start of its reply.",
      input: { name: arg.string("From list_services") },
      required: ["name"],
      run: (code, context, { name }) => code.checkService(context, name),
    }),
    tool({
      name: "check_all",
      description: "Check the health of every home-lab web service at once: UP, DEGRADED (an HTTP error) or DOWN.",
      run: (code, context) => code.checkAll(context),
    }),
  ];
  return { title: "Service", tools, resources: [resource], load };
};
