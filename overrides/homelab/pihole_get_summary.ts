import { z } from "zod";
import { summary } from "../../src/homelab/pihole.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "Get each Pi-hole's counts of DNS queries, blocked ads and clients.",
  risk: "read",
  input: z.object({}),
  run: (_args, context) => summary(context),
});
