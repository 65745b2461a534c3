import { z } from "zod";
import { topItems } from "../../src/homelab/pihole.ts";
import { piholeName } from "./arguments.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "Get Pi-hole's top permitted domains, top blocked domains and busiest clients.",
  risk: "read",
  input: z.object({
    display_name: piholeName.optional(),
    limit: z.int().min(1).max(100).optional().describe("Default 10"),
  }),
  run: ({ display_name, limit = 10 }, context) => topItems(context, display_name, limit),
});
