import { z } from "zod";
import { listDevices } from "../../src/homelab/unifi.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "List UniFi gateways, switches and access points, with state and firmware.",
  risk: "read",
  input: z.object({}),
  run: (_args, context) => listDevices(context),
});
