import { z } from "zod";
import { listClients } from "../../src/homelab/unifi.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "List the Wi-Fi, wired and VPN clients connected to the UniFi network.",
  risk: "read",
  input: z.object({ q: z.string().optional().describe("Only rows that hold this text") }),
  run: ({ q }, context) => listClients(context, q),
});
