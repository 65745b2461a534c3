import { z } from "zod";
import { listHosts } from "../../src/homelab/ping.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "List the hosts that can be pinged.",
  risk: "read",
  input: z.object({}),
  run: (_args, context) => listHosts(context),
});
