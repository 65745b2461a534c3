import { z } from "zod";
import { forwardDestinations } from "../../src/homelab/pihole.ts";
import { piholeName } from "./arguments.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "List the upstream DNS servers that Pi-hole forwards to, with counts and response times.",
  risk: "read",
  input: z.object({ display_name: piholeName.optional() }),
  run: ({ display_name }, context) => forwardDestinations(context, display_name),
});
