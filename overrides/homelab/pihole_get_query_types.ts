import { z } from "zod";
import { queryTypes } from "../../src/homelab/pihole.ts";
import { piholeName } from "./arguments.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "Count Pi-hole's DNS queries by record type.",
  risk: "read",
  input: z.object({ display_name: piholeName.optional() }),
  run: ({ display_name }, context) => queryTypes(context, display_name),
});
