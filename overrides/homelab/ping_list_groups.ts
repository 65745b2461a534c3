import { z } from "zod";
import { listGroups } from "../../src/homelab/ping.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "List the groups of hosts that can be pinged.",
  risk: "read",
  input: z.object({}),
  run: (_args, context) => listGroups(context),
});
