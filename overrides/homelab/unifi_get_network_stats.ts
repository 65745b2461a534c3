import { z } from "zod";
import { networkStats } from "../../src/homelab/unifi.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "Count the UniFi network's devices by state, and its clients by type and access point.",
  risk: "read",
  input: z.object({}),
  run: (_args, context) => networkStats(context),
});
