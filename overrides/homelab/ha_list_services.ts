import { z } from "zod";
import { listServices } from "../../src/homelab/home-assistant/states.ts";
import { haDomain } from "./arguments.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "List Home Assistant's services (actions). With a domain, also their fields.",
  risk: "read",
  input: z.object({ domain: haDomain.optional() }),
  run: ({ domain }, context) => listServices(context, domain),
});
