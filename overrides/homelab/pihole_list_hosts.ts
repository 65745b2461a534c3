import { z } from "zod";
import { listHosts } from "../../src/homelab/pihole.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "List the Pi-hole hosts, and whether each is blocking.",
  risk: "read",
  input: z.object({}),
  run: (_args, context) => listHosts(context),
});
