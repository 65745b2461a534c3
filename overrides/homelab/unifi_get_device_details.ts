import { z } from "zod";
import { deviceDetails } from "../../src/homelab/unifi.ts";
import { unifiIdentifier } from "./arguments.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "Get a UniFi device's uptime, load, uplink, ports and radios.",
  risk: "read",
  input: z.object({ device_name: unifiIdentifier }),
  run: ({ device_name }, context) => deviceDetails(context, device_name),
});
