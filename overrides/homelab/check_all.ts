import { z } from "zod";
import { checkAll } from "../../src/homelab/services.ts";
import { defineIntegrationTool } from "./define.ts";

export default defineIntegrationTool({
  description: "Check the health of every home-lab web service at once: UP, DEGRADED (an HTTP error) or DOWN.",
  group: "services",
  risk: "read",
  input: z.object({}),
  run: (_args, context) => checkAll(context),
});
