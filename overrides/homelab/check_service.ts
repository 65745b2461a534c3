import { z } from "zod";
import { checkService } from "../../src/homelab/services.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "Check whether one home-lab service is up: its status, latency and the start of its reply.",
  group: "services",
  risk: "read",
  input: z.object({ name: z.string().describe("From list_services") }),
  run: ({ name }, context) => checkService(context, name),
});
